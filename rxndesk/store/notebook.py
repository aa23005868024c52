"""What a chemist writes beside an entry. Its prediction is never touched."""

from collections.abc import Sequence
from datetime import UTC

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from rxndesk.errors import InputError
from rxndesk.models.yields import YIELDS, YieldKind
from rxndesk.records import Measured
from rxndesk.store.database import now
from rxndesk.store.listing import Compared, Search, Writing
from rxndesk.store.log import Log
from rxndesk.store.schema import Entry, Measurement, StoredPrediction, Tag
from rxndesk.store.search import where

MOST_COMPARED = 2000
_MOST_NAMED = 30_000
"""SQLite takes 32,766 values in a statement."""


def writing_of(entry: Entry) -> Writing:
    return Writing(
        entry.project or "",
        entry.notebook_page or "",
        entry.performed_on,
        tuple(tag.name for tag in entry.tags),
        entry.notes or "",
    )


def write(
    log: Log, number: int, writing: Writing, results: dict[YieldKind, Measured | None]
) -> None:
    """Each of `results` takes the place of the entry's results of its kind, or clears them."""
    with log.writing() as session:
        entry = _entry(session, number)
        entry.project, entry.notebook_page = writing.project or None, writing.page or None
        entry.performed_on, entry.notes = writing.performed_on, writing.notes or None
        kept = {tag.name: tag for tag in entry.tags}
        entry.tags = [kept.get(name) or Tag(name=name) for name in dict.fromkeys(writing.tags)]
        for old in entry.measurements:
            if old.kind in results:
                session.delete(old)
        new = (Measurement(entry_id=number, **vars(one)) for one in results.values() if one)
        session.add_all(new)


def set_deleted(log: Log, number: int, deleted: bool) -> None:
    """A deleted entry is only hidden, so that deleting can be undone."""
    with log.writing() as session:
        session.execute(
            update(Entry).filter_by(id=number).values(deleted_utc=now() if deleted else None)
        )


def tags(log: Log) -> list[str]:
    query = select(Tag.name).join(Entry).where(Entry.deleted_utc.is_(None)).distinct()
    with log.reading() as session:
        return sorted(session.scalars(query), key=str.casefold)


def compared(log: Log, search: Search, among: Sequence[int] | None) -> list[Compared]:
    """The latest entries that have both a predicted and a measured yield, oldest first."""
    stored = StoredPrediction
    query = (
        select(Entry.id, Entry.created_utc, Measurement.percent)
        .add_columns(stored.yield_percent, stored.yield_low, stored.yield_high)
        .join(stored)
        .join(Measurement)
        .where(*where(search), stored.yield_percent.is_not(None))
        .where(Measurement.percent.is_not(None), Measurement.kind.in_(YIELDS))
        .order_by(Entry.id.desc(), Measurement.kind == stored.yield_kind, Measurement.id)
        .limit(MOST_COMPARED)
    )
    if among is not None:
        query = query.where(Entry.id.in_(sorted(among)[-_MOST_NAMED:]))
    with log.reading() as session:
        rows = session.execute(query).all()
    # An entry's last row wins: its latest result, of the predicted kind if it has one.
    latest = {row[0]: Compared(row[1].replace(tzinfo=UTC), *row[2:]) for row in rows}
    return list(reversed(latest.values()))


def _entry(session: Session, number: int) -> Entry:
    if (entry := session.get(Entry, number)) is None:
        raise InputError(f"The log has no entry number {number}.")
    return entry
