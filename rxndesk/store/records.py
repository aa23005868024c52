"""Entries as the records that models learn from."""

from collections.abc import Sequence
from dataclasses import replace

from sqlalchemy import ColumnElement, func, or_, select
from sqlalchemy.orm import Session

from rxndesk.chem.parser import parse_reaction
from rxndesk.chem.reaction import Component
from rxndesk.models.yields import YIELDS, YieldKind
from rxndesk.records import Failed, Measured, Record, latest_result
from rxndesk.store.listing import LogFilter, Sources
from rxndesk.store.schema import Entry, Import, Measurement, Plate, Revision


def measured_of(one: Measurement) -> Measured | Failed:
    if one.percent is None:
        return Failed(YieldKind(one.kind), one.raw_text)
    return Measured(YieldKind(one.kind), one.raw_text, one.percent, one.low, one.high, one.assumed)


def numbers_of(entry: Entry) -> tuple[Measured, ...]:
    """Its measurements, without those that failed."""
    return tuple(one for one in map(measured_of, entry.measurements) if isinstance(one, Measured))


def main_result(entry: Entry, kinds: Sequence[YieldKind] = YIELDS) -> Measured | None:
    return latest_result(numbers_of(entry), kinds)


def record_of(entry: Entry) -> Record:
    """Where no product was given, the one that was predicted at the time stands in."""
    reaction, predicted = parse_reaction(entry.reaction_smiles), entry.product_is_predicted
    if not reaction.products and entry.prediction and entry.prediction.product_smiles:
        reaction = replace(reaction, products=(Component(entry.prediction.product_smiles),))
        predicted = True
    return Record(
        reaction,
        entry.conditions_text,
        entry.temperature_c,
        entry.time_h,
        numbers_of(entry),
        predicted,
        entry.experiment_id or "",
        entry.project or "",
        entry.performed_on,
        entry.notebook_page or "",
        entry.notes or "",
        entry_id=entry.id,
    )


def criteria(wanted: LogFilter) -> list[ColumnElement[bool]]:
    day = func.coalesce(Entry.performed_on, func.date(Entry.created_utc))
    found: list[ColumnElement[bool]] = []
    if wanted.projects:
        found.append(Entry.project.in_(wanted.projects))
    if wanted.import_id:
        updated = select(Revision.entry_id).filter_by(import_id=wanted.import_id)
        found.append(or_(Entry.import_id == wanted.import_id, Entry.id.in_(updated)))
    if wanted.plate_id:
        found.append(Entry.plate_id == wanted.plate_id)
    if wanted.since:
        found.append(day >= wanted.since)
    if wanted.until:
        found.append(day <= wanted.until)
    return found


def sources(session: Session) -> Sources:
    projects = select(Entry.project).where(Entry.deleted_utc.is_(None)).distinct()
    imports = select(Import.id, Import.file_name).where(Import.undone_utc.is_(None))
    return Sources(
        tuple(sorted(filter(None, session.scalars(projects)), key=str.casefold)),
        tuple((number, name) for number, name in session.execute(imports)),
        tuple((number, name) for number, name in session.execute(select(Plate.id, Plate.name))),
    )
