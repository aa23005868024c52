"""From the rows of one experiment to its record, or to the reasons for holding it."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date

from rxndesk.chem.formats import read_text
from rxndesk.chem.parser import MAX_COMPONENTS
from rxndesk.chem.reaction import Component, Reaction
from rxndesk.errors import InputError
from rxndesk.models.yields import YIELDS, YieldKind
from rxndesk.records import Measured, Record
from rxndesk.tables.cells import (
    Scale,
    bare_number,
    guess_kind,
    is_missing,
    read_measurements,
    tidy,
    unescaped,
    with_unit,
)
from rxndesk.tables.dates import read_date
from rxndesk.tables.headers import read_role
from rxndesk.tables.mapping import AGENTS, SUBSTANCES, UNITS, Field, Mapping, Notation
from rxndesk.tables.reading import Row
from rxndesk.tables.substances import Substance, Substances, is_cas_number

_SIDES = (Field.REACTANT, Field.REAGENT, Field.PRODUCT)
_UNFINISHED = re.compile(
    r"(?i)draft|planned|open|in progress|ongoing|running|unfinished|incomplete|abandoned|cancell?ed"
    r"|aborted|offen|geplant|in arbeit|laufend|abgebrochen"
)


@dataclass(frozen=True)
class Problem:
    line: int
    column: str
    raw_text: str
    reason: str

    def __str__(self) -> str:
        place = f"Line {self.line}, {self.column}" if self.column else f"Line {self.line}"
        return f"{place}: {self.reason}"


@dataclass(frozen=True)
class Outcome:
    rows: Sequence[Row]
    record: Record | None
    problems: Sequence[Problem]
    unknown: dict[str, Field]
    """The names that have no structure, with the role of each."""


class Interpreter:
    """Reads experiments by a mapping in which nothing is left to decide."""

    def __init__(self, mapping: Mapping, substances: Substances) -> None:
        self.mapping, self.substances = mapping, substances
        self.places = {field: mapping.places(field) for field in Field}
        self.slots: dict[tuple[Field, str | int], list[int]] = {}
        columns = mapping.columns
        # A structure says more than the name beside it.
        for p in sorted(mapping.places(*SUBSTANCES), key=self._is_named):
            group = "" if columns[p].field == Field.COMPONENT else columns[p].group or p
            self.slots.setdefault((columns[p].field, group), []).append(p)
        self.slots = dict(sorted(self.slots.items(), key=lambda slot: min(slot[1])))
        self.equivalents = {columns[p].group: p for p in self.places[Field.EQUIVALENTS]}
        self.states_kind = {p: bool(guess_kind(columns[p].name)) for p in self.places[Field.RESULT]}

    def read(self, rows: Sequence[Row]) -> Outcome:
        return _Experiment(self, rows).outcome()

    def experiment_id(self, row: Row) -> str:
        cells = (tidy(row.cells[place]) for place in self.places[Field.EXPERIMENT])
        return " ".join(cell for cell in cells if not is_missing(cell))

    def _is_named(self, place: int) -> bool:
        return self.mapping.columns[place].notation != Notation.SMILES


class _Experiment:
    def __init__(self, reader: Interpreter, rows: Sequence[Row]) -> None:
        self.reader, self.rows, self.mapping = reader, rows, reader.mapping
        self.problems = [Problem(row.line, "", "", row.problem) for row in rows if row.problem]
        self.unknown: dict[str, Field] = {}
        self.parts: dict[Field, list[Component]] = {side: [] for side in _SIDES}
        self.typed: dict[Field, list[str]] = {side: [] for side in _SIDES}
        self.words: list[str] = []
        self.warnings: list[str] = []
        self.side_rows: set[int] = set()
        self.found: dict[Field, float | None] = {}

    def outcome(self) -> Outcome:
        record = None if self.problems else self._record()
        return Outcome(self.rows, None if self.problems else record, self.problems, self.unknown)

    def _record(self) -> Record:
        text = self._take_reaction()
        self._take_substances()
        for row, place in self._cells(Field.CONDITIONS):
            with self._holding(row, place):
                self._take_conditions(row.cells[place])
        temperature_c, time_h = self._quantity(Field.TEMPERATURE), self._quantity(Field.TIME)
        measurements = self._measurements()
        reactants, agents, products = (tuple(self.parts[side]) for side in _SIDES)
        if not reactants and not self.problems:
            self._hold(self.rows[0], None, "There is no reactant.")
        if len(reactants + agents + products) > MAX_COMPONENTS:
            self._hold(
                self.rows[0], None, f"There are too many components (limit {MAX_COMPONENTS})."
            )
        typed = " > ".join(" + ".join(self.typed[side]) for side in _SIDES)
        return Record(
            Reaction(reactants, agents, products, text or typed),
            ", ".join(dict.fromkeys(self.words)),
            temperature_c,
            time_h,
            measurements,
            experiment_id=self.reader.experiment_id(self.rows[0]),
            project=self._text(Field.PROJECT, ", "),
            performed_on=self._date(),
            notebook_page=self._text(Field.PAGE, ", "),
            notes=self._text(Field.NOTES, "\n"),
            unknown=tuple(self.unknown),
            warnings=tuple(dict.fromkeys(self.warnings)),
            lines=tuple(row.line for row in self.rows),
        )

    def _cells(self, field: Field) -> list[tuple[Row, int]]:
        """Where each distinct text of a field first stands. Rows of one experiment repeat them."""
        found: dict[tuple[int, str], tuple[Row, int]] = {}
        for place in self.reader.places[field]:
            for row in self.rows:
                if text := row.cells[place].strip():
                    found.setdefault((place, text), (row, place))
        return list(found.values())

    def _only_cell(self, field: Field) -> tuple[Row, int] | None:
        cells = [cell for cell in self._cells(field) if not is_missing(cell[0].cells[cell[1]])]
        for row, place in cells[1:]:
            if place == cells[0][1]:
                self._hold(row, place, f"Line {cells[0][0].line} gives another {field}.")
        return cells[0] if cells else None

    def _hold(self, row: Row, place: int | None, reason: str) -> None:
        cell = ("", "") if place is None else (self.mapping.columns[place].name, row.cells[place])
        self.problems.append(Problem(row.line, *cell, reason))

    @contextmanager
    def _holding(self, row: Row, place: int) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            self._hold(row, place, str(error))

    def _take_reaction(self) -> str:
        for place in self.reader.places[Field.REACTION][:1]:
            row = self.rows[0]
            with self._holding(row, place):
                if not row.cells[place].strip():
                    raise InputError("The reaction cell is empty.")
                scheme, *others = read_text(row.cells[place])
                if others:
                    raise InputError("There are several reactions here. Give one a row.")
                given = scheme.reaction
                sides = given.reactants, given.agents, given.products
                self.parts = {side: list(own) for side, own in zip(_SIDES, sides, strict=True)}
                self.warnings += scheme.notes
                self._take_conditions(scheme.conditions)
                return row.cells[place]
        return ""

    def _take_substances(self) -> None:
        for (field, group), places in self.reader.slots.items():
            amount = self.reader.equivalents.get(str(group))
            for row in self.rows:
                role = self._role(row, places) if field == Field.COMPONENT else field
                if role != Field.IGNORED:
                    self._take_substance(row, role, places, amount)

    def _role(self, row: Row, places: list[int]) -> Field:
        if not any(row.cells[place].strip() for place in places):
            return Field.IGNORED
        [place, *_] = self.reader.places[Field.ROLE]
        role = read_role(row.cells[place])
        if role is None:
            said = f"“{text}” is not a role." if (text := tidy(row.cells[place])) else "No role."
            self._hold(row, place, f"{said} Write reactant, reagent, catalyst, solvent or product.")
        elif role == Field.IGNORED or (role == Field.PRODUCT and self._is_second(row, places)):
            self.side_rows.add(row.line)
            self.warnings.append("By-products and work-up materials are left out.")
            return Field.IGNORED
        return role or Field.IGNORED

    def _is_second(self, row: Row, places: list[int]) -> bool:
        taken = self.typed[Field.PRODUCT]
        return bool(taken) and all(row.cells[place].strip() not in taken for place in places)

    def _take_substance(self, row: Row, role: Field, places: list[int], amount: int | None) -> None:
        tried: list[tuple[int, Substance]] = []
        for place in places:
            notation = self.mapping.columns[place].notation
            one = self.reader.substances.read(row.cells[place], role, notation)
            if one.is_settled:
                self.warnings += (f"{o.fault} “{one.words}” was used." for _, o in tried if o.fault)
                break
            tried += [(place, one)] * bool(one.words or one.fault)
        else:
            if not tried:
                return
            # Defining a name mends every row that has it, and a name is kinder than a number.
            place, one = min(tried, key=lambda t: (not t[1].unknown, is_cas_number(t[1].words)))
            self._take_doubt(row, place, role, one, [other.fault for _, other in tried])
        side = Field.REAGENT if role in AGENTS else role
        if (typed := row.cells[place].strip()) not in self.typed[side]:
            self.typed[side].append(typed)
        self._add(side, one.components)
        self.warnings += one.warnings
        if role in AGENTS:
            said = bare_number(row.cells[amount]) if amount is not None and one.components else None
            self.words.append(f"{one.words} ({said:g} eq)" if said and said > 0 else one.words)

    def _take_doubt(
        self, row: Row, place: int, role: Field, one: Substance, faults: list[str]
    ) -> None:
        self.unknown |= dict.fromkeys(one.unknown, role)
        unknown = [f"“{name}” is not a known name." for name in one.unknown]
        if unknown and role in AGENTS and self.mapping.keep_unknown:
            self.warnings += (f"{said[:-1]}, so predictions leave it out." for said in unknown)
        else:
            self._hold(row, place, " ".join(filter(None, dict.fromkeys([*faults, *unknown]))))

    def _add(self, side: Field, components: Sequence[Component]) -> None:
        present = self.parts[side] + (self.parts[Field.REACTANT] if side == Field.REAGENT else [])
        self.parts[side] += [one for one in components if one not in present]

    def _take_conditions(self, text: str) -> None:
        if not text or is_missing(text):
            return
        conditions = self.reader.substances.conditions(text.strip())
        self._add(Field.REAGENT, conditions.components)
        self.words.append(conditions.text)
        self.warnings += conditions.warnings
        self.unknown |= dict.fromkeys(conditions.unknown, Field.REAGENT)
        if len(self.words) > 1:
            conditions = self.reader.substances.conditions(", ".join(self.words))
        self.found = {Field.TEMPERATURE: conditions.temperature_c, Field.TIME: conditions.time_h}

    def _quantity(self, field: Field) -> float | None:
        """A temperature in °C or a time in hours. Words that give no number stay words."""
        if (cell := self._only_cell(field)) is None:
            return self.found.get(field)
        row, place = cell
        text = with_unit(
            tidy(row.cells[place]), self.mapping.columns[place].unit or UNITS[field][0]
        )
        self.words.append(text)
        with self._holding(row, place):
            said = self.reader.substances.conditions(text)
            return said.temperature_c if field == Field.TEMPERATURE else said.time_h
        return None

    def _measurements(self) -> tuple[Measured, ...]:
        found: dict[tuple[YieldKind, float], Measured] = {}
        for place in self.reader.places[Field.RESULT]:
            lines: dict[YieldKind, int] = {}
            for row in self.rows:
                if row.line in self.side_rows:
                    continue
                with self._holding(row, place):
                    for one in self._results(row, place):
                        same = found.get((one.kind, one.percent))
                        if not same and lines.setdefault(one.kind, row.line) != row.line:
                            raise InputError(f"Line {lines[one.kind]} gives another result.")
                        if not same or (same.low is None and one.low is not None):
                            found[one.kind, one.percent] = one
        self.warnings += filter(None, (one.flag for one in found.values()))
        if found and not any(one.percent for one in found.values()):
            self._doubt_zero()
        return tuple(found.values())

    def _results(self, row: Row, place: int) -> tuple[Measured, ...]:
        column = self.mapping.columns[place]
        kind = column.kind
        if not self.reader.states_kind[place] and kind in YIELDS:
            said = (guess_kind(row.cells[p]) for p in self.reader.places[Field.RESULT_KIND])
            kind = next(said, None) or kind
        scale = column.scale or Scale.PERCENT
        return read_measurements(row.cells[place], kind, scale, self.mapping.not_detected)

    def _doubt_zero(self) -> None:
        for row, place in self._cells(Field.STATUS):
            if _UNFINISHED.fullmatch(status := tidy(row.cells[place])):
                self._hold(row, place, f"It is marked “{status}”, so its 0 may not be a result.")

    def _date(self) -> date | None:
        days = []
        for row, place in self._cells(Field.DATE):
            with self._holding(row, place):
                days.append(read_date(row.cells[place], self.mapping.date_order))
        return min(filter(None, days), default=None)

    def _text(self, field: Field, between: str) -> str:
        cells = (row.cells[place].strip() for row, place in self._cells(field))
        return between.join(unescaped(cell) for cell in cells)
