"""A whole table as records, with every row accounted for. Nothing is stored."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from rxndesk.progress import Progress, Step, silently
from rxndesk.records import Record
from rxndesk.tables import archive
from rxndesk.tables.experiments import Interpreter, Outcome, Problem
from rxndesk.tables.guessing import guess_mapping
from rxndesk.tables.mapping import Field, Mapping, quoted, remembered
from rxndesk.tables.opening import open_table
from rxndesk.tables.reading import Row, Table
from rxndesk.tables.settling import check_complete, describe, settle
from rxndesk.tables.substances import Substances

_EXPERIMENTS_TO_A_STEP = 100
_MOST_WARNINGS = 12


@dataclass(frozen=True)
class UnknownName:
    name: str
    role: Field
    uses: int


@dataclass
class Reading:
    """Each row of the table is in a record, in `held` or in `repeated`."""

    table: Table
    mapping: Mapping
    records: list[Record] = field(default_factory=list)
    held: list[Problem] = field(default_factory=list)
    """One for each held row."""
    held_experiments: int = 0
    repeated: list[int] = field(default_factory=list)
    """Lines that are copies of an earlier one, experiment id and all."""
    unknown: list[UnknownName] = field(default_factory=list)
    """The commonest first."""
    notes: list[str] = field(default_factory=list)


def read_records(
    path: Path,
    *,
    sheet: str | None = None,
    mapping: Mapping | None = None,
    keep_unknown: bool = False,
    progress: Progress = silently,
) -> Reading:
    """Without a mapping, a saved one that fits is used, or else a guess."""
    table = open_table(path, sheet, mapping, progress)
    mapping, notes = choose_mapping(table, mapping)
    if keep_unknown:
        mapping = replace(mapping, keep_unknown=True)
    reading = interpret(table, mapping, progress)
    reading.notes[:0] = notes
    return reading


def choose_mapping(table: Table, given: Mapping | None = None) -> tuple[Mapping, list[str]]:
    """The mapping for a table, and a note if it is a saved one."""
    if given:
        return given.fitted(table.columns), []
    if saved := remembered(table.columns):
        return saved[1], [f"The saved mapping “{saved[0]}” fits, and was used."]
    return guess_mapping(table), []


def outcomes(table: Table, mapping: Mapping) -> Iterator[Outcome]:
    """Each experiment in turn, by a settled mapping. It is read only when asked for."""
    reader = Interpreter(mapping, Substances())
    is_export = table.find(archive.COLUMN) is not None
    return (
        (is_export and archive.read_archived(table, rows[0])) or reader.read(rows)
        for rows in experiments(table, reader)
    )


def experiments(table: Table, reader: Interpreter) -> list[list[Row]]:
    if not reader.mapping.by_component:
        return [[row] for row in table.rows]
    grouped: dict[str, list[Row]] = {}
    current = ""
    for row in table.rows:  # An id that is written once goes on down its rows.
        current = reader.experiment_id(row).casefold() or current
        problem = row.problem or ("" if current else "It has no experiment id.")
        grouped.setdefault(current, []).append(replace(row, problem=problem))
    return list(grouped.values())


def interpret(table: Table, mapping: Mapping, progress: Progress = silently) -> Reading:
    check_complete(mapping)
    reading = Reading(table, settle(mapping, table))
    uses: Counter[str] = Counter()
    roles: dict[str, Field] = {}
    by_id: dict[str, tuple[int, Sequence[Row]]] = {}
    rows_done = 0
    for count, outcome in enumerate(outcomes(table, reading.mapping)):
        if count % _EXPERIMENTS_TO_A_STEP == 0:
            progress(Step("Reading rows", rows_done, len(table.rows)))
        rows_done += len(outcome.rows)
        uses.update(outcome.unknown.keys())
        roles |= outcome.unknown
        if outcome.record is None:
            reading.held += _held_rows(outcome)
            reading.held_experiments += 1
        else:
            _take(reading, outcome.record, outcome.rows, by_id)
    reading.held.sort(key=lambda problem: problem.line)
    reading.unknown = [UnknownName(name, roles[name], n) for name, n in uses.most_common()]
    reading.notes = describe(reading.mapping, table) + _findings(reading)
    return reading


def _take(
    reading: Reading,
    record: Record,
    rows: Sequence[Row],
    by_id: dict[str, tuple[int, Sequence[Row]]],
) -> None:
    """Rows with one id may be copies, or one reaction measured in two ways, or true repeats."""
    identity = record.experiment_id.casefold()
    if identity and identity in by_id and not record.archived:
        place, earlier_rows = by_id[identity]
        earlier = reading.records[place]
        if [row.cells for row in rows] == [row.cells for row in earlier_rows]:
            reading.repeated += record.lines
            return
        kinds = [{one.kind for one in each.measurements} for each in (earlier, record)]
        same = (earlier.reaction, earlier.conditions) == (record.reaction, record.conditions)
        if same and all(kinds) and not kinds[0] & kinds[1]:
            reading.records[place] = replace(
                earlier,
                measurements=earlier.measurements + record.measurements,
                notes="\n".join(filter(None, dict.fromkeys([earlier.notes, record.notes]))),
                warnings=tuple(dict.fromkeys(earlier.warnings + record.warnings)),
                lines=earlier.lines + record.lines,
            )
            return
        twice = "An earlier row has the same experiment id. Both are kept."
        record = replace(record, warnings=(*record.warnings, twice))
    by_id[identity] = len(reading.records), rows
    reading.records.append(record)


def _held_rows(outcome: Outcome) -> Iterator[Problem]:
    by_line: dict[int, list[Problem]] = {}
    for problem in outcome.problems:
        by_line.setdefault(problem.line, []).append(problem)
    along = f"Line {outcome.problems[0].line} of the same experiment is held."
    for row in outcome.rows:
        own = by_line.get(row.line, [Problem(row.line, "", "", along)])
        yield replace(own[0], reason=" ".join(dict.fromkeys(one.reason for one in own)))


def _findings(reading: Reading) -> list[str]:
    notes = []
    if names := [one.name for one in reading.unknown]:
        notes.append(f"Names without a structure, commonest first: {quoted(names)}.")
    lines: dict[str, list[int]] = {}
    for record in reading.records:
        for warning in record.warnings:
            lines.setdefault(warning, []).append(record.lines[0])
    ranked = sorted(lines.items(), key=lambda pair: -len(pair[1]))
    for warning, (first, *others) in ranked[:_MOST_WARNINGS]:
        notes.append(f"Line {first}{f' and {len(others):,} more' if others else ''}: {warning}")
    if len(ranked) > _MOST_WARNINGS:
        notes.append(f"There are {len(ranked) - _MOST_WARNINGS:,} more such warnings.")
    return notes
