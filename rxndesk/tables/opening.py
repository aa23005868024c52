"""Any file of reactions as a table: CSV, TSV, a workbook, RDF, or a single drawing."""

import re
from dataclasses import replace
from pathlib import Path

from rxndesk.chem.formats import read_file
from rxndesk.errors import InputError
from rxndesk.progress import Progress, silently
from rxndesk.tables import headers
from rxndesk.tables.grids import read_content
from rxndesk.tables.guessing import reaction_in
from rxndesk.tables.mapping import SUBSTANCES, Field, Mapping
from rxndesk.tables.rdf import rdf_table
from rxndesk.tables.reading import Row, Table, as_table, key

_DRAWINGS = (".rxn", ".cdxml", ".cdx", ".ket")
_DIGIT = re.compile(r"\d")


def open_table(
    path: Path,
    sheet: str | None = None,
    mapping: Mapping | None = None,
    progress: Progress = silently,
) -> Table:
    """A mapping helps to find the header, where the columns have unusual names."""
    if path.suffix.lower() in _DRAWINGS:
        rows = [Row(1, (one.reaction.smiles, one.conditions)) for one in read_file(path)]
        return Table(("reaction", "conditions"), rows)
    content = read_content(path)
    if isinstance(content, str) and content[:100].lstrip().startswith(("$RDFILE", "$RFMT")):
        return rdf_table(content, progress)
    mapped = {key(column.name) for column in mapping.columns} - {""} if mapping else set()

    def recognise(cell: str) -> float:
        return 1 if mapped and key(cell) in mapped else headers.recognise(cell)

    table = as_table(content, path.name, sheet, recognise)
    _check_is_one_table(table, path.name)
    return _with_header_as_row(table) if _is_data(table.columns) else table


def _is_data(header: tuple[str, ...]) -> bool:
    return not any(map(headers.recognise, header)) and any(
        len(cell) > 3 and reaction_in(cell) for cell in header
    )


def _with_header_as_row(table: Table) -> Table:
    names = tuple(f"column {place + 1}" for place in range(len(table.columns)))
    return replace(table, columns=names, rows=[Row(table.header_line, table.columns), *table.rows])


def _check_is_one_table(table: Table, name: str) -> None:
    others = [row.line for row in table.rows if _is_header(row.cells)]
    if others:
        lines = ", ".join(map(str, [table.header_line, *others[:5]]))
        raise InputError(
            f"{name} is several tables, with different headers on lines {lines}. An import needs "
            "one table, with a row for each reaction or for each component. For a single "
            "experiment, import its RXN or ChemDraw file."
        )


def _is_header(cells: tuple[str, ...]) -> bool:
    if _DIGIT.search("".join(cells)):
        return False
    fields = {headers.read_header(cell).field for cell in cells} - {Field.IGNORED}
    return len(fields) >= 3 and len(fields.difference(SUBSTANCES)) >= 2
