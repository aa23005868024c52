"""What each column of a table means, and the files in which that is saved."""

import re
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from enum import StrEnum
from pathlib import Path

import msgspec

from rxndesk.errors import InputError, RxnDeskError
from rxndesk.files import replacing
from rxndesk.models.yields import YieldKind
from rxndesk.paths import data_folder
from rxndesk.tables.cells import NotDetected, Scale
from rxndesk.tables.dates import DateOrder
from rxndesk.tables.reading import key

FILE_VERSION = 1


class Field(StrEnum):
    IGNORED = "ignored"
    REACTION = "reaction"
    REACTANT = "reactant"
    PRODUCT = "product"
    CATALYST = "catalyst"
    LIGAND = "ligand"
    BASE = "base"
    REAGENT = "reagent"
    SOLVENT = "solvent"
    EQUIVALENTS = "equivalents"
    CONDITIONS = "conditions"
    TEMPERATURE = "temperature"
    TIME = "time"
    RESULT = "result"
    RESULT_KIND = "result kind"
    EXPERIMENT = "experiment id"
    COMPONENT = "component"
    ROLE = "role"
    PROJECT = "project"
    DATE = "date"
    STATUS = "status"
    PAGE = "notebook page"
    NOTES = "notes"


AGENTS = (Field.CATALYST, Field.LIGAND, Field.BASE, Field.REAGENT, Field.SOLVENT)
SUBSTANCES = (Field.REACTANT, *AGENTS, Field.PRODUCT, Field.COMPONENT)
UNITS = {Field.TEMPERATURE: ("°C", "K", "°F"), Field.TIME: ("h", "min", "d", "s")}


class Notation(StrEnum):
    """Which is tried first. `CO` is carbon monoxide among names, and methanol among SMILES."""

    NAMES = "names"
    SMILES = "smiles"


@dataclass(frozen=True)
class Column:
    """What is None is decided from the cells, anew for each file."""

    name: str
    field: Field = Field.IGNORED
    group: str = ""
    """Columns of one group tell of one component: its SMILES, its name, its equivalents."""
    notation: Notation | None = None
    kind: YieldKind = YieldKind.ISOLATED
    scale: Scale | None = None
    unit: str = ""
    """Of a temperature or time that is a bare number."""


@dataclass(frozen=True)
class Mapping:
    columns: tuple[Column, ...]
    not_detected: NotDetected | None = None
    date_order: DateOrder | None = None
    keep_unknown: bool = False
    """Whether a reagent without a structure is kept as text, rather than holding its row."""

    @property
    def by_component(self) -> bool:
        """Whether a row is one component of an experiment."""
        return bool(self.places(Field.ROLE))

    def places(self, *fields: Field) -> list[int]:
        return [place for place, column in enumerate(self.columns) if column.field in fields]

    def fitted(self, names: Sequence[str]) -> "Mapping":
        """For a table with these columns, in their order. Those that are new are ignored."""
        waiting: dict[str, list[Column]] = defaultdict(list)
        for column in reversed(self.columns):
            waiting[key(column.name)].append(column)
        columns = tuple(
            replace(same.pop(), name=name) if (same := waiting[key(name)]) else Column(name)
            for name in names
        )
        left = [one.name for same in waiting.values() for one in same if one.field != Field.IGNORED]
        if left:
            raise InputError(f"The table lacks columns that the mapping needs: {quoted(left)}.")
        return replace(self, columns=columns)


def quoted(names: Sequence[str], most: int = 8) -> str:
    listed = ", ".join(f"“{name.strip()[:60]}”" for name in names[:most])
    return f"{listed} and {len(names) - most:,} more" if len(names) > most else listed


@dataclass(frozen=True)
class _Header:
    version: int


@dataclass(frozen=True)
class _File(_Header):
    mapping: Mapping


def mapping_json(mapping: Mapping) -> bytes:
    return msgspec.json.format(msgspec.json.encode(_File(FILE_VERSION, mapping)))


def save_mapping(mapping: Mapping, path: Path) -> None:
    with replacing(path) as draft:
        draft.write_bytes(mapping_json(mapping))


def load_mapping(path: Path) -> Mapping:
    try:
        text = path.read_text(encoding="utf-8-sig")
        # The version is read alone, since a newer file may have a layout unknown here.
        if msgspec.json.decode(text, type=_Header).version <= FILE_VERSION:
            return msgspec.json.decode(text, type=_File).mapping
    except OSError as error:
        raise InputError(f"{path} cannot be opened: {error.strerror}.") from error
    except (UnicodeError, msgspec.DecodeError) as error:
        raise InputError(f"{path.name} is not a saved mapping ({error}).") from error
    raise InputError(f"The mapping {path.name} was saved by a newer RxnDesk. Please update.")


def remember(mapping: Mapping, name: str) -> Path:
    """Save a mapping where it is found for any table that has the same columns."""
    if not re.fullmatch(r"\w[\w .,()-]{0,79}", name.strip()):
        raise InputError("A mapping's name needs 1 to 80 letters, digits, spaces or hyphens.")
    path = data_folder() / "mappings" / f"{name.strip()}.json"
    with suppress(OSError):  # Saving will say what is wrong.
        path.parent.mkdir(exist_ok=True)
    save_mapping(mapping, path)
    return path


def remembered(names: Sequence[str]) -> tuple[str, Mapping] | None:
    """The newest saved mapping that knows most of these columns and needs no others."""
    paths = (data_folder() / "mappings").glob("*.json")
    own = set(map(key, names))
    for path in sorted(paths, key=lambda path: path.stat().st_mtime, reverse=True):
        with suppress(RxnDeskError):
            mapping = load_mapping(path)
            known = own & {key(column.name) for column in mapping.columns}
            if len(known) >= 0.9 * len(own):
                return path.stem, mapping.fitted(names)
    return None
