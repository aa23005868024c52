"""Finding entries by text, date, project, tag, substructure or likeness."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, compress, islice, repeat

import numpy as np
from sqlalchemy import ColumnElement, String, func, select

from rxndesk.chem.fingerprints import Substructure, Words, fingerprint, likeness
from rxndesk.chem.reaction import Reaction
from rxndesk.store.listing import Search
from rxndesk.store.log import Log
from rxndesk.store.records import criteria
from rxndesk.store.schema import Entry, Measurement, Tag
from rxndesk.store.structures import Fingerprints, sides, structures_query

LEAST_LIKENESS = 0.2

_MOST_WORDS = 20
_CHECKED_AT_ONCE, _READ_AHEAD = 200, 20_000
_SECONDS_A_PAGE = 0.3
"""After this long, a page is given as it is. A vague SMARTS may need every entry checked."""


@dataclass(frozen=True)
class Hits:
    entries: list[tuple[int, float | None]]
    """Each with its likeness, if that was asked for."""
    next_start: int | None
    total: int | None
    """None where only the end of the search will tell."""


class Searcher:
    def __init__(self) -> None:
        self._fingerprints = Fingerprints()

    def page(self, log: Log, search: Search, like: Reaction | None, start: int, count: int) -> Hits:
        """Newest first or, with `like`, likest first. `start` is 0 or an earlier `next_start`."""
        if not (search.substructure or like):
            return _plain_page(log, search, start, count)
        ranked, end, found = self._ranked(log, search, like), start, []
        numbers, deadline = list(ranked), time.monotonic() + _SECONDS_A_PAGE
        for end, is_hit in enumerate(_checked(log, numbers[start:], search), start + 1):
            if is_hit:
                found.append((numbers[end - 1], ranked[numbers[end - 1]] if like else None))
            if len(found) == count or time.monotonic() > deadline:
                break
        total = None if search.substructure else len(numbers)
        return Hits(found, end if end < len(numbers) else None, total)

    def get_ready(self, log: Log) -> int:
        """Read a slice of the fingerprints ahead of the first search. 0 when all are read."""
        return self._fingerprints.refresh(log, _READ_AHEAD)

    def matching(self, log: Log, search: Search, like: Reaction | None) -> list[int] | None:
        """All that a search by structure finds. None for one that `where` can answer."""
        if not (search.substructure or like):
            return None
        numbers = list(self._ranked(log, search, like))
        return list(compress(numbers, _checked(log, numbers, search)))

    def _ranked(self, log: Log, search: Search, like: Reaction | None) -> dict[int, float]:
        """The entries that the fingerprints let through, in order, with their likeness."""
        self._fingerprints.refresh(log)
        entries, words = self._fingerprints.entries, self._fingerprints.words
        part = Substructure(search.substructure) if search.substructure else None
        scores = likeness(_fingerprint(like), words) if like else np.ones(len(entries))
        kept = (scores >= LEAST_LIKENESS) & (part.may_be_in(words) if part else True)
        with log.reading() as session:
            listed = session.scalar(select(func.group_concat(Entry.id)).where(*where(search)))
        kept &= np.isin(entries, np.array((listed or "0").split(","), np.int64))
        order = np.flatnonzero(kept)[np.lexsort((-entries[kept], -scores[kept]))]
        return dict(zip(entries[order].tolist(), scores[order].tolist(), strict=True))


def where(search: Search) -> list[ColumnElement[bool]]:
    """The parts of a search that need no structures."""
    found = [Entry.deleted_utc.is_(None), *criteria(search.within)]
    if search.tag:
        found.append(Entry.id.in_(select(Tag.entry_id).filter_by(name=search.tag)))
    if search.measured_only:
        measured = select(Measurement.entry_id).where(Measurement.percent.is_not(None))
        found.append(Entry.id.in_(measured))
    columns = (
        *(Entry.conditions_text, Entry.reaction_smiles, Entry.experiment_id, Entry.project),
        *(Entry.notebook_page, Entry.notes, Entry.well),
    )
    text = func.printf(" %s" * len(columns), *columns, type_=String)
    for word in islice(search.text.casefold().split(), _MOST_WORDS):
        # SQLite's own LIKE is far faster than a call to Python, but ignores case only in ASCII.
        has = (text if word.isascii() else func.casefold(text, type_=String)).contains(
            word, autoescape=True
        )
        tagged = select(Tag.entry_id).where(func.instr(func.casefold(Tag.name), word) > 0)
        found.append(has | Entry.id.in_(tagged))
    return found


def _plain_page(log: Log, search: Search, start: int, count: int) -> Hits:
    """Here `start` is the last entry given, so new entries do not shift the pages."""
    conditions = where(search) + ([Entry.id < start] if start else [])
    with log.reading() as session:
        query = select(Entry.id).where(*conditions).order_by(Entry.id.desc()).limit(count + 1)
        numbers = session.scalars(query).all()
        total: int | None = len(numbers)
        if not start and len(numbers) > count:  # Counting a text's hits would read every entry.
            counted = select(func.count(Entry.id)).where(*conditions)
            total = None if search.text.strip() else session.scalar(counted)
    next_start = numbers[count - 1] if len(numbers) > count else None
    return Hits([(n, None) for n in numbers[:count]], next_start, None if start else total)


def _checked(log: Log, numbers: Sequence[int], search: Search) -> Iterator[bool]:
    """Whether each really has the substructure, if one is wanted."""
    if not search.substructure:
        yield from repeat(True, len(numbers))
        return
    part = Substructure(search.substructure)
    for start in range(0, len(numbers), _CHECKED_AT_ONCE):
        some = numbers[start : start + _CHECKED_AT_ONCE]
        with log.reading() as session:
            rows = session.execute(structures_query().where(Entry.id.in_(some))).all()
        known = {number: (smiles, predicted) for number, smiles, predicted in rows}
        yield from (n in known and part.is_in(chain(*sides(*known[n]))) for n in some)


def _fingerprint(reaction: Reaction) -> Words:
    return fingerprint(*sides(reaction.smiles, None))
