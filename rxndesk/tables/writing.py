"""Writing a table that a spreadsheet opens as data, never as formulas."""

import csv
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from rxndesk.files import replacing

Cell = str | float | None

_FORMULA = re.compile(r"\s*[=+\-@]")
_NUMBER = re.compile(r"\s*[+-](\d+([.,]\d+)?([eE][+-]?\d+)?%?)?\s*")


def write_table(path: Path, columns: Sequence[str], rows: Iterable[Sequence[Cell]]) -> int:
    """Stream rows to a UTF-8 CSV file, which appears only once it is whole. Gives their count."""
    count = 0
    with replacing(path) as draft, draft.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(map(_as_text, columns))
        for row in rows:
            writer.writerow(map(_as_text, row))
            count += 1
    return count


def _as_text(cell: Cell) -> Cell:
    if isinstance(cell, str) and _FORMULA.match(cell) and not _NUMBER.fullmatch(cell):
        return f"'{cell}"
    return cell
