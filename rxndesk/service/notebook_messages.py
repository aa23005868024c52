"""What the notebook and the precedents ask and are told."""

from datetime import datetime

from msgspec import Struct

from rxndesk.chem.pictures.depiction import Depiction
from rxndesk.models.yields import YieldKind
from rxndesk.service.messages import Message, Shown
from rxndesk.store.listing import Compared, Search, Writing


class SearchLog(Message, frozen=True):
    search: Search
    start: int = 0
    count: int = 12
    without: int | None = None
    """An entry to leave out: one is no precedent for itself."""


class IndexLog(Message, frozen=True):
    """Make some of the fingerprints that are missing."""


class ListFacets(Message, frozen=True):
    pass


class OpenEntry(Message, frozen=True):
    entry_id: int


class WriteEntry(Message, frozen=True):
    entry_id: int
    writing: Writing
    day: str
    results: dict[YieldKind, str]
    """Those that were changed, as typed."""


class DeleteEntry(Message, frozen=True):
    entry_id: int
    deleted: bool


class CompareYields(Message, frozen=True):
    search: Search


class Hit(Struct, frozen=True):
    entry_id: int
    structure: Depiction | None
    title: str
    conditions: str
    outcome: str
    has_failed: bool
    about: str
    likeness: float | None


class Hits(Message, frozen=True):
    hits: tuple[Hit, ...]
    next_start: int | None
    total: int | None
    unindexed: int
    """Entries that a search by structure has not seen yet."""


class Indexed(Message, frozen=True):
    left: int


class Facets(Message, frozen=True):
    projects: tuple[str, ...]
    tags: tuple[str, ...]


class Page(Message, frozen=True):
    entry_id: int
    title: str
    hit: Hit
    logged: datetime
    shown: Shown | None
    """For an entry without a prediction, this holds just its scheme."""
    conditions: str
    frozen: tuple[str, ...]
    """The prediction in words, if there was one."""
    results: dict[YieldKind, str]
    writing: Writing


class Comparison(Message, frozen=True):
    points: tuple[Compared, ...]


Request = SearchLog | IndexLog | ListFacets | OpenEntry | WriteEntry | DeleteEntry | CompareYields
Reply = Hits | Indexed | Facets | Page | Comparison
