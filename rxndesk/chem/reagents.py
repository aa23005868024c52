"""The reagent dictionary: the shipped entries, and those that the user has defined."""

import csv
import difflib
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from functools import cache, cached_property, lru_cache
from pathlib import Path

import msgspec

from rxndesk.chem.formats.inchi import read_inchis
from rxndesk.chem.names import NameIndex, is_balanced, match_keys, spelling
from rxndesk.chem.normal_form import species
from rxndesk.chem.parser import parse_component
from rxndesk.chem.reaction import Component
from rxndesk.errors import InputError
from rxndesk.files import replacing
from rxndesk.paths import data_folder, resource

FILE_VERSION = 1
MAX_NAME_LENGTH = 120


class Role(StrEnum):
    """What a reagent is usually there for."""

    CATALYST = "catalyst"
    LIGAND = "ligand"
    BASE = "base"
    ACID = "acid"
    COUPLING_AGENT = "coupling agent"
    OXIDANT = "oxidant"
    REDUCTANT = "reductant"
    REAGENT = "reagent"
    ADDITIVE = "additive"
    SOLVENT = "solvent"


@dataclass(frozen=True)
class Reagent:
    """One entry. `cas` is empty where the number is not known for certain."""

    name: str
    synonyms: tuple[str, ...]
    role: Role
    smiles: str
    formula: str
    cas: str = ""

    @property
    def names(self) -> tuple[str, ...]:
        return (self.name, *self.synonyms)

    @property
    def component(self) -> Component:
        return component_of(self.smiles, self.name)


@lru_cache(maxsize=2048)
def component_of(smiles: str, name: str = "a reagent") -> Component:
    """Parse a reagent's structure once, since a plate repeats it in every well."""
    return parse_component(smiles, f"The structure of {name}")


def parse_structure(text: str, label: str = "The structure") -> Component:
    """One component, from SMILES or an InChI."""
    if not text.lstrip().startswith("InChI="):
        return parse_component(text, label)
    scheme = read_inchis(text)
    if len(scheme.reaction.reactants) > 1 or scheme.notes:
        raise InputError(f"{label}: give one InChI and nothing else.")
    return scheme.reaction.reactants[0]


class ReagentBook:
    """Looks reagents up by name or structure. The user's own entries come first."""

    def __init__(self, own: Iterable[Reagent], path: Path) -> None:
        self.path = path
        self._own = _Shelf(own)

    @classmethod
    def load(cls, path: Path | None = None) -> "ReagentBook":
        """The shipped entries plus those in `path`, by default the data folder's file."""
        path = path or data_folder() / "reagents.json"
        return cls(_read_own(path), path)

    @property
    def own(self) -> tuple[Reagent, ...]:
        return self._own.reagents

    @property
    def reagents(self) -> tuple[Reagent, ...]:
        return self.own + _shipped().reagents

    def find(self, name: str) -> Reagent | None:
        """The reagent with this name, synonym or CAS number."""
        for level, key in enumerate(match_keys(name)):
            if found := self._own.index.get(level, key) or _shipped().index.get(level, key):
                return found
        return None

    def names(self) -> tuple[str, ...]:
        """Every name and synonym, in alphabetical order."""
        names = {name for reagent in self.reagents for name in reagent.names}
        return tuple(sorted(names, key=lambda name: (name.casefold(), name)))

    def suggest(self, name: str, count: int = 3) -> tuple[str, ...]:
        """Known names that resemble this one, closest first, and one for each reagent."""
        known = _shipped().spellings | self._own.spellings
        typed = spelling(name[:MAX_NAME_LENGTH]).casefold()
        closest: dict[Reagent, str] = {}
        for key in difflib.get_close_matches(typed, known, n=4 * count, cutoff=0.7):
            reagent, shown = known[key]
            closest.setdefault(reagent, shown)
        return tuple(closest.values())[:count]

    def name_of(self, component: Component) -> str | None:
        """The name of a drawn reagent, or None where no entry or several entries fit."""
        # The normal form has no counts: only the formula tells Pd(dba)2 from Pd2(dba)3.
        atoms = _heavy_atoms(component.formula)
        isomers = self._own.by_atoms.get(atoms, []) + _shipped().by_atoms.get(atoms, [])
        usable = [entry for entry in isomers if self.find(entry.name) is entry]
        fits = [entry for entry in usable if entry.component.smiles == component.smiles]
        if usable and not fits:
            wanted = species([component])
            fits = [entry for entry in usable if species([entry.component]) == wanted]
        # Of BINAP, (R)-BINAP and (S)-BINAP, the plain name claims no more than was drawn.
        general = (entry for entry in fits if all(entry.name in other.name for other in fits))
        return next((entry.name for entry in general), None)

    def define(self, name: str, structure: str, role: Role, *, override: bool = False) -> Reagent:
        """Save a reagent of the user's own, in place of any of theirs with that name.

        `structure` is SMILES or InChI. A shipped name takes a new meaning only with `override`.
        """
        name = _checked_name(name)
        taken = self.find(name)
        if taken and taken not in self.own and not override:
            raise InputError(f'"{name}" already means {taken.name} ({taken.formula}).')
        component = parse_structure(structure, label=f'The structure of "{name}"')
        reagent = Reagent(name, (), Role(role), component.smiles, component.formula)
        self._save((*self._saved_except(name), reagent))
        return reagent

    def remove(self, name: str) -> None:
        """Forget a reagent of the user's own."""
        reagent = self.find(name)
        if reagent is None or reagent not in self.own:
            raise InputError(f'"{name}" is not one of your own reagents, so it cannot be removed.')
        self._save(self._saved_except(reagent.name))

    def _saved_except(self, name: str) -> tuple[Reagent, ...]:
        # Read afresh: another window may have added entries, or the file may now be unreadable.
        saved = _read_own(self.path)
        return tuple(entry for entry in saved if spelling(entry.name) != spelling(name))

    def _save(self, own: tuple[Reagent, ...]) -> None:
        _write_own(self.path, own)
        self._own = _Shelf(own)


