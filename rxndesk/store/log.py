"""The log: predictions, imported experiments and the wells of plates."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC
from pathlib import Path

import msgspec
from sqlalchemy import ColumnElement, select
from sqlalchemy.orm import Session, selectinload

from rxndesk.errors import InputError
from rxndesk.paths import data_folder
from rxndesk.prediction.results import Prediction
from rxndesk.records import Record
from rxndesk.store.database import explained, now, open_database, writing
from rxndesk.store.listing import Listed, LogFilter, Sources
from rxndesk.store.records import criteria, record_of, sources
from rxndesk.store.schema import Entry, Measurement, StoredPrediction

FILE_NAME = "log.sqlite"

_ROWS_AT_ONCE = 500


class Log:
    """Several processes may use one log at once. No connection is held between calls."""

    def __init__(self, path: Path | None = None) -> None:
        self.path = path or data_folder() / FILE_NAME
        self._engine = open_database(self.path)

    def add(self, predictions: Sequence[Prediction]) -> list[int]:
        """Store all of these or none, and give their entries' numbers."""
        entries = [entry_of(prediction) for prediction in predictions]
        with self.writing() as session:
            session.add_all(entries)
            session.flush()
            return [entry.id for entry in entries]

    def prediction(self, entry_id: int) -> Prediction:
        """The prediction just as it was made, whatever the models would say now."""
        query = select(StoredPrediction.prediction_json).filter_by(entry_id=entry_id)
        with self.reading() as session:
            stored = session.scalar(query)
        if stored is None:
            raise InputError(f"The log has no prediction number {entry_id}.")
        return msgspec.json.decode(stored, type=Prediction)

    def recent(self, count: int, before: int | None = None) -> list[Listed]:
        """The newest predictions, or those next in age after entry `before`. Not wells."""
        stored = StoredPrediction
        query = (
            select(Entry.id, Entry.created_utc, Entry.reaction_smiles, Entry.conditions_text)
            .add_columns(stored.product_smiles, stored.confidence, stored.yield_percent)
            .join(stored)
            .where(Entry.deleted_utc.is_(None), Entry.plate_id.is_(None))
            .where(*([Entry.id < before] if before else []))
            .order_by(Entry.id.desc())
            .limit(count)
        )
        with self.reading() as session:
            rows = session.execute(query).all()
        return [Listed(row[0], row[1].replace(tzinfo=UTC), *row[2:]) for row in rows]

    def records(self, wanted: LogFilter | None = None) -> Iterator[Record]:
        """The entries that have a measurement, oldest first."""
        measured = Entry.measurements.any(Measurement.percent.is_not(None))
        return map(
            record_of,
            self.entries(measured, Entry.reaction_smiles != "", *criteria(wanted or LogFilter())),
        )

    def sources(self) -> Sources:
        """What `records` can be filtered by."""
        with self.reading() as session:
            return sources(session)

    def entries(self, *where: ColumnElement[bool]) -> Iterator[Entry]:
        """Entries with their predictions and measurements, oldest first, a few at a time."""
        query = (
            select(Entry)
            .where(Entry.deleted_utc.is_(None), *where)
            .options(*map(selectinload, (Entry.prediction, Entry.measurements, Entry.tags)))
            .order_by(Entry.id)
            .execution_options(yield_per=_ROWS_AT_ONCE)
        )
        with self.reading() as session:
            yield from session.scalars(query)

    @contextmanager
    def reading(self) -> Iterator[Session]:
        with explained(self.path), Session(self._engine) as session:
            yield session

    @contextmanager
    def writing(self) -> Iterator[Session]:
        """One transaction, which any exception rolls back."""
        with explained(self.path), Session(writing(self._engine)) as session, session.begin():
            yield session


def stored_prediction(prediction: Prediction) -> StoredPrediction:
    answer, estimate = prediction.answer, prediction.yield_estimate
    stored = StoredPrediction(
        product_model=prediction.product_model,
        yield_model=prediction.yield_model,
        prediction_json=msgspec.json.encode(prediction).decode(),
    )
    if answer:
        stored.product_smiles, stored.confidence = answer.smiles, answer.confidence
    if estimate:
        stored.yield_percent, stored.yield_kind = estimate.percent, estimate.kind
        stored.yield_low, stored.yield_high = estimate.low, estimate.high
    return stored


def entry_of(prediction: Prediction) -> Entry:
    return Entry(
        created_utc=now(),
        input_text=prediction.reaction.text,
        conditions_text=prediction.conditions,
        reaction_smiles=prediction.scheme(None).smiles,
        temperature_c=prediction.temperature_c,
        time_h=prediction.time_h,
        prediction=stored_prediction(prediction),
    )
