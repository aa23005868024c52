"""Writing an import into the log, listing imports, and undoing one."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from datetime import UTC, date
from typing import Any, TypeVar

import msgspec
from sqlalchemy import delete, func, insert, or_, select, update
from sqlalchemy.orm import Session, selectinload

from rxndesk.errors import InputError
from rxndesk.progress import Progress, Step
from rxndesk.records import Record
from rxndesk.store.archive import unarchived
from rxndesk.store.database import now
from rxndesk.store.import_matching import Matches, digest_of, key_of
from rxndesk.store.listing import Counts, ListedImport
from rxndesk.store.log import Log
from rxndesk.store.schema import Entry, Import, Measurement, Revision

T = TypeVar("T")

_AT_ONCE = 500


@dataclass(frozen=True)
class Source:
    file_name: str
    file_sha256: str
    mapping_json: str


@dataclass(frozen=True)
class _Previous:
    """A revision's JSON: an entry's columns, and the measurements that imports had given it."""

    entry: dict[str, Any]
    measurements: list[dict[str, Any]]


def write(
    session: Session, source: Source, matches: Matches, counts: Counts, progress: Progress
) -> int:
    """Add and update entries within the session's transaction, and give the import's number."""
    session.add(made := Import(created_utc=now(), **asdict(source), **asdict(counts)))
    session.flush()
    # With the write lock held, the numbers can be given out here, and rows inserted in bulk.
    first = (session.scalar(select(func.max(Entry.id))) or 0) + 1
    typed = [record for record in matches.new if not record.archived]
    total = len(matches.new) + len(matches.updated)
    for done, some in _in_parts(list(enumerate(typed, first))):
        progress(Step("Writing to the log", done, total))
        common = {"created_utc": made.created_utc, "import_id": made.id}
        rows = [_columns(record) | common | {"id": number} for number, record in some]
        session.connection().execute(insert(Entry), rows)
        _add_measurements(session, some, made.id)
    for done, whole in _in_parts([one.archived for one in matches.new if one.archived]):
        progress(Step("Writing to the log", len(typed) + done, total))
        session.add_all(unarchived(one, made.id) for one in whole)
        session.flush()
    for done, some in _in_parts(list(matches.updated.items())):
        progress(Step("Writing to the log", len(matches.new) + done, total))
        _revise(session, dict(some), made.id)
        _add_measurements(session, some, made.id)
    return made.id


def history(log: Log) -> list[ListedImport]:
    """Newest first."""
    with log.reading() as session:
        return [_listed(one) for one in session.scalars(select(Import).order_by(Import.id.desc()))]


def undo(log: Log, number: int) -> ListedImport:
    """Take out what an import added, and put back what it updated."""
    with log.writing() as session:
        made = session.get(Import, number) if 0 < number < 2**63 else None
        if made is None or made.undone_utc:
            raise InputError(f"There is no import number {number} to undo.")
        _check_is_latest(session, number)
        session.execute(delete(Measurement).filter_by(import_id=number))
        revisions = session.scalars(select(Revision).filter_by(import_id=number)).all()
        for _, some in _in_parts(revisions):
            _restore(session, some)
        session.execute(delete(Revision).filter_by(import_id=number))
        made.undone_utc = now()
        # Hidden and not erased: the user may have added to them since.
        session.execute(update(Entry).filter_by(import_id=number).values(deleted_utc=now()))
        return _listed(made)


def _columns(record: Record) -> dict[str, Any]:
    return {
        "input_text": record.reaction.text,
        "conditions_text": record.conditions,
        "reaction_smiles": record.reaction.smiles,
        "product_is_predicted": record.product_is_predicted,
        "temperature_c": record.temperature_c,
        "time_h": record.time_h,
        "experiment_id": record.experiment_id or None,
        "project": record.project or None,
        "performed_on": record.performed_on,
        "notebook_page": record.notebook_page or None,
        "notes": record.notes or None,
        "import_key": key_of(record),
        "import_digest": digest_of(record),
    }


def _add_measurements(session: Session, some: Sequence[tuple[int, Record]], import_id: int) -> None:
    rows = [
        vars(measured) | {"entry_id": number, "import_id": import_id}
        for number, record in some
        for measured in record.measurements
    ]
    if rows:
        session.connection().execute(insert(Measurement), rows)


def _revise(session: Session, records: dict[int, Record], import_id: int) -> None:
    """Measurements that the user entered have no import, and stay."""
    query = select(Entry).where(Entry.id.in_(records)).options(selectinload(Entry.measurements))
    for entry in session.scalars(query).all():
        columns = _columns(records[entry.id])
        previous = _Previous(
            {name: getattr(entry, name) for name in columns},
            [_without_id(one) for one in entry.measurements if one.import_id],
        )
        previous_json = msgspec.json.encode(previous).decode()
        session.add(Revision(import_id=import_id, entry_id=entry.id, previous_json=previous_json))
        for name, value in columns.items():
            setattr(entry, name, value)
    imported = Measurement.entry_id.in_(records), Measurement.import_id.is_not(None)
    session.execute(delete(Measurement).where(*imported))


def _without_id(measurement: Measurement) -> dict[str, Any]:
    names = (column.name for column in Measurement.__table__.columns if column.name != "id")
    return {name: getattr(measurement, name) for name in names}


def _restore(session: Session, revisions: Sequence[Revision]) -> None:
    entries, measurements = [], []
    for revision in revisions:
        previous = msgspec.json.decode(revision.previous_json, type=_Previous)
        day = msgspec.convert(previous.entry["performed_on"], date | None)
        entries.append(previous.entry | {"id": revision.entry_id, "performed_on": day})
        measurements += previous.measurements
    session.execute(update(Entry), entries)
    if measurements:
        session.connection().execute(insert(Measurement), measurements)


def _check_is_latest(session: Session, number: int) -> None:
    added = select(Entry.id).filter_by(import_id=number)
    updated = select(Revision.entry_id).filter_by(import_id=number)
    touched = or_(Revision.entry_id.in_(added), Revision.entry_id.in_(updated))
    query = select(func.max(Revision.import_id)).where(Revision.import_id > number, touched)
    if later := session.scalar(query):
        raise InputError(f"Import {later} has since updated some of these entries. Undo it first.")


def _listed(made: Import) -> ListedImport:
    counts = Counts(made.imported, made.updated, made.duplicate, made.held)
    created = made.created_utc.replace(tzinfo=UTC)
    return ListedImport(made.id, created, made.file_name, counts, made.undone_utc is not None)


def _in_parts(things: Sequence[T]) -> Iterator[tuple[int, Sequence[T]]]:
    return ((start, things[start : start + _AT_ONCE]) for start in range(0, len(things), _AT_ONCE))
