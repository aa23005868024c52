"""Predicting a table: one row out for each row in, in order."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from rxndesk.chem.conditions import Conditions, parse_conditions
from rxndesk.chem.formats import Scheme, read_text
from rxndesk.chem.reagents import ReagentBook
from rxndesk.errors import InputError, RxnDeskError
from rxndesk.jobs.single import conditions_of, not_logged, only_scheme, with_warnings
from rxndesk.prediction.results import CANDIDATES, Prediction
from rxndesk.store.log import Log
from rxndesk.tables.reading import Row, Table, read_table
from rxndesk.tables.writing import Cell, write_table

if TYPE_CHECKING:
    from rxndesk.prediction.predictor import Predictor

COLUMNS = (
    *(f"product_{rank + 1}" for rank in range(CANDIDATES)),
    *(f"confidence_{rank + 1}" for rank in range(CANDIDATES)),
    *("predicted_yield", "yield_low", "yield_high", "familiarity", "warnings", "error"),
)

Only = Literal["products", "yield"] | None

_ROWS_AT_ONCE = 256


@dataclass
class Tally:
    rows: int
    done: int = 0
    failed: int = 0


def read_reactions(path: Path) -> Table:
    return read_table(path, needed="reaction")


def predict_table(
    predictor: "Predictor",
    table: Table,
    output: Path,
    *,
    conditions: str = "",
    only: Only = None,
    progress: Callable[[Tally], None] = lambda tally: None,
) -> Tally:
    """Predict, log and write. `conditions` are added to every row's own.

    To cancel, raise from `progress`: no output is left, and finished rows stay in the log.
    """
    tally = Tally(len(table.rows))
    read = _reader(table, conditions)

    def rows() -> Iterator[list[Cell]]:
        for start in range(0, len(table.rows), _ROWS_AT_ONCE):
            chunk = table.rows[start : start + _ROWS_AT_ONCE]
            for row, result in zip(chunk, _predict(predictor, chunk, read, only), strict=True):
                tally.done += 1
                tally.failed += isinstance(result, InputError)
                yield [*row.cells, *_cells(result, only)]
            progress(tally)

    own = [f"{name}_input" if name in COLUMNS else name for name in table.columns]
    write_table(output, [*own, *COLUMNS], rows())
    return tally


_Read = tuple[Scheme, Conditions] | InputError


def _reader(table: Table, common: str) -> Callable[[Row], _Read]:
    reaction_at, conditions_at = table.find("reaction") or 0, table.find("conditions")
    book = ReagentBook.load()
    parse_conditions(common, book)  # If these are refused, every row would be.

    def read(row: Row) -> _Read:
        if row.problem or not row.cells[reaction_at].strip():
            return InputError(row.problem or "The reaction cell is empty.")
        own = "" if conditions_at is None else row.cells[conditions_at].strip()
        try:
            scheme = only_scheme(read_text(row.cells[reaction_at]))
            return scheme, conditions_of(scheme, own, common, book=book)
        except InputError as error:
            return error

    return read


def _predict(
    predictor: "Predictor", rows: Sequence[Row], read: Callable[[Row], _Read], only: Only
) -> list[Prediction | InputError]:
    inputs = [read(row) for row in rows]
    readable = [one for one in inputs if not isinstance(one, InputError)]
    made = predictor.predict_many(
        [(scheme.reaction, conditions) for scheme, conditions in readable],
        "nothing" if only == "products" else "the answer",
    )
    made = [with_warnings(p, scheme.notes) for p, (scheme, _) in zip(made, readable, strict=True)]
    try:
        Log().add(made)
    except RxnDeskError as error:
        made = [with_warnings(prediction, [not_logged(error)]) for prediction in made]
    predictions = iter(made)
    return [one if isinstance(one, InputError) else next(predictions) for one in inputs]


def _cells(result: Prediction | InputError, only: Only) -> list[Cell]:
    cells: dict[str, Cell] = dict.fromkeys(COLUMNS)
    if isinstance(result, InputError):
        return list((cells | {"error": str(result)}).values())
    for rank, candidate in enumerate(() if only == "yield" else result.products, start=1):
        cells[f"product_{rank}"] = candidate.smiles
        cells[f"confidence_{rank}"] = round(candidate.confidence, 4)
    if estimate := result.yield_estimate:
        cells["predicted_yield"] = round(estimate.percent, 1)
        cells["yield_low"], cells["yield_high"] = round(estimate.low, 1), round(estimate.high, 1)
        cells["familiarity"] = round(estimate.familiarity, 2)
    return list((cells | {"warnings": " ".join(result.warnings)}).values())
