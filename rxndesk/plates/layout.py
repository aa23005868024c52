"""From a design to what each well holds.

The factors along rows and along columns make one block. It is laid once for each combination of
the other factors and each repeat: across the plate, then down it, then on the next plate.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from math import prod

from rxndesk.errors import InputError
from rxndesk.plates.design import NONE, Along, Design, Factor, Use
from rxndesk.plates.wells import Well, well_of
from rxndesk.plates.wording import counted, plates_text

Levels = Mapping[str, str]
"""A level for each factor, by the factor's name."""


@dataclass(frozen=True)
class Filled:
    well: Well
    levels: Levels
    use: Use = Use.SAMPLE
    note: str = ""


Layout = dict[str, Filled]
"""The wells that are not empty, by `Well.key`, in reading order."""


def lay_out(design: Design) -> Layout:
    """Raises InputError if the factors do not fit the plates."""
    if (needed := plates_needed(design)) > design.plates:
        raise InputError(_misfit(design, needed))
    first = {factor.name: _levels(factor)[0] for factor in design.factors}
    wells = {well: Filled(well, first | levels) for well, levels in _factorial(design)}
    for key, setting in design.wells.items():
        well = well_of(key)
        laid = wells[well].levels if well in wells else first
        wells[well] = Filled(well, {**laid, **setting.levels}, setting.use, setting.note)
    return {well.key: wells[well] for well in sorted(wells) if wells[well].use != Use.EMPTY}


def plates_needed(design: Design) -> int:
    """For the factorial layout, whatever was set by hand."""
    if not _is_laid(design):
        return 0
    blocks = _count(design, Along.BLOCKS) * design.repeats
    return _parts(blocks, prod(_blocks_on_a_plate(design))) * prod(_spread(design))


def has_same_wells(one: Design, other: Design) -> bool:
    """Whether the same experiments lie in the same wells. Names, notes and spares may differ."""
    return one == other or _contents(one) == _contents(other)


def margins(wells: Sequence[Filled], factors: Sequence[Factor]) -> tuple[list[str], list[str]]:
    """The factors that can be pipetted a row at a time, and those a column at a time."""
    samples = [one for one in wells if one.use == Use.SAMPLE]
    by_row, by_column = [], []
    for name in (factor.name for factor in factors):
        in_rows = {(one.well.row, one.levels[name]) for one in samples}
        in_columns = {(one.well.column, one.levels[name]) for one in samples}
        if len(in_rows) == len(dict(in_rows)):
            by_row.append(name)
        elif len(in_columns) == len(dict(in_columns)):
            by_column.append(name)
    return by_row, by_column


def _contents(design: Design) -> object:
    if plates_needed(design) > design.plates:
        return design
    doses = [(f.name, f.role, f.structures, f.amount) for f in design.factors]
    wells = {
        key: [
            (role, level, structures.get(level), amount)
            for name, role, structures, amount in doses
            if (level := filled.levels[name]) != NONE
        ]
        for key, filled in lay_out(design).items()
    }
    return wells, design.temperature_c, design.time_h


def _factorial(design: Design) -> Iterator[tuple[Well, dict[str, str]]]:
    if not _is_laid(design):
        return
    rows, columns, blocks = (_combinations(design, along) for along in Along)
    plate_rows, plate_columns = design.shape
    (tall, wide), (down, across) = _spread(design), _blocks_on_a_plate(design)
    for number, block in enumerate(blocks * design.repeats):
        sheet, place = divmod(number, down * across)
        top, left = place // across * len(rows), place % across * len(columns)
        for (r, row), (c, column) in product(enumerate(rows), enumerate(columns)):
            plate = (sheet * tall + r // plate_rows) * wide + c // plate_columns + 1
            well = Well(plate, top + r % plate_rows, left + c % plate_columns)
            yield well, block | row | column


def _is_laid(design: Design) -> bool:
    return design.factorial and any(factor.levels for factor in design.factors)


def _spread(design: Design) -> tuple[int, int]:
    """How many plates one block covers, downwards and across."""
    rows, columns = design.shape
    return _parts(_count(design, Along.ROWS), rows), _parts(_count(design, Along.COLUMNS), columns)


def _blocks_on_a_plate(design: Design) -> tuple[int, int]:
    """Downwards and across."""
    if _spread(design) != (1, 1):
        return 1, 1
    rows, columns = design.shape
    return rows // _count(design, Along.ROWS), columns // _count(design, Along.COLUMNS)


def _parts(whole: int, part: int) -> int:
    return -(-whole // part)


def _levels(factor: Factor) -> tuple[str, ...]:
    return factor.levels or (NONE,)


def _count(design: Design, along: Along) -> int:
    return prod(len(_levels(factor)) for factor in design.factors if factor.along == along)


def _combinations(design: Design, along: Along) -> list[dict[str, str]]:
    factors = [factor for factor in design.factors if factor.along == along]
    names = [factor.name for factor in factors]
    return [dict(zip(names, levels, strict=True)) for levels in product(*map(_levels, factors))]


def _misfit(design: Design, needed: int) -> str:
    height, width, blocks = (_count(design, along) for along in Along)
    blocks *= design.repeats

    def named(along: Along) -> str:
        factors = (one for one in design.factors if one.along == along and len(one.levels) > 1)
        names = " × ".join(factor.name for factor in factors)
        return f" ({names})" if names else ""

    sides = zip((height, width, blocks), ("row", "column", "block"), Along, strict=True)
    shape = " × ".join(f"{counted(n, noun)}{named(along)}" for n, noun, along in sides if n > 1)
    return (
        f"The design does not fit {plates_text(design.size, design.plates)}: "
        f"{shape} make {height * width * blocks:,} wells, on {needed:,} plates."
    )
