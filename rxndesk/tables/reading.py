"""Reading a table of text as people save it, with every cell kept as text."""

import csv
import io
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from charset_normalizer import from_bytes

from rxndesk.errors import InputError

MAX_BYTES = 200_000_000
MAX_TITLE_ROWS = 20

_SEPARATORS = ",;\t"
# What Excel writes on Western systems. Among all code pages, a lone “°” could be anything.
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]

csv.field_size_limit(MAX_BYTES)  # An oversize cell is its own row's problem.


@dataclass(frozen=True)
class Row:
    line: int
    cells: tuple[str, ...]
    """One for each column."""
    problem: str = ""


@dataclass(frozen=True)
class Table:
    columns: tuple[str, ...]
    rows: list[Row]

    def find(self, name: str) -> int | None:
        """The place of the column with this name, in any letter case."""
        places = [place for place, column in enumerate(self.columns) if _key(column) == name]
        if len(places) > 1:
            raise InputError(f"There are {len(places)} columns named “{name}”. Rename all but one.")
        return places[0] if places else None


def read_table(path: Path, needed: str) -> Table:
    """Read a table whose header is the first row that has the column `needed`.

    Title rows above the header, and empty rows, are not data.
    """
    text = _read_text(path)
    headers = [(found, s) for s in _SEPARATORS if (found := _header(text, s, needed))]
    if not headers:
        first_line = text.strip().partition("\n")[0].strip()
        seen = f"It starts with “{first_line[:80]}”." if first_line else "It is empty."
        raise InputError(f"{path.name} has no column named “{needed}”. {seen}")
    # In a table of one column every separator fits; the tab is the one that splits no cell.
    (start, columns), separator = max(reversed(headers), key=lambda h: (-h[0][0], len(h[0][1])))
    if len(columns) == 1:
        separator = "\t"
    records = islice(_records(text, separator, path.name), start + 1, None)
    rows = [
        _row(line, cells, len(columns), separator) for line, cells in records if _is_data(cells)
    ]
    return Table(tuple(columns), rows)


def _read_text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"{path} cannot be opened: {error.strerror}.") from error
    if len(data) > MAX_BYTES:
        raise InputError(f"{path.name} is too large (limit {MAX_BYTES // 1_000_000} MB).")
    decoded = from_bytes(data, cp_isolation=_ENCODINGS, threshold=1.0).best()
    if decoded is None or "\0" in str(decoded):
        raise InputError(f"{path.name} is not a text table. Save it as “CSV UTF-8”.")
    return str(decoded)


def _header(text: str, separator: str, needed: str) -> tuple[int, list[str]] | None:
    records = csv.reader(
        io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True
    )
    for number, cells in enumerate(islice(records, MAX_TITLE_ROWS + 1)):
        if needed in map(_key, cells):
            return number, cells
    return None


def _records(text: str, separator: str, name: str) -> Iterator[tuple[int, list[str]]]:
    lines = io.StringIO(text, newline=None)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    line = 1
    try:
        for cells in reader:
            yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f"{name}, line {line}: a quotation mark is not closed properly."
        ) from error


def _is_data(cells: list[str]) -> bool:
    # A lone pair of quotation marks is how a table of one column writes an empty cell.
    return cells == [""] or any(cell.strip() for cell in cells)


def _row(line: int, cells: list[str], width: int, separator: str) -> Row:
    if not any(cell.strip() for cell in cells[width:]):
        return Row(line, (*cells[:width], *[""] * (width - len(cells))))
    problem = (
        f"Line {line} has {len(cells)} cells for {width} columns. "
        f"Put quotation marks around a cell that holds “{separator}”."
    )
    return Row(line, (*cells[: width - 1], separator.join(cells[width - 1 :])), problem)


def _key(column: str) -> str:
    return column.strip().casefold()
