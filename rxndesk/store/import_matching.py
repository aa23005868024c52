"""Which entry of the log, if any, each record of an import stands for."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import msgspec
from sqlalchemy import select
from sqlalchemy.orm import Session

from rxndesk.chem.parser import parse_reaction
from rxndesk.chem.reaction import Component, Reaction
from rxndesk.records import Record
from rxndesk.store.archive import part_by_presence
from rxndesk.store.schema import Entry

_MOST_NAMESAKES = 20


@dataclass
class Matches:
    new: list[Record] = field(default_factory=list)
    updated: dict[int, Record] = field(default_factory=dict)
    """By the number of the entry that each replaces."""
    duplicate: list[Record] = field(default_factory=list)
    clashes: list[Record] = field(default_factory=list)
    """Those of the new whose id the log has for a reaction with nothing in common."""


def key_of(record: Record) -> str:
    """The experiment's id or, without one, its cells as typed.

    Such a row is still known when a name in it has been defined, or its scale corrected.
    """
    if record.experiment_id:
        return f"id:{record.experiment_id.casefold()}"
    results = [one.raw_text for one in record.measurements]
    return f"cells:{_hashed([record.reaction.text, record.conditions, results, *_about(record)])}"


def digest_of(record: Record) -> str:
    """What was run and found, however the file spelt it. Logs keep these: never change it."""
    reaction = record.reaction
    given = () if record.product_is_predicted else reaction.products
    return _hashed(
        [
            [_sorted(side) for side in (reaction.reactants, reaction.agents, given)],
            sorted(record.conditions.casefold().replace(",", " ").replace(".", " ").split()),
            [record.temperature_c, record.time_h],
            sorted(
                [one.kind, one.percent, str(one.low), str(one.high)] for one in record.measurements
            ),
            record.experiment_id.casefold(),
            *_about(record),
        ]
    )


def match(session: Session, records: Sequence[Record]) -> Matches:
    """An entry stands for one record at most, so that three repeats in a file stay three."""
    query = (
        select(Entry.id, Entry.import_key, Entry.import_digest, Entry.product_is_predicted)
        .where(Entry.import_key.is_not(None), Entry.deleted_utc.is_(None))
        .order_by(Entry.id.desc())
    )
    stored = session.execute(query).all()
    by_digest = defaultdict(list)
    for entry in stored:
        by_digest[entry.import_digest].append(entry)
    matches, changed = Matches(), []
    if any(record.archived for record in records):
        matches.new, matches.duplicate = part_by_presence(session, records)
    for record in (one for one in records if not one.archived):
        if not (same := by_digest.get(digest_of(record))):
            changed.append(record)
            continue
        entry = same.pop()
        if record.product_is_predicted and not entry.product_is_predicted:
            matches.updated[entry.id] = record
        else:
            matches.duplicate.append(record)
    free = {entry.id for same in by_digest.values() for entry in same}
    by_key = defaultdict(list)
    for entry in stored:
        if entry.id in free:
            by_key[entry.import_key].append(entry.id)
    for record in changed:
        _place(session, record, by_key[key_of(record)], matches)
    return matches


def _place(session: Session, record: Record, candidates: list[int], matches: Matches) -> None:
    """Two files may both number their experiments from 1, and neither corrects the other."""
    for place in reversed(range(len(candidates))[-_MOST_NAMESAKES:]):
        smiles = session.scalars(
            select(Entry.reaction_smiles).filter_by(id=candidates[place])
        ).one()
        if not record.experiment_id or _are_related(parse_reaction(smiles), record.reaction):
            matches.updated[candidates.pop(place)] = record
            return
    matches.new.append(record)
    if candidates:
        matches.clashes.append(record)


def _are_related(one: Reaction, other: Reaction) -> bool:
    return bool({*one.reactants, *one.products} & {*other.reactants, *other.products})


def _about(record: Record) -> list[object]:
    return [record.project, record.performed_on, record.notebook_page, record.notes.split()]


def _sorted(components: Iterable[Component]) -> list[str]:
    return sorted(component.smiles for component in components)


def _hashed(content: object) -> str:
    return hashlib.blake2b(msgspec.json.encode(content), digest_size=16).hexdigest()
