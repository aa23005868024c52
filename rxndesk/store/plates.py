"""Plates in the log: a design, and an entry for each of its wells."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC

import msgspec
from sqlalchemy import delete, func, select
from sqlalchemy.orm import Session, selectinload

from rxndesk.errors import InputError
from rxndesk.models.yields import YieldKind
from rxndesk.prediction.results import Prediction
from rxndesk.records import Failed, Measured
from rxndesk.store.database import now
from rxndesk.store.listing import ListedPlate
from rxndesk.store.log import entry_of
from rxndesk.store.records import measured_of
from rxndesk.store.schema import Entry, Measurement, Plate, StoredPrediction, Tag


@dataclass(frozen=True)
class StoredWell:
    prediction: Prediction | str
    """Or the reason why there is none."""
    result: Measured | Failed | None


class Plates:
    def __init__(self, session: Session) -> None:
        self._session = session

    def listed(self) -> list[ListedPlate]:
        """Newest first."""
        measured = select(Entry.plate_id, func.count(Entry.id.distinct())).join(Measurement)
        counts = {
            row[0]: row[1] for row in self._session.execute(measured.group_by(Entry.plate_id))
        }
        query = select(Plate.id, Plate.created_utc, Plate.name).order_by(Plate.id.desc())
        return [
            ListedPlate(number, created.replace(tzinfo=UTC), name, counts.get(number, 0))
            for number, created, name in self._session.execute(query)
        ]

    def design_json(self, number: int) -> str:
        plate = self._session.get(Plate, number) if 0 < number < 2**63 else None
        if plate is None:
            raise InputError(f"The log has no plate number {number}.")
        return plate.design_json

    def put_design(self, number: int | None, name: str, shape: tuple[int, int], text: str) -> int:
        plate = self._session.get_one(Plate, number) if number else Plate(created_utc=now())
        plate.name, (plate.rows, plate.columns), plate.design_json = name, shape, text
        self._session.add(plate)
        self._session.flush()
        return plate.id

    def has_results(self, number: int) -> bool:
        query = select(Measurement.id).join(Entry).filter_by(plate_id=number).limit(1)
        return self._session.scalar(query) is not None

    def clear_wells(self, number: int) -> None:
        """For a plate without results: the foreign keys refuse to drop a measured well."""
        entries = select(Entry.id).filter_by(plate_id=number)
        self._session.execute(
            delete(StoredPrediction).where(StoredPrediction.entry_id.in_(entries))
        )
        self._session.execute(delete(Entry).filter_by(plate_id=number))

    def put_wells(self, number: int, project: str, wells: Mapping[str, Prediction | str]) -> None:
        """A well that already has a prediction keeps it."""
        entries = self._entries(number)
        for key, prediction in wells.items():
            old = entries.get(key)
            if old and old.prediction:
                continue
            new = _unpredicted(prediction) if isinstance(prediction, str) else entry_of(prediction)
            if old:
                new.measurements = [Measurement.of(measured_of(one)) for one in old.measurements]
                new.tags = [Tag(name=tag.name) for tag in old.tags]
                for thing in (*old.measurements, old):
                    self._session.delete(thing)
                self._session.flush()
            new.plate_id, new.well, new.project = number, key, project
            self._session.add(new)

    def put_results(self, number: int, results: Mapping[str, Measured | Failed]) -> None:
        """Each replaces the well's earlier result of its kind. A failure replaces no number."""
        entries = self._entries(number)
        for key, result in results.items():
            same = [one for one in entries[key].measurements if one.kind == result.kind]
            if isinstance(result, Measured) or all(one.percent is None for one in same):
                for one in same:
                    self._session.delete(one)
                self._session.add(Measurement(entry_id=entries[key].id, **vars(result)))

    def wells(self, number: int) -> dict[str, StoredWell]:
        """With the results of the kind that was read last, since kinds are never mixed."""
        self._session.flush()
        self._session.expire_all()
        entries = self._entries(number)
        every = [one for entry in entries.values() for one in entry.measurements]
        kind = YieldKind(max(every, key=lambda one: one.id).kind) if every else None
        return {
            key: StoredWell(
                msgspec.json.decode(entry.prediction.prediction_json, type=Prediction)
                if entry.prediction
                else entry.notes or "",
                next((measured_of(one) for one in entry.measurements if one.kind == kind), None),
            )
            for key, entry in entries.items()
        }

    def _entries(self, number: int) -> dict[str, Entry]:
        loads = selectinload(Entry.prediction), selectinload(Entry.measurements)
        query = select(Entry).filter_by(plate_id=number).options(*loads)
        return {entry.well or "": entry for entry in self._session.scalars(query)}


def _unpredicted(reason: str) -> Entry:
    return Entry(
        created_utc=now(), input_text="", conditions_text="", reaction_smiles="", notes=reason
    )
