"""Cells that give a substance: SMILES, InChI, a molblock, a name, a CAS number or a mixture."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from rxndesk.chem.conditions import Conditions, Kind, parse_conditions
from rxndesk.chem.formats import read_text
from rxndesk.chem.parser import parse_component, parse_reaction
from rxndesk.chem.reaction import Component
from rxndesk.chem.reagents import MAX_NAME_LENGTH, Reagent, ReagentBook
from rxndesk.errors import InputError
from rxndesk.tables.cells import is_missing, tidy
from rxndesk.tables.mapping import AGENTS, Field, Notation

_CACHED_CELLS = 8192
_MAX_SUGGESTED = 200
_SAMPLE = 60
_WHOLE = (Field.CATALYST, Field.LIGAND, Field.BASE)

_CONTROL = re.compile(
    r"none|blank|control|neat|nil|keine?r?|ohne|(?:no|without|w/o)[ _-]?"
    r"(?:ligand|base|catalyst|additive|solvent|reagent)?|\w+[ -]free",
    re.IGNORECASE,
)
_ATOM = r"\[[^][]*+\]?|Cl|Br|[BCNOPSFIbcnos*]"
_SMILES_LETTERS = re.compile(rf"(?:{_ATOM})(?:{_ATOM}|[-=#()/\\.%~<>\d])++(?: \|.*)?")
_CAS = re.compile(r"\d{2,7}-\d\d-\d\d?")
_CARBON = re.compile(r"C(?![a-z])")


@dataclass(frozen=True)
class Substance:
    """One cell as read. A control, such as `None`, has words and no components."""

    components: tuple[Component, ...] = ()
    words: str = ""
    unknown: tuple[str, ...] = ()
    fault: str = ""
    """Why a structure could not be read."""
    warnings: tuple[str, ...] = ()

    @property
    def is_settled(self) -> bool:
        return bool(self.components or self.words) and not (self.unknown or self.fault)


class _Book(ReagentBook):
    """A suggestion searches every name, so each is made once, and only for the first few."""

    def __init__(self, own: Iterable[Reagent], path: Path) -> None:
        super().__init__(own, path)
        self._suggested: dict[str, tuple[str, ...]] = {}

    def suggest(self, name: str, count: int = 3) -> tuple[str, ...]:
        if name not in self._suggested and len(self._suggested) < _MAX_SUGGESTED:
            self._suggested[name] = super().suggest(name, count)
        return self._suggested.get(name, ())


class Substances:
    """Reads the cells of one table, each distinct one once."""

    def __init__(self) -> None:
        self.book = _Book.load()
        self.read = lru_cache(_CACHED_CELLS)(self._read)
        self.conditions = lru_cache(_CACHED_CELLS)(self._conditions)

    def guess_notation(self, cells: Iterable[str]) -> Notation:
        """SMILES where some cell can only be a SMILES, and none can only be a name."""
        only_smiles = False
        for text in list(dict.fromkeys(filter(None, map(str.strip, cells))))[:_SAMPLE]:
            named, drawn = self._find(text), is_smiles(text)
            if named and not drawn:
                return Notation.NAMES
            only_smiles |= drawn and not named and len(text) > 1
        return Notation.SMILES if only_smiles else Notation.NAMES

    def _conditions(self, text: str) -> Conditions:
        return parse_conditions(text, self.book)

    def _find(self, text: str) -> Reagent | None:
        return self.book.find(text) if len(text) <= MAX_NAME_LENGTH else None

    def _read(self, cell: str, role: Field, notation: Notation | None) -> Substance:
        text = tidy(cell)
        try:
            if "M  END" in cell or text.startswith("InChI="):
                [scheme] = read_text(cell if "M  END" in cell else text)
                return self._drawn(scheme.reaction.reactants, role)
        except ValueError as error:
            return Substance(fault=str(error))
        if notation == Notation.SMILES and is_smiles(text):
            return self._drawn(_split(text, role), role)
        if reagent := self._find(text):
            both = f"“{text}” was read as the name of {reagent.formula}, not as a SMILES."
            differs = is_smiles(text) and parse_component(text) != reagent.component
            words = reagent.name if is_cas_number(text) else text
            return Substance((reagent.component,), words, warnings=(both,) * differs)
        if _CONTROL.fullmatch(text):
            return Substance(words=f"no {role}")
        return Substance() if is_missing(text) else self._unlisted(text, role, notation)

    def _unlisted(self, text: str, role: Field, notation: Notation | None) -> Substance:
        # Among names, the ligands A, B and C are labels, and not borane and methane.
        if len(text) == 1 and text not in "ON":
            return Substance(words=text, unknown=(text,))
        try:
            return self._drawn(_split(text, role), role)
        except InputError as error:
            fault = re.sub(r"^Reactant \d+:|^The structure:", "The SMILES is wrong:", str(error))
        try:
            mixture = self.conditions(text)
        except InputError:
            return Substance(fault=fault)
        # Parts of a SMILES or of a label can pass for reagents, so they must all be names.
        named = [item for item in mixture.items if item.smiles and not item.warning]
        if named and not mixture.warnings and (role in AGENTS or len(named) == len(mixture.items)):
            return Substance(mixture.components, text)
        looks_drawn = _SMILES_LETTERS.fullmatch(text) and (notation == Notation.SMILES or text[3:])
        if looks_drawn or len(text) > MAX_NAME_LENGTH:
            return Substance(fault=fault)
        unknown = [item for item in mixture.items if item.kind is Kind.UNKNOWN]
        if len(named) >= len(unknown) > 0 and re.search(r"[,;+] ", text) and role in AGENTS:
            return Substance(mixture.components, text, mixture.unknown)
        return Substance(words=text, unknown=(text,))

    def _drawn(self, components: tuple[Component, ...], role: Field) -> Substance:
        if role not in AGENTS:
            return Substance(components)
        names = (self.book.name_of(one) or one.smiles.split()[0] for one in components)
        return Substance(components, ", ".join(names))


def is_smiles(text: str) -> bool:
    try:
        parse_component(text)
    except InputError:
        return False
    return True


def is_cas_number(text: str) -> bool:
    return _CAS.fullmatch(text) is not None


def _split(text: str, role: Field) -> tuple[Component, ...]:
    """`A.B` is two reactants, but a hydrochloride or a complex is one."""
    whole = parse_component(text)
    if "." not in whole.smiles or role in _WHOLE:
        return (whole,)
    parts = parse_reaction(text).reactants
    organic = sum(bool(_CARBON.search(part.formula)) for part in parts)
    return parts if organic > 1 or role == Field.SOLVENT else (whole,)
