"""A first mapping for a table, from its columns' names and a sample of its cells."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from rxndesk.chem.formats import read_text
from rxndesk.chem.normal_form import species
from rxndesk.chem.reaction import Reaction
from rxndesk.errors import InputError
from rxndesk.models.yields import YieldKind
from rxndesk.tables.cells import NotDetected, guess_kind, is_missing, read_measurements
from rxndesk.tables.dates import is_date
from rxndesk.tables.headers import (
    is_well,
    read_header,
    read_role,
    rules_out_a_substance,
    words_of,
)
from rxndesk.tables.mapping import AGENTS, SUBSTANCES, Column, Field, Mapping, Notation
from rxndesk.tables.reading import Table
from rxndesk.tables.substances import Substances, is_cas_number, is_smiles

_SAMPLE = 24
_ROWS_TO_AN_ID = 4
"""More on average, and the column names plates or papers rather than experiments."""

_NUMERIC = re.compile(r"[-+\d.,eE ]+|[\d.,]+ ?[a-zA-Zµ%]{1,4}\b.*\)")
_LABEL_NUMBER = re.compile(r"[1-9]\d{0,2}")
_LATER_PRODUCT = re.compile(r"\bproduct [2-9]\b")


def guess_mapping(table: Table, substances: Substances | None = None) -> Mapping:
    return _Guess(table, substances or Substances()).mapping()


def reaction_in(cell: str) -> Reaction | None:
    try:
        return read_text(cell)[0].reaction
    except InputError:
        return None


class _Guess:
    def __init__(self, table: Table, substances: Substances) -> None:
        self.table, self.substances = table, substances
        self.columns = [read_header(name) for name in table.columns]
        self.samples = [_sample(table, place) for place in range(len(table.columns))]

    def mapping(self) -> Mapping:
        for place, column in enumerate(self.columns):
            self._set(place, self._by_cells(column, self.samples[place]))
        self._choose_layout()
        self._choose_products()
        self._choose_results()
        self._choose_identity()
        for field in (Field.TEMPERATURE, Field.TIME, Field.DATE, Field.PROJECT, Field.RESULT_KIND):
            self._ignore(self._places(field)[1:])
        agents = {self.columns[p].group for p in self._places(*AGENTS, Field.COMPONENT)}
        self._ignore([p for p in self._places(Field.EQUIVALENTS) if self._group(p) not in agents])
        return Mapping(tuple(self.columns))

    def _places(self, *fields: Field) -> list[int]:
        return [place for place, column in enumerate(self.columns) if column.field in fields]

    def _group(self, place: int) -> str:
        return self.columns[place].group

    def _set(self, place: int, field: Field) -> None:
        self.columns[place] = replace(self.columns[place], field=field)

    def _ignore(self, places: Sequence[int]) -> None:
        for place in places:
            self._set(place, Field.IGNORED)

    def _by_cells(self, column: Column, cells: list[str]) -> Field:
        field = column.field
        if not cells:
            return field if field not in (Field.ROLE, Field.COMPONENT) else Field.IGNORED
        may_be_reaction = field in (Field.IGNORED, Field.COMPONENT, Field.EXPERIMENT)
        if may_be_reaction and _mostly(cells, lambda c: ">" in c and reaction_in(c)):
            return Field.REACTION
        if field in SUBSTANCES and _mostly(cells, _NUMERIC.fullmatch):
            labels = all(map(_LABEL_NUMBER.fullmatch, cells)) and column.group.isalpha()
            return field if labels or _mostly(cells, is_cas_number) else Field.IGNORED
        if field == Field.ROLE and not _mostly(cells, read_role):
            return Field.IGNORED
        if field == Field.TIME and _mostly(cells, lambda c: len(c) > 8 and is_date(c)):
            return Field.IGNORED
        if field == Field.DATE and not any(map(is_date, cells)):
            return Field.IGNORED
        if field == Field.RESULT_KIND and not any(map(guess_kind, cells)):
            return Field.IGNORED
        drawn = field == Field.IGNORED and not rules_out_a_substance(column.name)
        if drawn and _mostly(cells, lambda c: len(c) > 3 and is_smiles(c)):
            return Field.REACTANT
        return field

    def _choose_layout(self) -> None:
        components, reactions = self._places(Field.COMPONENT), self._places(Field.REACTION)
        if self._places(Field.ROLE) and components:
            self._ignore(self._places(Field.ROLE)[1:] + reactions)
            self._ignore(self._places(Field.REACTANT, Field.PRODUCT))
            return
        self._ignore(self._places(Field.ROLE) + components)
        if not reactions:
            drawn = [p for p in components if self.columns[p].notation == Notation.SMILES]
            for place in drawn[: 0 if self._places(Field.REACTANT) else 1]:
                self._set(place, Field.REACTANT)
            return
        # A column `reaction` may hold names such as “Suzuki”, beside the one that is meant.
        readable = [place for place in reactions if any(map(reaction_in, self.samples[place]))]
        named = [p for p in readable if read_header(self.table.columns[p]).field == Field.REACTION]
        best = named or readable or ([] if self._places(Field.REACTANT) else reactions)
        self._ignore([place for place in reactions if place not in best[:1]])
        if best:
            self._ignore_what_is_in(best[0])

    def _ignore_what_is_in(self, reaction_place: int) -> None:
        """Tables often repeat the parts of their reactions, one to a column."""
        rows = self.table.rows[:: max(1, len(self.table.rows) // _SAMPLE)]
        read = [(r.cells, one) for r in rows if (one := reaction_in(r.cells[reaction_place]))]
        self._ignore(self._places(Field.REACTANT))
        if any(reaction.products for _, reaction in read):
            self._ignore(self._places(Field.PRODUCT))
        inside: dict[str, list[bool]] = {self._group(p): [] for p in self._places(*AGENTS)}
        for place in self._places(*AGENTS):
            column = self.columns[place]
            notation = column.notation or self.substances.guess_notation(self.samples[place])
            for cells, reaction in read:
                if found := self.substances.read(cells[place], column.field, notation).components:
                    inside[column.group].append({*species(found)} <= {*species(reaction.inputs)})
        repeated = {group for group, seen in inside.items() if 2 * sum(seen) > len(seen)}
        if repeated:
            repeated |= {group for group, seen in inside.items() if not seen}
        self._ignore([place for place in self._places(*AGENTS) if self._group(place) in repeated])

    def _choose_products(self) -> None:
        """A result belongs to one product. In a batch's output, all of them are predictions."""
        names = [words_of(name) for name in self.table.columns]
        guessed = re.compile(r"product \d( input)?") if "confidence 1" in names else _LATER_PRODUCT
        places = self._places(Field.PRODUCT, Field.RESULT, Field.RESULT_KIND)
        self._ignore([place for place in places if guessed.match(names[place])])
        products = sorted(self._places(Field.PRODUCT), key=lambda p: not self._is_drawn(p))
        self._ignore(
            [place for place in products if self._group(place) != self._group(products[0])]
        )

    def _is_drawn(self, place: int) -> bool:
        return any(map(is_smiles, self.samples[place][:3]))

    def _choose_results(self) -> None:
        """Of each kind, the column whose cells read best."""
        on_a_plate = any(map(is_well, self.table.columns))
        best: dict[YieldKind | None, int] = {}
        places = sorted(self._places(Field.RESULT), key=self._readable_share, reverse=True)
        for place in places:
            name = self.columns[place].name
            stated = guess_kind(words_of(name)) or guess_kind(name)
            if not stated and (on_a_plate or words_of(name) == "target"):
                self.columns[place] = replace(self.columns[place], kind=YieldKind.ASSAY)
            kind = stated if self._places(Field.RESULT_KIND) else self.columns[place].kind
            if not best or self._readable_share(place) >= 0.5:
                best.setdefault(kind, place)
        self._ignore([place for place in places if place not in best.values()])

    def _readable_share(self, place: int) -> float:
        cells, kind = self.samples[place], self.columns[place].kind
        if not cells:
            return 0.5
        share = sum(_is_result(cell, kind) for cell in cells) / len(cells)
        return 1 if share >= 0.75 else share  # A few slips do not count against a column.

    def _choose_identity(self) -> None:
        places = [place for place in self._places(Field.EXPERIMENT) if self.samples[place]]
        places.sort(key=lambda place: words_of(self.table.columns[place]) == "id")
        self._ignore([place for place in self._places(Field.EXPERIMENT) if place not in places[:1]])
        if not places or self._places(Field.ROLE):
            return
        ids = [cell for cell in self.table.cells(places[0]) if cell.strip()]
        if len(set(ids)) == len(ids):
            return
        if wells := [place for place, name in enumerate(self.table.columns) if is_well(name)]:
            self._set(wells[0], Field.EXPERIMENT)
        elif len(ids) > _ROWS_TO_AN_ID * len(set(ids)):
            self._set(places[0], Field.PAGE)


def _sample(table: Table, place: int) -> list[str]:
    """Cells that say something, from all through the table."""
    filled = [text for cell in table.cells(place) if (text := cell.strip())]
    spread = filled[:: max(1, len(filled) // (4 * _SAMPLE))]
    said = [cell for cell in spread if not is_missing(cell[:40])]
    return said[:: max(1, len(said) // _SAMPLE)]


def _mostly(cells: Sequence[str], test: Callable[[str], object]) -> bool:
    return 2 * sum(1 for cell in cells if test(cell)) > len(cells)


def _is_result(cell: str, kind: YieldKind) -> bool:
    try:
        read_measurements(cell, kind, not_detected=NotDetected.ZERO)
    except InputError:
        return False
    return True
