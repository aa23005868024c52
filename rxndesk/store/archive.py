"""Entries as exports carry them, and back."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import fields

import msgspec
from sqlalchemy import select
from sqlalchemy.orm import Session

from rxndesk.prediction.results import Prediction
from rxndesk.records import Archived, ArchivedColumns, Measured, Record
from rxndesk.store.log import stored_prediction
from rxndesk.store.records import measured_of
from rxndesk.store.schema import Entry, Measurement, Tag


def archived(entry: Entry) -> Archived:
    results = [measured_of(one) for one in entry.measurements]
    stored = entry.prediction
    return Archived(
        ArchivedColumns(*(getattr(entry, field.name) for field in fields(ArchivedColumns))),
        tuple(one for one in results if isinstance(one, Measured)),
        tuple(one for one in results if not isinstance(one, Measured)),
        tuple(tag.name for tag in entry.tags),
        msgspec.json.decode(stored.prediction_json, type=Prediction) if stored else None,
    )


def unarchived(one: Archived, import_id: int) -> Entry:
    results = (*one.failures, *one.measurements)
    return Entry(
        **vars(one.columns),
        import_id=import_id,
        prediction=stored_prediction(one.prediction) if one.prediction else None,
        measurements=[Measurement(**vars(result), import_id=import_id) for result in results],
        tags=[Tag(name=name) for name in dict.fromkeys(one.tags)],
    )


def part_by_presence(
    session: Session, records: Sequence[Record]
) -> tuple[list[Record], list[Record]]:
    """Exported records that the log lacks, and those that it has, by their time and reaction."""
    new: list[Record] = []
    present: list[Record] = []
    query = select(Entry.created_utc, Entry.reaction_smiles, Entry.well)
    known = Counter(map(tuple, session.execute(query.where(Entry.deleted_utc.is_(None)))))
    for record in records:
        if record.archived:
            own = record.archived.columns
            key = own.created_utc, own.reaction_smiles, own.well
            (present if known[key] > 0 else new).append(record)
            known[key] -= 1
    return new, present
