"""Importing a table into the log, as the wizard and the command line both do it."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from rxndesk.progress import Progress, silently
from rxndesk.records import Record
from rxndesk.store import imports
from rxndesk.store.import_matching import Matches, match
from rxndesk.store.listing import Counts
from rxndesk.store.log import Log
from rxndesk.tables.mapping import mapping_json, quoted
from rxndesk.tables.records import Reading
from rxndesk.tables.writing import Cell, write_table

HELD_COLUMNS = ("held_line", "held_reason")


@dataclass(frozen=True)
class Report:
    counts: Counts
    """Of rows or, where a row is one component, of experiments."""
    notes: tuple[str, ...]
    import_id: int | None = None
    """None where nothing was written."""


def import_records(
    log: Log, reading: Reading, path: Path, *, dry_run: bool = False, progress: Progress = silently
) -> Report:
    """One transaction: if it fails or is cancelled, the log is as it was."""
    with log.reading() if dry_run else log.writing() as session:
        matches = match(session, reading.records)
        report = _report(reading, matches)
        if dry_run or not (matches.new or matches.updated):
            return report
        source = imports.Source(path.name, _sha256(path), mapping_json(reading.mapping).decode())
        number = imports.write(session, source, matches, report.counts, progress)
    return replace(report, import_id=number)


def export_held(reading: Reading, path: Path) -> int:
    """The held rows whole, so that the file can be mended and imported. Gives their count."""
    reasons = {problem.line: problem.reason for problem in reading.held}
    own = [place for place, name in enumerate(reading.table.columns) if name not in HELD_COLUMNS]
    rows: Iterator[list[Cell]] = (
        [row.line, reasons[row.line], *(row.cells[place] for place in own)]
        for row in reading.table.rows
        if row.line in reasons
    )
    return write_table(path, [*HELD_COLUMNS, *(reading.table.columns[p] for p in own)], rows)


def _report(reading: Reading, matches: Matches) -> Report:
    by_component = reading.mapping.by_component

    def count(records: Sequence[Record]) -> int:
        return len(records) if by_component else sum(len(record.lines) for record in records)

    counts = Counts(
        count(matches.new),
        count(list(matches.updated.values())),
        count(matches.duplicate) + len(reading.repeated),
        reading.held_experiments,
    )
    notes = list(reading.notes)
    if by_component:
        rows, held = len(reading.table.rows), len(reading.held)
        notes.append(f"The counts are of experiments. Of their {rows:,} rows, {held:,} are held.")
    if ids := [record.experiment_id for record in matches.clashes]:
        notes.append(f"The log has these ids for unrelated reactions, which stay: {quoted(ids)}.")
    if unmeasured := count([record for record in reading.records if not record.measurements]):
        notes.append(f"Without a result: {unmeasured:,}. They are logged, and never taken as 0.")
    if predicted := count([record for record in reading.records if record.product_is_predicted]):
        notes.append(f"With a predicted product, marked as such: {predicted:,}.")
    if lacking := count([record for record in reading.records if not record.reaction.products]):
        notes.append(f"Without a product: {lacking:,}.")
    return Report(counts, tuple(notes))


def _sha256(path: Path) -> str:
    if not path.is_file():
        return ""  # A pipe can be read only once.
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
