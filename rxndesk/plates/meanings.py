"""What the words in a design stand for: from levels to the reaction in each well."""

import re
from dataclasses import dataclass, replace

from rxndesk.chem.conditions import Conditions, Item, Kind, parse_conditions
from rxndesk.chem.quantities import read_amount
from rxndesk.chem.reaction import Component, Reaction
from rxndesk.chem.reagents import ReagentBook, parse_structure
from rxndesk.errors import InputError
from rxndesk.plates.design import Design, Factor, Role
from rxndesk.plates.layout import Layout, Levels

_DRAWN = (Role.SUBSTRATE, Role.PRODUCT)
_LIKE_SMILES = re.compile(r"InChI=.*|(?:Cl|Br|\[[^\]]*\]|[BCNOPSFIcnops\d()=#@+/\\.%-]){5,}")
_NOWHERE = (0, 0)


@dataclass(frozen=True)
class Meaning:
    items: tuple[Item, ...] = ()
    """The substances: several for a mixture, and none for `None`."""
    problem: str = ""
    unknown: str = ""
    """A name that the user could define, which would mend the problem."""

    @property
    def components(self) -> tuple[Component, ...]:
        return Conditions("", self.items).components


class Meanings:
    """Reads each level of a design once, however many wells hold it."""

    def __init__(self, design: Design, book: ReagentBook | None = None) -> None:
        self.design = design
        self.book = book or ReagentBook.load()
        self._found: dict[tuple[str, str], Meaning] = {}
        self._lists_smiles: dict[str, bool] = {}

    def of(self, factor: Factor, level: str) -> Meaning:
        if (factor.name, level) not in self._found:
            try:
                meaning = self._read(factor, level)
            except InputError as error:
                meaning = Meaning(problem=f"{factor.name}: {error}")
            self._found[factor.name, level] = meaning
        return self._found[factor.name, level]

    def troubled(self, layout: Layout) -> dict[Meaning, list[str]]:
        """Each level that cannot be used, with the wells that hold it."""
        wells: dict[Meaning, list[str]] = {}
        for key, filled in layout.items():
            for factor in self.design.factors:
                if (meaning := self.of(factor, filled.levels[factor.name])).problem:
                    wells.setdefault(meaning, []).append(key)
        return wells

    def question(self, levels: Levels) -> tuple[Reaction, Conditions]:
        """What to ask the models about a well. Raises InputError if it cannot be asked."""
        design = self.design
        meanings = [(factor, self.of(factor, levels[factor.name])) for factor in design.factors]
        if problems := [meaning.problem for _, meaning in meanings if meaning.problem]:
            raise InputError(" ".join(problems))
        substrates, products = (
            tuple(c for factor, one in meanings if factor.role == role for c in one.components)
            for role in _DRAWN
        )
        if not substrates:
            raise InputError("The well has no substrate.")
        agents = [(f, one) for f, one in meanings if f.role not in (*_DRAWN, Role.STANDARD)]
        words = [levels[factor.name] for factor, one in agents if one.items]
        items = [item for _, one in agents for item in one.items]
        if design.temperature_c is not None:
            words.append(f"{design.temperature_c:g} °C")
            items.append(Item(Kind.TEMPERATURE, _NOWHERE, "", temperature_c=design.temperature_c))
        if design.time_h is not None:
            words.append(f"{design.time_h:g} h")
            items.append(Item(Kind.TIME, _NOWHERE, "", time_h=design.time_h))
        return Reaction(substrates, (), products), Conditions(", ".join(words), tuple(items))

    def _read(self, factor: Factor, level: str) -> Meaning:
        if level in factor.structures:
            return _substance(level, parse_structure(factor.structures[level], f"“{level}”"))
        drawn = factor.role in _DRAWN
        is_one_word = " " not in level.partition(" |")[0]
        if drawn and is_one_word and (self._is_smiles_list(factor) or not self.book.find(level)):
            try:
                return _substance(level, parse_structure(level, f"“{level}”"))
            except InputError:
                if _LIKE_SMILES.fullmatch(level) and not self.book.find(level):
                    raise
        conditions = parse_conditions(level, self.book)
        if any(item.kind in (Kind.TEMPERATURE, Kind.TIME) for item in conditions.items):
            raise InputError(f"“{level}” holds a temperature or a time. Those are set plate-wide.")
        if conditions.unknown:
            return self._unknown(factor, level, conditions)
        items = [item for item in conditions.items if item.kind is Kind.REAGENT]
        if not items and not re.search(r"[^\W\d]{2}|^\W*$", level):  # a label, such as “7”
            return self._unknown(factor, level, conditions)
        return Meaning(tuple(replace(item, warning="") if drawn else item for item in items))

    def _unknown(self, factor: Factor, level: str, conditions: Conditions) -> Meaning:
        name = conditions.unknown[0] if len(conditions.unknown) == 1 else level
        similar = " or ".join(self.book.suggest(name))
        hint = f"Did you mean {similar}?" if similar else "Define it, or give its SMILES."
        return Meaning(problem=f"{factor.name}: “{name}” is not known. {hint}", unknown=name)

    def _is_smiles_list(self, factor: Factor) -> bool:
        """Among SMILES, `CO` is methanol. Among names, or alone, it is carbon monoxide."""
        if factor.name not in self._lists_smiles:
            levels = [level for level in factor.stock if level not in factor.structures]
            names = sum(self.book.find(level) is not None for level in levels)
            smiles = sum(_LIKE_SMILES.fullmatch(level) is not None for level in levels)
            self._lists_smiles[factor.name] = smiles > 0 and smiles >= names
        return self._lists_smiles[factor.name]


def _substance(name: str, component: Component) -> Meaning:
    """A label may end in its own amount, as `3a (2 eq)` does."""
    bracket = name.rfind(" (")
    amount = read_amount(name, bracket + 2) if bracket > 0 else None
    if amount and name[amount[1] :] == ")":
        name, amounts = name[:bracket], (amount[0],)
        return Meaning((Item(Kind.REAGENT, _NOWHERE, name, name, None, component.smiles, amounts),))
    return Meaning((Item(Kind.REAGENT, _NOWHERE, name, name, None, component.smiles),))
