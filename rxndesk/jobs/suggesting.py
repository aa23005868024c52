"""Choosing the rows to run next from a table in which some have been measured."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from rxndesk.chem.conditions import Conditions
from rxndesk.chem.normal_form import main_species, species
from rxndesk.chem.reaction import Reaction
from rxndesk.errors import InputError
from rxndesk.models.experiment import Experiment
from rxndesk.models.yields import YieldKind
from rxndesk.plates.wording import counted, listed, some_of
from rxndesk.prediction.case import MAX_MODEL_ATOMS, atom_count
from rxndesk.progress import Progress, silently
from rxndesk.records import Record
from rxndesk.tables.mapping import Field
from rxndesk.tables.records import Reading
from rxndesk.tables.writing import Cell, write_table

if TYPE_CHECKING:
    from rxndesk.prediction.predictor import Predictor

MOST_ROWS = 50_000
COLUMNS = ("predicted_yield", "yield_low", "yield_high", "purpose", "reason")


@dataclass(frozen=True)
class Suggested:
    rows: int
    notes: list[str]


def suggest_rows(
    reading: Reading,
    count: int,
    output: Path,
    predictor: "Predictor",
    progress: Progress = silently,
) -> Suggested:
    from rxndesk.plates.picking import pick_next

    if not reading.mapping.places(Field.RESULT):
        raise InputError(
            "There is no column named “yield”. Leave its cells blank where unmeasured."
        )
    if len(reading.records) > MOST_ROWS:
        raise InputError(f"There are too many candidates (limit {MOST_ROWS:,}).")
    notes = [some_of([f"Left out: {problem}" for problem in reading.held])] * bool(reading.held)
    pairs = list(
        zip(reading.records, _experiments(reading.records, predictor, progress), strict=True)
    )
    if lines := [str(record.lines[0]) for record, experiment in pairs if experiment is None]:
        notes.append(f"Left out, as too large or with no confident product: line {listed(lines)}.")
    kinds = Counter(one.kind for record in reading.records for one in record.measurements)
    kind = max(kinds, key=kinds.__getitem__, default=YieldKind.ISOLATED)
    measured = [(e, one.percent) for r, e in pairs if e and (one := r.result([kind]))]
    untried = [(r, e) for r, e in pairs if e and not r.measurements]
    base, options = predictor.yield_network, [experiment for _, experiment in untried]
    picked = pick_next(base, kind, measured, options, count, progress)
    cells = {row.line: row.cells for row in reading.table.rows}
    rows: list[list[Cell]] = []
    for pick in picked.picks:
        own = pick.estimate
        numbers = [round(n, 1) for n in (own.percent, own.low, own.high)] if own else [None] * 3
        lines_of = untried[pick.place][0].lines
        rows += ([*cells[line], *numbers, pick.purpose, pick.reason] for line in lines_of)
    names = [f"{name}_input" if name in COLUMNS else name for name in reading.table.columns]
    write_table(output, [*names, *COLUMNS], rows)
    learned = f"Learned from {counted(len(measured), 'measured row')}; {len(untried):,} untried."
    return Suggested(len(picked.picks), [learned, *notes, *picked.notes])


def _experiments(
    records: list[Record], predictor: "Predictor", progress: Progress
) -> list[Experiment | None]:
    """A missing product is predicted once for each set of reactants, as on a plate."""
    lacking = [record for record in records if not record.reaction.products]
    questions = [
        (Reaction(one.reaction.reactants), Conditions.of(one.reaction.agents)) for one in lacking
    ]
    answers = (prediction.answer for prediction in predictor.predict_wells(questions, progress))
    found: list[Experiment | None] = []
    for record in records:
        inputs, given = species(record.reaction.inputs), record.reaction.products
        answer = None if given else next(answers)
        product = main_species(given) if given else answer.smiles if answer else ""
        fits = product and max(atom_count(inputs), atom_count([product])) <= MAX_MODEL_ATOMS
        found.append(
            Experiment(inputs, (product,), record.temperature_c, record.time_h) if fits else None
        )
    return found
