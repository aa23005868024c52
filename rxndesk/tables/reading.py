"""Reading a table as people save it, with every cell kept as text."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import islice

from rxndesk.errors import InputError
from rxndesk.tables.cells import tidy
from rxndesk.tables.grids import Line, Workbook, text_lines

MAX_TITLE_ROWS = 20

Recognise = Callable[[str], float]
"""How much a cell looks like the name of a column that the caller wants; 0 for not at all."""

# Of equals the first wins: in a table of one column, the tab is the one that splits no cell.
_SEPARATORS = "\t,;"
_SAMPLE_CHARACTERS = 1_000_000
_UNIT = re.compile(r"[(\[]?(?:%|°[CF]|h|min|eq(?:uiv)?\.?|m?mol|mol ?%|m?g|m[lL])[)\]]?")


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
    sheet: str = ""
    sheets: tuple[str, ...] = ()
    """All the sheets of its workbook, if it is from one."""
    header_line: int = 0

    def find(self, name: str) -> int | None:
        """The place of the column with this name, in any letter case."""
        places = [place for place, column in enumerate(self.columns) if key(column) == name]
        if len(places) > 1:
            raise InputError(f"There are {len(places)} columns named “{name}”. Rename all but one.")
        return places[0] if places else None

    def cells(self, place: int) -> Iterator[str]:
        return (row.cells[place] for row in self.rows)


def key(column: str) -> str:
    """A column's name without what typing varies."""
    return tidy(column).casefold()


def as_table(content: str | Workbook, name: str, sheet: str | None, recognise: Recognise) -> Table:
    """A CSV or TSV text, or a sheet of a workbook: by default, the first that has a table.

    Title rows above the header, repeats of the header and empty rows are not data.
    """
    if isinstance(content, Workbook):
        return _from_workbook(content, name, sheet, recognise)
    if sheet:
        raise InputError(f"{name} is not a workbook, so it has no sheet named “{sheet}”.")
    start = content[:_SAMPLE_CHARACTERS]
    headers = {s: _header(text_lines(start, s, name, strict=False), recognise) for s in _SEPARATORS}
    separator = max(headers, key=lambda s: headers[s].fit)
    return _table(text_lines(content, separator, name), headers[separator], name, separator)


@dataclass(frozen=True)
class _Header:
    line: int
    names: list[str]
    recognised: float = 0
    rows_as_wide: int = 0

    @property
    def fit(self) -> tuple[float, int, int]:
        return self.recognised, self.rows_as_wide, len(self.names)


def _header(lines: Iterable[Line], recognise: Recognise) -> _Header:
    """The line with the most wanted names or, failing that, the first that is nearly full."""
    top = [(n, cells) for n, cells in islice(lines, MAX_TITLE_ROWS + 2) if _filled(cells)]
    if not top:
        return _Header(0, [])
    widest = max(_filled(cells) for _, cells in top)

    def rank(line: Line) -> tuple[float, bool]:
        # A quotation mark inside a cell mostly means that the wrong separator has cut one open.
        return sum(recognise(c) for c in line[1] if '"' not in c), _filled(line[1]) > 0.6 * widest

    number, names = max(top, key=rank)
    as_wide = sum(len(cells) == len(names) > 1 for n, cells in top if n >= number)
    return _Header(number, names, rank((number, names))[0], as_wide)


def _from_workbook(book: Workbook, name: str, sheet: str | None, recognise: Recognise) -> Table:
    if sheet:
        chosen = book.find(sheet)
    else:
        headers = {one: _header(book.lines(one), recognise) for one in book.sheets}
        most = max((header.recognised for header in headers.values()), default=0)

        def rank(one: str) -> tuple[bool, bool, bool]:
            header = headers[one]
            return header.recognised > most / 2, header.rows_as_wide > 1, bool(header.names)

        chosen = max(headers, key=rank, default="")
    lines = book.lines(chosen)
    table = _table(lines, _header(lines, recognise), name, ",")
    return replace(table, sheet=chosen, sheets=book.sheets)


def _table(lines: Iterable[Line], header: _Header, name: str, separator: str) -> Table:
    if not header.names:
        raise InputError(f"{name} has no table. It is empty.")
    columns = header.names
    rows = [
        _row(number, cells, len(columns), separator)
        for number, cells in lines
        # A lone pair of quotation marks is how a table of one column writes an empty cell.
        if number > header.line and (cells == [""] or _filled(cells)) and cells != header.names
    ]
    if rows and _are_units(rows[0].cells):
        units = [unit.strip(" -()[]") for unit in rows.pop(0).cells]
        columns = [f"{c} ({u})" if u else c for c, u in zip(columns, units, strict=True)]
    return Table(tuple(columns), rows, header_line=header.line)


def _are_units(cells: Iterable[str]) -> bool:
    said = [cell.strip() for cell in cells if cell.strip(" -")]
    return bool(said) and all(map(_UNIT.fullmatch, said))


def _filled(cells: Iterable[str]) -> int:
    return sum(1 for cell in cells if cell.strip())


def _row(line: int, cells: list[str], width: int, separator: str) -> Row:
    if not _filled(cells[width:]):
        return Row(line, (*cells[:width], *[""] * (width - len(cells))))
    problem = (
        f"Line {line} has {len(cells)} cells for {width} columns. "
        f"Put quotation marks around a cell that holds “{separator}”."
    )
    return Row(line, (*cells[: width - 1], separator.join(cells[width - 1 :])), problem)