class _Shelf:
    """Some reagents, with indexes that are built when first needed."""

    def __init__(self, reagents: Iterable[Reagent]) -> None:
        self.reagents = tuple(reagents)

    @cached_property
    def index(self) -> NameIndex[Reagent]:
        return NameIndex(
            (name, entry) for entry in self.reagents for name in (*entry.names, entry.cas) if name
        )

    @cached_property
    def spellings(self) -> dict[str, tuple[Reagent, str]]:
        return {
            spelling(name).casefold(): (entry, name)
            for entry in self.reagents
            for name in reversed(entry.names)
        }

    @cached_property
    def by_atoms(self) -> dict[frozenset[tuple[str, int]], list[Reagent]]:
        groups: dict[frozenset[tuple[str, int]], list[Reagent]] = {}
        for entry in self.reagents:
            groups.setdefault(_heavy_atoms(entry.formula), []).append(entry)
        return groups


@cache
def _shipped() -> _Shelf:
    reagents = []
    for path in sorted(resource("reagents").glob("*.tsv")):
        lines = path.read_text(encoding="utf-8").splitlines()[1:]
        for name, synonyms, role, *rest in csv.reader(lines, "excel-tab", quoting=csv.QUOTE_NONE):
            others = tuple(synonyms.split("|")) if synonyms else ()
            reagents.append(Reagent(name, others, Role(role), *rest))
    return _Shelf(reagents)


def element_counts(formula: str) -> Counter[str]:
    """The atoms in a formula without brackets, such as C2H3NaO2."""
    counts: Counter[str] = Counter()
    for element, count in re.findall(r"([A-Z][a-z]?)(\d{0,6})", formula):
        counts[element] += int(count or 1)
    return counts


def _heavy_atoms(formula: str) -> frozenset[tuple[str, int]]:
    # Drawings of metal complexes often gain or lose hydrogens at the metal and its donors.
    return frozenset(pair for pair in element_counts(formula).items() if pair[0] != "H")


def _checked_name(name: str) -> str:
    name = " ".join(name.split())
    if not any(letter.isalnum() for letter in name):
        raise InputError("A reagent needs a name with a letter or a digit in it.")
    if len(name) > MAX_NAME_LENGTH:
        raise InputError(f"A reagent's name can have at most {MAX_NAME_LENGTH} characters.")
    if ";" in name or not is_balanced(name):
        raise InputError(f'"{name}" cannot be a name: it has a semicolon or an unclosed bracket.')
    return name


@dataclass(frozen=True)
class _Header:
    version: int


@dataclass(frozen=True)
class _OwnFile(_Header):
    reagents: tuple[Reagent, ...]


def _read_own(path: Path) -> tuple[Reagent, ...]:
    try:
        content = path.read_bytes()
        # The version is read alone, since a newer file may have a layout unknown here.
        version = msgspec.json.decode(content, type=_Header).version
        if version <= FILE_VERSION:
            return msgspec.json.decode(content, type=_OwnFile).reagents
    except FileNotFoundError:
        return ()
    except (OSError, UnicodeError, msgspec.DecodeError) as error:
        raise InputError(
            f"Your reagents in {path} cannot be read ({error}). Repair the file or move it away."
        ) from error
    raise InputError(f"Your reagents in {path} were saved by a newer RxnDesk. Please update.")


def _write_own(path: Path, reagents: tuple[Reagent, ...]) -> None:
    content = msgspec.json.format(msgspec.json.encode(_OwnFile(FILE_VERSION, reagents)))
    with replacing(path) as draft:
        draft.write_bytes(content)
