"""Lists of levels as they are typed, or pasted from a spreadsheet."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from rdkit import Chem

from rxndesk.chem.reagents import ReagentBook
from rxndesk.errors import InputError
from rxndesk.plates.design import MAX_WELLS, Role
from rxndesk.tables.grids import text_lines

_HEADING = re.compile(
    rf"(?:{'|'.join(Role)}|name|id|label|compound|structure|smiles|inchi|cas)s?(?: \w+)?", re.I
)
_ROWS_SAMPLED = 12


@dataclass(frozen=True)
class Pasted:
    levels: tuple[str, ...]
    structures: dict[str, str]
    note: str = ""


def read_levels(text: str) -> Pasted:
    """One level a line, or one row of them. Beside a column of names may stand one of SMILES."""
    lines = text_lines(text, "\t", "The list", strict=False)
    rows = [[" ".join(cell.split()) for cell in cells] for _, cells in lines]
    rows = [row for row in rows if any(row)]
    if len(rows) > MAX_WELLS:
        raise InputError(f"The list is too long (limit {MAX_WELLS:,} levels).")
    if len(rows) == 1 and not (len(rows[0]) == 2 and sum(map(_is_structure, rows[0])) == 1):
        rows = [[cell] for cell in rows[0] if cell]
    if len(rows) > 1 and all(_HEADING.fullmatch(cell) for cell in rows[0] if cell):
        del rows[0]
    several = [row for row in rows if sum(map(bool, row)) > 1]
    place = _structure_column(several[:_ROWS_SAMPLED])
    levels, unused = [], False
    structures: dict[str, str] = {}
    for row in rows:
        structure = row.pop(place) if place is not None and place < len(row) else ""
        names = [cell for cell in row if cell]
        levels.append(names[0] if names else structure)
        unused |= len(names) > 1
        if names and structure and structures.setdefault(names[0], structure) != structure:
            raise InputError(f"“{names[0]}” stands for two structures. Give each its own name.")
    note = "Of several columns, only the first and any SMILES were taken." if unused else ""
    return Pasted(tuple(levels), structures, note)


def write_levels(levels: Iterable[str], structures: Mapping[str, str]) -> str:
    """The text that `read_levels` reads back."""
    return "\n".join(f"{one}\t{structures[one]}" if one in structures else one for one in levels)


def _structure_column(rows: list[list[str]]) -> int | None:
    """The column with the most structures. Of equals it is the last, since names come first."""
    width = max(map(len, rows), default=0)
    counts = [
        (sum(_is_structure(row[place]) for row in rows if place < len(row)), place)
        for place in range(width)
    ]
    count, place = max(counts, default=(0, 0))
    return place if count else None


def _is_structure(cell: str) -> bool:
    if cell.startswith("InChI="):
        return True
    parses = bool(cell) and Chem.MolFromSmiles(cell, sanitize=False) is not None
    return parses and (" " not in cell or " |" in cell) and not ReagentBook.load().find(cell)
