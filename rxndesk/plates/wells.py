"""Plates, and the names that people and instruments give to their wells."""

import re
from functools import lru_cache
from string import ascii_uppercase
from typing import NamedTuple

from rxndesk.tables.cells import tidy

SHAPES = {24: (4, 6), 96: (8, 12), 384: (16, 24), 1536: (32, 48)}
"""Rows and columns, by the number of wells."""

ROW_NAMES = (*ascii_uppercase, *(f"A{letter}" for letter in "ABCDEF"))

_ROW = r"(?P<row>A?[A-Z])"
_COLUMN = r"(?P<column>[0-9]{1,3})"
_PLATE = r"(?:PLATE|PL?)[ _#-]?(?P<plate>[0-9]{1,3})"
_SPELLINGS = [
    re.compile(pattern)
    for pattern in (
        rf"{_ROW}[ _,:-]?{_COLUMN}",  # A1, A01
        rf"{_COLUMN}[ _,:-]?{_ROW}",  # 1:A
        rf"{_PLATE}[ _,:./-]*{_ROW}[ _,:-]?{_COLUMN}",  # P1-A01, Plate 1 A1, P1-A-01
        rf"(?P<plate>[0-9]{{1,3}})[ _:./-]+{_ROW}[ _,-]?{_COLUMN}",  # 1-A01, 1:A,1
        rf"(?P<plate>[0-9]{{1,3}}):{_COLUMN},{_ROW}",  # 1:1,A
    )
]
# A sample's name, such as KL-042_P1-A01. One of its words has two letters, so it is not a well.
_SAMPLE = re.compile(rf".*?[A-Z]{{2}}.*?[ _-](?:{_PLATE}[ _-]*)?{_ROW}{_COLUMN}")
_LONGEST = 120


class Well(NamedTuple):
    plate: int
    """From 1."""
    row: int
    column: int
    """Both from 0."""

    @property
    def position(self) -> str:
        return f"{ROW_NAMES[self.row]}{self.column + 1:02}"

    @property
    def key(self) -> str:
        """Its name in files and in the log, which stays the same when plates are added."""
        return self.name(with_plate=self.plate > 1)

    def name(self, with_plate: bool) -> str:
        return f"P{self.plate}-{self.position}" if with_plate else self.position


@lru_cache(maxsize=32_768)
def read_well(text: str, plate: int = 1) -> Well | None:
    """The well that the text names, on `plate` unless it names another."""
    words = tidy(text[:_LONGEST]).upper()
    for pattern in (*_SPELLINGS, _SAMPLE):
        match = pattern.fullmatch(words)
        if match and match["row"] in ROW_NAMES and int(match["column"]):
            named = match.groupdict().get("plate")
            row = ROW_NAMES.index(match["row"])
            return Well(int(named) if named else plate, row, int(match["column"]) - 1)
    return None


def is_on(well: Well, size: int, plates: int) -> bool:
    rows, columns = SHAPES[size]
    return 1 <= well.plate <= plates and well.row < rows and well.column < columns


def well_of(key: str) -> Well:
    """The inverse of `Well.key`."""
    well = read_well(key)
    assert well is not None
    return well
