"""A prediction as cells of a table."""

from typing import Literal

from rxndesk.prediction.results import CANDIDATES, Prediction
from rxndesk.tables.writing import Cell

COLUMNS = (
    *(f"product_{rank + 1}" for rank in range(CANDIDATES)),
    *(f"confidence_{rank + 1}" for rank in range(CANDIDATES)),
    *("predicted_yield", "yield_low", "yield_high", "familiarity", "warnings", "error"),
)

Only = Literal["products", "yield"] | None


def cells_of(result: Prediction | str, only: Only = None) -> list[Cell]:
    """For a prediction, or for the reason why there is none."""
    cells: dict[str, Cell] = dict.fromkeys(COLUMNS)
    if isinstance(result, str):
        return list((cells | {"error": result}).values())
    for rank, candidate in enumerate(() if only == "yield" else result.products, start=1):
        cells[f"product_{rank}"] = candidate.smiles
        cells[f"confidence_{rank}"] = round(candidate.confidence, 4)
    if estimate := result.yield_estimate:
        cells["predicted_yield"] = round(estimate.percent, 1)
        cells["yield_low"], cells["yield_high"] = round(estimate.low, 1), round(estimate.high, 1)
        cells["familiarity"] = round(estimate.familiarity, 2)
    return list((cells | {"warnings": " ".join(result.warnings)}).values())
