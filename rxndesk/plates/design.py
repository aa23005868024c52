"""A design: factors and how they lie on the plates, with the wells that were set by hand."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import StrEnum
from math import isfinite

from rxndesk.errors import InputError
from rxndesk.models.yields import YieldKind
from rxndesk.plates.wells import SHAPES, Well, is_on, read_well
from rxndesk.plates.wording import plates_text, some_of

MAX_WELLS = 20_000
MAX_FACTORS = 40
NONE = "None"
"""The level that leaves its factor out of a well."""


class Role(StrEnum):
    SUBSTRATE = "substrate"
    CATALYST = "catalyst"
    LIGAND = "ligand"
    BASE = "base"
    REAGENT = "reagent"
    ADDITIVE = "additive"
    SOLVENT = "solvent"
    STANDARD = "internal standard"
    """Dosed, but no part of the reaction."""
    PRODUCT = "product"
    """Takes the place of the predicted one."""


USUAL_AMOUNTS = {Role.CATALYST: 0.05, Role.LIGAND: 0.1, Role.BASE: 2.0, Role.STANDARD: 0.2}


class Along(StrEnum):
    ROWS = "rows"
    COLUMNS = "columns"
    BLOCKS = "blocks"


class Use(StrEnum):
    SAMPLE = "sample"
    CONTROL = "control"
    EMPTY = "empty"


@dataclass(frozen=True)
class Factor:
    name: str
    role: Role
    levels: tuple[str, ...] = ()
    """Names, SMILES or mixtures, each perhaps with its own amount: `K3PO4 3 eq`."""
    along: Along = Along.BLOCKS
    amount: float = 1.0
    """Equivalents or, for a solvent, its parts of the well's volume."""
    stock_molar: float | None = None
    """None if it is dosed as it is."""
    spare: tuple[str, ...] = ()
    """Further levels on the shelf, which later rounds may use."""
    structures: dict[str, str] = field(default_factory=dict)
    """SMILES for those of its levels that are the user's own labels."""

    @property
    def stock(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(self.levels + self.spare))


@dataclass(frozen=True)
class Setting:
    """What was set for one well. A factor that it does not name keeps the layout's level."""

    use: Use = Use.SAMPLE
    levels: dict[str, str] = field(default_factory=dict)
    note: str = ""


@dataclass(frozen=True)
class Tried:
    """A well of an earlier round, with its result."""

    levels: dict[str, str]
    percent: float
    kind: YieldKind
    temperature_c: float | None = None
    time_h: float | None = None


@dataclass(frozen=True)
class Design:
    """Valid once built, though its factors may not fit its plates: `layout` finds that out."""

    name: str = "New plate"
    size: int = 96
    plates: int = 1
    temperature_c: float | None = None
    time_h: float | None = None
    scale_umol: float = 10.0
    """One equivalent."""
    volume_ul: float = 100.0
    evaporate_stocks: bool = True
    """Whether stock solutions are dried down before the solvent goes in."""
    factorial: bool = True
    """If not, only the wells in `wells` are filled."""
    repeats: int = 1
    round: int = 1
    factors: tuple[Factor, ...] = ()
    wells: dict[str, Setting] = field(default_factory=dict)
    """By `Well.key`."""
    earlier: tuple[Tried, ...] = ()

    def __post_init__(self) -> None:
        if problems := list(_problems(self)) or list(_well_problems(self)):
            raise InputError(some_of(problems))

    @property
    def shape(self) -> tuple[int, int]:
        return SHAPES[self.size]

    @property
    def varied(self) -> tuple[Factor, ...]:
        """The factors that differ between wells, controls aside."""
        return tuple(factor for factor in self.factors if len(set(factor.levels)) > 1)

    @property
    def campaign(self) -> str:
        """Its name without its round. In the log, this is its wells' project."""
        return self.name.removesuffix(f", round {self.round}")

    def well_name(self, well: Well) -> str:
        return well.name(with_plate=self.plates > 1)


def _problems(design: Design) -> Iterator[str]:
    if design.size not in SHAPES:
        yield f"A plate has 24, 96, 384 or 1,536 wells, not {design.size:,}."
    if design.size * design.plates > MAX_WELLS:
        yield f"The design is too large (limit {MAX_WELLS:,} wells)."
    if len(design.factors) > MAX_FACTORS:
        yield f"The design has too many factors (limit {MAX_FACTORS})."
    names = Counter(factor.name.strip().casefold() for factor in design.factors)
    for name, count in names.items():
        if count > 1 or not name:
            yield f"Two factors are named “{name}”." if name else "A factor has no name."
    positive: dict[str, float | None] = {
        "The number of plates": design.plates,
        "The number of repeats": design.repeats,
        "The scale": design.scale_umol,
        "The volume": design.volume_ul,
        "The time": design.time_h,
        **{f"The amount of {one.name}": one.amount for one in design.factors},
        **{f"The stock concentration of {one.name}": one.stock_molar for one in design.factors},
    }
    for what, value in positive.items():
        if value is not None and not (isfinite(value) and value > 0):
            yield f"{what} must be above zero."


def _well_problems(design: Design) -> Iterator[str]:
    names = {factor.name for factor in design.factors}
    for key, setting in design.wells.items():
        well = read_well(key)
        if well is None or well.key != key or not is_on(well, design.size, design.plates):
            yield f"There is no well “{key}” on {plates_text(design.size, design.plates)}."
        for name in sorted(setting.levels.keys() - names):
            yield f"Well {key} names “{name}”, which is not a factor."
