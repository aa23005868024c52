"""The lines of a text file or a worksheet as cells of text, before any is taken as the header."""

import csv
import io
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path

from python_calamine import CalamineError, CalamineWorkbook, PasswordError, SheetVisibleEnum

from rxndesk.errors import InputError
from rxndesk.files import text_of

MAX_BYTES = 200_000_000
MAX_SHEET_CELLS = 20_000_000

Line = tuple[int, list[str]]
"""The number by which the user finds it, and its cells."""

_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")

csv.field_size_limit(MAX_BYTES)  # An oversize cell is its own row's problem.


def read_content(path: Path) -> "str | Workbook":
    """A file's text, or its workbook, whatever the file is called."""
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"{path} cannot be opened: {error.strerror}.") from error
    _check_size(len(data), path.name)
    if data.startswith(_WORKBOOK_SIGNATURES):
        return Workbook(data, path.name)
    text = text_of(data)
    if "\0" in text:
        raise InputError(f"{path.name} is not a text table. Save it as “CSV UTF-8”.")
    return text


def text_lines(text: str, separator: str, name: str, *, strict: bool = True) -> Iterator[Line]:
    # The reader would take a space after a closing quotation mark for a fault.
    lines = (line.rstrip(" \n") + "\n" for line in io.StringIO(text, newline=None))
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)
    number = 1
    try:
        for cells in reader:
            yield number, cells
            number = reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f"{name}, line {number}: a quotation mark is not closed properly."
        ) from error


class Workbook:
    def __init__(self, data: bytes, name: str) -> None:
        self._name = name
        with self._explained():
            if data.startswith(b"PK"):
                members = zipfile.ZipFile(io.BytesIO(data)).infolist()
                _check_size(sum(member.file_size for member in members) // 4, name)
            self._book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = self._book.sheets_metadata
        self.sheets = tuple(one.name for one in sheets if one.visible == SheetVisibleEnum.Visible)

    def find(self, sheet: str) -> str:
        for name in self._book.sheet_names:
            if name.strip().casefold() == sheet.strip().casefold():
                return name
        listed = ", ".join(f"“{name}”" for name in self.sheets)
        raise InputError(f"{self._name} has no sheet named “{sheet}”. It has {listed}.")

    def lines(self, sheet: str) -> list[Line]:
        with self._explained():
            cells = self._book.get_sheet_by_name(sheet)
        if cells.height * cells.width > MAX_SHEET_CELLS:
            raise InputError(f"The sheet “{sheet}” is too large (limit {MAX_SHEET_CELLS:,} cells).")
        rows = [list(map(_as_text, row)) for row in cells.to_python()]
        top, left = cells.start or (0, 0)
        # A cell merged downwards speaks for each of its rows.
        for (first, column), (last, _) in cells.merged_cell_ranges or ():
            if first >= top and 0 <= column - left < cells.width:
                for row in rows[first - top + 1 : last - top + 1]:
                    row[column - left] = rows[first - top][column - left]
        return list(enumerate(rows, start=top + 1))

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except PasswordError as error:
            raise InputError(f"{self._name} has a password. Save a copy without one.") from error
        except (CalamineError, zipfile.BadZipFile) as error:
            raise InputError(
                f"{self._name} is not a text table or a workbook, or it is damaged."
            ) from error


def _check_size(size: int, name: str) -> None:
    if size > MAX_BYTES:
        raise InputError(f"{name} is too large (limit {MAX_BYTES // 1_000_000} MB).")


def _as_text(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.15g}"  # as a spreadsheet shows it: 85, not 85.0
    if isinstance(value, timedelta):
        return f"{value / timedelta(hours=1):g} h"
    return str(value)
