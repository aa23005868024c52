"""The models on this machine, and which of them are active. Only `add` needs torch."""

import filecmp
import re
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

import msgspec

from rxndesk.errors import InputError, RxnDeskError
from rxndesk.files import replacing
from rxndesk.models.files import (
    SUFFIX,
    ModelCard,
    copy_model,
    find_model,
    known_models,
    load_model,
    own_folder,
    read_card,
)
from rxndesk.models.tuning import Finding, Target

SHIPPED = {Target.YIELD: "yields", Target.PRODUCTS: "edits"}
LONGEST_NAME = 60

_TARGETS = {"readish": Target.YIELD, "edits": Target.PRODUCTS, "transformer": Target.PRODUCTS}
# A name is a file's name on every system, and Windows keeps some for its devices.
_NAME = re.compile(r"(?!(con|prn|aux|nul|com\d|lpt\d)(\.|$))\w([\w .+()-]*[\w+)])?", re.IGNORECASE)


@dataclass(frozen=True)
class Entry:
    name: str
    shipped: bool
    version: str = ""
    card: ModelCard | None = None
    problem: str = ""
    """Why there is no card."""
    active: bool = False
    can_roll_back: bool = False

    @property
    def target(self) -> Target | None:
        return target_of(self.card) if self.card else None

    @property
    def is_no_better(self) -> bool:
        tuning = self.card.tuning if self.card else None
        return tuning is not None and tuning.verdict.finding != Finding.BETTER

    @property
    def state(self) -> str:
        states = {
            "active": self.active,
            "shipped": self.shipped,
            "no better": self.is_no_better,
            "cannot be read": self.problem,
        }
        return ", ".join(state for state, holds in states.items() if holds)


@dataclass
class _Choices:
    activated: dict[Target, list[str]] = field(default_factory=dict)
    """For each target, every model that was activated and not rolled back, oldest first."""
    format_version: int = 1


def target_of(card: ModelCard) -> Target | None:
    """None for the model that names reactions, and for the body that others start from."""
    return Target.of(card.tuning.measure) if card.tuning else _TARGETS.get(card.kind)


class Library:
    def __init__(self) -> None:
        self._choices_path = own_folder() / "active.json"

    def entries(self) -> list[Entry]:
        """The user's own models, newest first, and then the shipped ones."""
        paths = known_models()
        newest_first = sorted(paths, key=lambda name: -paths[name].stat().st_mtime)
        return sorted(map(self.entry, newest_first), key=lambda entry: entry.shipped)

    def entry(self, name: str) -> Entry:
        path = self._path(name)
        shipped = path.parent != own_folder()
        try:
            version, card = read_card(path)
        except InputError as error:
            return Entry(name, shipped, problem=str(error))
        if (target := target_of(card)) is None:
            return Entry(name, shipped, version, card)
        active, chosen = name == self.active(target), bool(self._read().activated.get(target))
        return Entry(name, shipped, version, card, active=active, can_roll_back=active and chosen)

    def active(self, target: Target) -> str | None:
        """No model of conversion or selectivity is shipped, so those may have none."""
        return next(reversed(self._read().activated.get(target, [])), SHIPPED.get(target))

    def activate(self, name: str) -> None:
        _, card = read_card(self._path(name))
        if card.tuning and (finding := card.tuning.verdict.finding) != Finding.BETTER:
            raise InputError(f"“{name}” cannot be activated. Its verdict: {finding}.")
        if (target := target_of(card)) is None:
            raise InputError(f"“{name}” predicts neither products nor yields.")
        if self.active(target) != name:
            choices = self._read()
            choices.activated.setdefault(target, []).append(name)
            self._write(choices)

    def roll_back(self, target: Target) -> str | None:
        """Undo the last activation for this target, and tell which model is active now."""
        leaving, choices = self.active(target), self._read()
        if not choices.activated.get(target):
            raise InputError(f"No other {target} model was active before.")
        while choices.activated[target] and self.active(target) == leaving:
            choices.activated[target].pop()
            self._write(choices)
        return self.active(target)

    def new_path(self, name: str) -> Path:
        """Where a new model of this name goes. A model is never overwritten."""
        if len(name) > LONGEST_NAME or not _NAME.fullmatch(name) or name.endswith(SUFFIX):
            raise InputError(
                f"“{name}” cannot be a model's name. Use up to {LONGEST_NAME} letters, digits, "
                "spaces and dashes."
            )
        if _is_taken(name):
            raise InputError(f"There is already a model named “{name}”. Choose another name.")
        _make_folder()
        return own_folder() / f"{name}{SUFFIX}"

    def export(self, name: str, destination: Path) -> None:
        copy_model(self._path(name), destination)

    def add(self, source: Path, name: str | None = None) -> str:
        """Copy in a model that is seen to load, and tell its name. It is not activated."""
        from rxndesk.models.loading import build

        build(load_model(source))
        for known, path in known_models().items():
            if filecmp.cmp(source, path, shallow=False):
                raise InputError(f"{source.name} is already in the library, as “{known}”.")
        name = name or free_name(source.stem)
        copy_model(source, self.new_path(name))
        return name

    def remove(self, name: str) -> None:
        entry = self.entry(name)
        if entry.shipped:
            raise InputError(f"“{name}” comes with RxnDesk, and cannot be removed.")
        if entry.active:
            raise InputError(f"“{name}” is active. Roll back, or activate another model, first.")
        self._path(name).unlink()
        self._write(self._read())

    def _path(self, name: str) -> Path:
        if name.endswith(SUFFIX) and name not in known_models():
            raise InputError(f"{name} is a file. Import it, and then use the model's name.")
        return find_model(name)

    def _read(self) -> _Choices:
        """Without the models that have since been removed."""
        try:
            saved = msgspec.json.decode(self._choices_path.read_bytes(), type=_Choices)
        except FileNotFoundError:
            return _Choices()
        except (OSError, msgspec.MsgspecError) as error:
            raise InputError(
                f"{self._choices_path} is damaged. Delete it to return to the shipped models."
            ) from error
        known = known_models()
        return _Choices({t: [n for n in ns if n in known] for t, ns in saved.activated.items()})

    def _write(self, choices: _Choices) -> None:
        _make_folder()
        with replacing(self._choices_path) as draft:
            draft.write_bytes(msgspec.json.encode(choices))


def free_name(wish: str) -> str:
    """A name like this one that a new model can take."""
    stem = " ".join(re.findall(r"\w[\w-]*", wish))[: LONGEST_NAME - 4].rstrip(" -")
    stem = stem if _NAME.fullmatch(stem) else "model"
    names = (f"{stem} {number}" if number > 1 else stem for number in count(1))
    return next(name for name in names if not _is_taken(name))


def _is_taken(name: str) -> bool:
    return name.casefold() in map(str.casefold, known_models())


def _make_folder() -> None:
    try:
        own_folder().mkdir(exist_ok=True)
    except OSError as error:
        raise RxnDeskError(f"{own_folder()} cannot be made: {error.strerror}.") from error
