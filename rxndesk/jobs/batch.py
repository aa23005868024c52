"""Predicting a table: one row out for each row in, in order."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from rxndesk.chem.conditions import Conditions, parse_conditions
from rxndesk.errors import RxnDeskError
from rxndesk.jobs.columns import COLUMNS, Only, cells_of
from rxndesk.jobs.single import not_logged, with_warnings
from rxndesk.prediction.results import Prediction
from rxndesk.progress import Progress, Step, silently
from rxndesk.store.log import Log
from rxndesk.tables.experiments import Outcome
from rxndesk.tables.mapping import Column, Field, Mapping
from rxndesk.tables.opening import open_table
from rxndesk.tables.reading import Table
from rxndesk.tables.records import choose_mapping, outcomes
from rxndesk.tables.settling import check_complete, settle
from rxndesk.tables.writing import Cell, write_table

if TYPE_CHECKING:
    from rxndesk.prediction.crew import Crew

_ROWS_AT_ONCE = 256
"""For each process."""
_NOT_ASKED = (Field.RESULT, Field.RESULT_KIND, Field.DATE, Field.STATUS)


@dataclass
class Tally:
    rows: int
    failed: int = 0


@dataclass(frozen=True)
class Questions:
    table: Table
    mapping: Mapping


def read_questions(
    path: Path, sheet: str | None = None, mapping: Mapping | None = None
) -> Questions:
    """Columns mean what they do to an import, so a model is asked just as it was taught."""
    table = open_table(path, sheet, mapping)
    table.find("reaction")  # refuses two such columns
    mapping, _ = choose_mapping(table, mapping)
    # A result or a date that would hold an import's row is no reason to refuse a prediction.
    columns = tuple(Column(c.name) if c.field in _NOT_ASKED else c for c in mapping.columns)
    check_complete(mapping)
    return Questions(table, settle(replace(mapping, columns=columns, keep_unknown=True), table))


def predict_table(
    crew: "Crew",
    questions: Questions,
    output: Path,
    *,
    conditions: str = "",
    only: Only = None,
    progress: Progress = silently,
) -> Tally:
    """Predict, log and write. `conditions` are added to every row's own.

    To cancel, raise from `progress`: no output is left, and finished rows stay in the log.
    """
    table, common = questions.table, parse_conditions(conditions)
    tally = Tally(len(table.rows))

    def rows() -> Iterator[list[Cell]]:
        # The rows of an experiment may lie apart, so an answer waits for each one's turn.
        waiting: dict[int, list[Cell]] = {}
        experiments = outcomes(table, questions.mapping)
        for done, row in enumerate(table.rows):
            while row.line not in waiting:
                progress(Step("Predicting", done, tally.rows))
                chunk = list(islice(experiments, _ROWS_AT_ONCE * crew.size))
                for one, result in zip(chunk, _predict(crew, chunk, common, only), strict=True):
                    tally.failed += len(one.rows) * isinstance(result, str)
                    waiting |= dict.fromkeys((own.line for own in one.rows), cells_of(result, only))
            yield [*row.cells, *waiting.pop(row.line)]

    own = [f"{name}_input" if name in COLUMNS else name for name in table.columns]
    write_table(output, [*own, *COLUMNS], rows())
    return tally


def _predict(
    crew: "Crew", experiments: Sequence[Outcome], common: Conditions, only: Only
) -> list[Prediction | str]:
    """For each, a prediction or the reason why there is none."""
    asked = [one.record.question(common) for one in experiments if one.record]
    made = crew.predict_many(asked, "nothing" if only == "products" else "the answer")
    try:
        Log().add(made)
    except RxnDeskError as error:
        made = [with_warnings(prediction, [not_logged(error)]) for prediction in made]
    predictions = iter(made)
    return [
        next(predictions) if one.record else " ".join(dict.fromkeys(p.reason for p in one.problems))
        for one in experiments
    ]
