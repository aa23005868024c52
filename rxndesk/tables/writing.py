"""Writing a table that a spreadsheet opens as data, never as formulas."""

import csv
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from rxndesk.files import replacing

Cell = str | float | None
Sheet = tuple[Sequence[str], Iterable[Sequence[Cell]]]

_FORMULA = re.compile(r"\s*[=+\-@]")
_NUMBER = re.compile(r"\s*[+-](\d+([.,]\d+)?([eE][+-]?\d+)?%?)?\s*")


def write_table(path: Path, columns: Sequence[str], rows: Iterable[Sequence[Cell]]) -> int:
    """Stream rows to a file, which appears only once it is whole. Gives their count.

    It is UTF-8 CSV, unless its name ends in .tsv or .xlsx.
    """
    if is_workbook(path):
        return write_workbook(path, {"Sheet1": (columns, rows)})
    count = 0
    with replacing(path) as draft, draft.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, delimiter="\t" if path.suffix.lower() == ".tsv" else ",")
        writer.writerow(map(_as_text, columns))
        for row in rows:
            writer.writerow(map(_as_text, row))
            count += 1
    return count


def is_workbook(path: Path) -> bool:
    return path.suffix.lower() == ".xlsx"


def write_workbook(path: Path, sheets: Mapping[str, Sheet]) -> int:
    """Gives the count of the last sheet's rows."""
    import xlsxwriter

    count = 0
    options = {"constant_memory": True, "strings_to_formulas": False, "strings_to_urls": False}
    with (
        replacing(path) as draft,
        draft.open("wb") as file,
        xlsxwriter.Workbook(file, options) as book,
    ):
        for name, (columns, rows) in sheets.items():
            sheet = book.add_worksheet(name)
            # Even so told, `write` takes a string in the form {=…} for an array formula.
            sheet.add_write_handler(str, type(sheet).write_string)
            sheet.freeze_panes(1, 0)
            sheet.set_column(0, len(columns) - 1, 16)
            sheet.write_row(0, 0, columns, book.add_format({"bold": True}))
            for count, row in enumerate(rows, start=1):
                sheet.write_row(count, 0, [str(c) if isinstance(c, str) else c for c in row])
    return count


def _as_text(cell: Cell) -> Cell:
    if isinstance(cell, str) and _FORMULA.match(cell) and not _NUMBER.fullmatch(cell):
        return f"'{cell}"
    return cell
