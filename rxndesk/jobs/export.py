"""The whole log as a table."""

from datetime import UTC
from pathlib import Path

from rxndesk.models.yields import YIELDS
from rxndesk.store.log import Log
from rxndesk.store.schema import Entry
from rxndesk.tables.writing import Cell, write_table

_PREDICTED = {
    "predicted_product": "product_smiles",
    "confidence": "confidence",
    "predicted_yield": "yield_percent",
    "yield_low": "yield_low",
    "yield_high": "yield_high",
    "predicted_yield_kind": "yield_kind",
    "product_model": "product_model",
    "yield_model": "yield_model",
}
_COLUMNS = ("id", "time", "reaction", "conditions", "yield", "yield_kind", *_PREDICTED, "input")


def export_log(log: Log, path: Path) -> int:
    """Write one row for each entry, and give their count."""
    return write_table(path, _COLUMNS, map(_row, log.entries()))


def _row(entry: Entry) -> list[Cell]:
    # Kinds are never averaged: the latest measurement of the most telling kind is the yield.
    measured = (
        (one.percent, one.kind)
        for kind in YIELDS
        for one in reversed(entry.measurements)
        if one.kind == kind and one.percent is not None
    )
    predicted = (getattr(entry.prediction, name, None) for name in _PREDICTED.values())
    return [
        entry.id,
        entry.created_utc.replace(tzinfo=UTC).isoformat(timespec="seconds"),
        entry.reaction_smiles,
        entry.conditions_text,
        *next(measured, (None, None)),
        *(round(value, 4) if isinstance(value, float) else value for value in predicted),
        entry.input_text,
    ]
