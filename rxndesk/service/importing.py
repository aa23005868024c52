"""The import wizard's tasks. Each reads the file anew, so the worker keeps no state."""

from dataclasses import replace
from itertools import islice
from pathlib import Path

from msgspec import Struct

from rxndesk.chem.pictures.illustration import Illustration, illustrate
from rxndesk.errors import InputError
from rxndesk.records import Record
from rxndesk.service.tasks import Context, Task
from rxndesk.store.listing import Counts, ListedImport
from rxndesk.tables.experiments import Outcome, Problem
from rxndesk.tables.mapping import Mapping
from rxndesk.tables.opening import open_table
from rxndesk.tables.reading import Table
from rxndesk.tables.records import Reading, UnknownName, choose_mapping, interpret, outcomes
from rxndesk.tables.settling import (
    KIND_NAMES,
    ambiguous_date,
    check_complete,
    says_not_detected,
    settle,
)

SAMPLES = 3
MOST_LISTED = 200

_SEARCHED = 50


class Fix(Struct, frozen=True):
    line: int
    place: int
    text: str


class Order(Struct, frozen=True):
    path: str
    sheet: str | None = None
    mapping: Mapping | None = None
    fixes: tuple[Fix, ...] = ()
    """Cells that the user has retyped. The file is not changed."""

    def table(self, context: Context) -> Table:
        table = open_table(Path(self.path), self.sheet, self.mapping, context.progress)
        places = {row.line: place for place, row in enumerate(table.rows)}
        for fix in self.fixes:
            if fix.line not in places or fix.place >= len(table.columns):
                raise InputError("The file has changed since you mended it. Choose it again.")
            row = table.rows[places[fix.line]]
            cells = (*row.cells[: fix.place], fix.text, *row.cells[fix.place + 1 :])
            table.rows[places[fix.line]] = replace(row, cells=cells, problem="")
        return table

    def reading(self, context: Context) -> Reading:
        table = self.table(context)
        return interpret(table, choose_mapping(table, self.mapping)[0], context.progress)


class Sample(Struct, frozen=True):
    words: str
    picture: Illustration | None


class Preview(Struct, frozen=True):
    sheets: tuple[str, ...]
    sheet: str
    rows: int
    mapping: Mapping
    settled: Mapping
    """With what the cells decided."""
    examples: tuple[str, ...]
    """A cell of each column."""
    notes: tuple[str, ...]
    samples: tuple[Sample, ...] = ()
    problem: str = ""


class Look(Task[Preview], frozen=True):
    order: Order

    def run(self, context: Context) -> Preview:
        table = self.order.table(context)
        mapping, notes = choose_mapping(table, self.order.mapping)
        settled, places = settle(mapping, table), range(len(table.columns))
        examples = tuple(next(filter(str.strip, table.cells(p)), "")[:80] for p in places)
        found = table.sheets, table.sheet, len(table.rows), mapping, settled, examples, (*notes,)
        try:
            check_complete(mapping)
        except InputError as error:
            return Preview(*found, problem=str(error))
        first = sorted(islice(outcomes(table, settled), _SEARCHED), key=lambda one: not one.record)
        return Preview(*found, tuple(map(_sample, first[:SAMPLES])))


class Held(Struct, frozen=True):
    problem: Problem
    cells: tuple[str, ...]


class Checked(Struct, frozen=True):
    counts: Counts
    notes: tuple[str, ...]
    import_id: int | None
    held: tuple[Held, ...]
    held_rows: int
    """`held` and `unknown` have only the first."""
    unknown: tuple[UnknownName, ...]
    says_not_detected: bool
    ambiguous_date: str
    lacks_products: bool


class Import(Task[Checked], frozen=True):
    order: Order
    dry_run: bool
    predict_products: bool = False

    def run(self, context: Context) -> Checked:
        from rxndesk.jobs.import_products import with_predicted_products
        from rxndesk.jobs.importing import import_records
        from rxndesk.store.log import Log

        reading, path, progress = self.order.reading(context), self.order.path, context.progress
        if self.predict_products:
            reading.records = with_predicted_products(
                reading.records, context.predictor(), progress
            )
        report = import_records(Log(), reading, Path(path), dry_run=self.dry_run, progress=progress)
        cells = {row.line: row.cells for row in reading.table.rows}
        return Checked(
            report.counts,
            report.notes,
            report.import_id,
            tuple(Held(problem, cells[problem.line]) for problem in reading.held[:MOST_LISTED]),
            len(reading.held),
            tuple(reading.unknown[:MOST_LISTED]),
            says_not_detected(reading.mapping, reading.table),
            ambiguous_date(reading.mapping, reading.table),
            any(not record.reaction.products for record in reading.records),
        )


class ExportHeld(Task[int], frozen=True):
    order: Order
    path: str

    def run(self, context: Context) -> int:
        from rxndesk.jobs.importing import export_held

        if Path(self.path).resolve() == Path(self.order.path).resolve():
            raise InputError("That is the file being imported. Write to another.")
        return export_held(self.order.reading(context), Path(self.path))


class History(Task[list[ListedImport]], frozen=True):
    undo: int | None = None
    """An import to undo first."""

    def run(self, context: Context) -> list[ListedImport]:
        from rxndesk.store import imports
        from rxndesk.store.log import Log

        if self.undo:
            imports.undo(Log(), self.undo)
        return imports.history(Log())


def _sample(outcome: Outcome) -> Sample:
    if (record := outcome.record) is None:
        return Sample(str(outcome.problems[0]), None)
    return Sample(_words(record), illustrate(record.reaction))


def _words(record: Record) -> str:
    parts = [
        record.experiment_id or f"Line {record.lines[0]}",
        *(f"{one.percent:.3g}% {KIND_NAMES[one.kind]}" for one in record.measurements),
        *(
            f"{n:.3g} {unit}"
            for n, unit in ((record.temperature_c, "°C"), (record.time_h, "h"))
            if n is not None
        ),
        record.project,
        str(record.performed_on or ""),
    ]
    return "  ·  ".join(filter(None, parts))
