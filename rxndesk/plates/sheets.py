"""Files that say something about each well: a long table, or grids shaped like the plate."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from rxndesk.errors import InputError
from rxndesk.plates.wells import ROW_NAMES, Well, read_well
from rxndesk.tables import headers
from rxndesk.tables.cells import bare_number, tidy
from rxndesk.tables.grids import Line, Workbook, read_content, text_lines
from rxndesk.tables.mapping import SUBSTANCES
from rxndesk.tables.reading import Table, as_table

_WELL_HEADER = re.compile(
    r"(?:plate |vial )?(?:well|position|pos|location|vial)(?: id| name| position)?"
)
_PLATE_HEADER = re.compile(r"plate(?: id| no| number| #)?")
_PLATE_NUMBER = re.compile(r"(?i)(?:plate|pl?)?[ _#-]?(\d{1,3})")
_PLATE_IN_TITLE = re.compile(r"(?i)\b(?:plate|p)[ _#-]?(\d{1,3})\b")
_FEWEST_COLUMNS = 6
_SAMPLE = 200


@dataclass(frozen=True)
class Mention:
    """One row of a long table, or one cell of a grid."""

    line: int
    name: str
    """The well as it was written."""
    well: Well | None
    cells: dict[str, str]
    """By the column's name, or by the grid's title."""
    problem: str = ""


@dataclass(frozen=True)
class WellSheet:
    columns: tuple[str, ...]
    mentions: list[Mention]
    is_grid: bool = False


def read_well_sheet(path: Path) -> WellSheet:
    return well_sheet(read_content(path), path.name)


def well_sheet(content: str | Workbook, name: str) -> WellSheet:
    if isinstance(content, Workbook):
        grids = [one for sheet in content.sheets for one in _grids(content.lines(sheet), sheet)]
    else:
        readings = (list(_grids(text_lines(content, s, name, strict=False))) for s in "\t;,")
        grids = next(filter(None, readings), [])
    if grids:
        return WellSheet(tuple(dict.fromkeys(t for one in grids for t in one.cells)), grids, True)
    return _long(as_table(content, name, None, _recognise), name)


def _recognise(cell: str) -> float:
    words = headers.words_of(cell)
    return (
        2
        if _WELL_HEADER.fullmatch(words) or words in ("row", "column")
        else headers.recognise(cell)
    )


def _grids(lines: Iterable[Line], title: str = "") -> Iterator[Mention]:
    """A grid is a row that counts 1, 2, 3…, and then rows that begin with A, B, C…

    Its title is in its corner or on the line above, and may name a plate.
    """
    start = width = plate = 0
    for number, raw in lines:
        cells = [tidy(cell) for cell in raw]
        if counting := _counting(cells):
            start, width = counting
            title = " ".join(filter(None, [title, *cells[:start]]))
            named = _PLATE_IN_TITLE.search(title)
            plate, heading = int(named[1]) if named else 1, _PLATE_IN_TITLE.sub("", title)
            title = ""
        elif width and (letter := "".join(cells[start - 1 : start]).upper()) in ROW_NAMES:
            for column in range(width):
                well = Well(plate, ROW_NAMES.index(letter), column)
                text = "".join(cells[start + column : start + column + 1])
                yield Mention(number, well.key, well, {heading.strip(" :,-"): text})
        elif any(cells):
            width, title = 0, " ".join(filter(None, cells))


def _counting(cells: list[str]) -> tuple[int, int] | None:
    """Where 1, 2, 3… starts, and how far it goes."""
    if 1 not in map(bare_number, cells[1:4]):
        return None
    numbers = [bare_number(cell) for cell in cells]
    start, width = numbers.index(1, 1), 0
    while numbers[start + width : start + width + 1] == [width + 1]:
        width += 1
    is_a_row = cells[start - 1].upper() in ROW_NAMES
    return (start, width) if width >= _FEWEST_COLUMNS and not is_a_row else None


def _long(table: Table, name: str) -> WellSheet:
    words = [headers.words_of(column) for column in table.columns]
    places = _well_places(table, words)
    if not places:
        raise InputError(
            f"{name} has no column of wells, such as A1, P1-A01 or 1:A, and no grid with rows "
            "A, B, C… and columns 1, 2, 3… Rows are never matched by their order."
        )
    plates = [place for place, word in enumerate(words) if _PLATE_HEADER.fullmatch(word)][:1]
    # A barcode that is the same all through says nothing about which plate is which.
    if plates and len({*table.cells(plates[0])}) == 1:
        plates *= bool(_PLATE_NUMBER.fullmatch(tidy(table.rows[0].cells[plates[0]])))
    others = {p: c.strip() for p, c in enumerate(table.columns) if p not in places + plates}
    mentions = []
    for row in table.rows:
        text = "".join(tidy(row.cells[place]) for place in places)
        plate = tidy(row.cells[plates[0]]) if plates else "1"
        number = _PLATE_NUMBER.fullmatch(plate)
        well = read_well(text, int(number[1])) if number else None
        written = f"{plate} {text}" if plates else text
        cells = {column: row.cells[place] for place, column in reversed(others.items())}
        mentions.append(Mention(row.line, written, well, cells, row.problem))
    return WellSheet(tuple(dict.fromkeys(others.values())), mentions)


def _well_places(table: Table, words: list[str]) -> list[int]:
    """One column of wells, or a column of row letters and one of column numbers."""
    rows = table.rows[:_SAMPLE]

    def fits(places: list[int]) -> bool:
        texts = ("".join(row.cells[place].strip() for place in places) for row in rows)
        return 2 * sum(read_well(text) is not None for text in texts) > len(rows)

    named = [[place] for place, word in enumerate(words) if _WELL_HEADER.fullmatch(word)]
    columns = [words.index(word) for word in ("column", "col") if word in words]
    pairs = [[words.index("row"), columns[0]]] if "row" in words and columns else []
    # Labels such as L1 and 2a read as wells too, so a column of substances is never taken.
    unnamed = [[p] for p, column in enumerate(table.columns) if not _is_substance(column)]
    return next(filter(fits, [*named, *pairs, *unnamed]), [])


def _is_substance(column: str) -> bool:
    return headers.read_header(column).field in SUBSTANCES
