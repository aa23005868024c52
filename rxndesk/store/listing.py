"""The log as lists and filters show it. It needs no database, so it is cheap to import."""

from dataclasses import dataclass
from datetime import date, datetime


@dataclass(frozen=True)
class Listed:
    id: int
    created: datetime
    reaction_smiles: str
    conditions: str
    product_smiles: str | None
    confidence: float | None
    yield_percent: float | None


@dataclass(frozen=True)
class LogFilter:
    """An entry has to meet every part that is given."""

    projects: tuple[str, ...] = ()
    import_id: int | None = None
    plate_id: int | None = None
    since: date | None = None
    until: date | None = None
    """Both days are included. An entry without a date counts by the day it was logged."""


@dataclass(frozen=True)
class Search:
    """An entry has to meet every part that is given, and to have every word of the text."""

    text: str = ""
    substructure: str = ""
    like: str = ""
    """A reaction."""
    tag: str = ""
    measured_only: bool = False
    within: LogFilter = LogFilter()


@dataclass(frozen=True)
class Writing:
    project: str = ""
    page: str = ""
    performed_on: date | None = None
    tags: tuple[str, ...] = ()
    notes: str = ""


@dataclass(frozen=True)
class Compared:
    predicted_at: datetime
    measured: float
    predicted: float
    low: float
    high: float


@dataclass(frozen=True)
class Sources:
    projects: tuple[str, ...] = ()
    imports: tuple[tuple[int, str], ...] = ()
    """The number and file name of each import that has not been undone."""
    plates: tuple[tuple[int, str], ...] = ()


@dataclass(frozen=True)
class ListedPlate:
    id: int
    created: datetime
    name: str
    measured: int


@dataclass(frozen=True)
class Counts:
    imported: int = 0
    updated: int = 0
    duplicate: int = 0
    held: int = 0

    @property
    def read(self) -> int:
        return self.imported + self.updated + self.duplicate + self.held

    def __str__(self) -> str:
        return ", ".join(f"{n:,} {name}" for name, n in ({"read": self.read} | vars(self)).items())


@dataclass(frozen=True)
class ListedImport:
    id: int
    created: datetime
    file_name: str
    counts: Counts
    undone: bool
