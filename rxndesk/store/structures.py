"""The entries' fingerprints: made a little at a time, and held in memory for searching."""

import time
from itertools import takewhile

import numpy as np
from sqlalchemy import Select, exists, func, select
from sqlalchemy.dialects.sqlite import insert

from rxndesk.chem.fingerprints import WORDS, Words, fingerprint
from rxndesk.chem.notation import split_reaction
from rxndesk.progress import Progress, Step
from rxndesk.store.log import Log
from rxndesk.store.schema import Entry, StoredPrediction, Structure

_MOST_AT_ONCE = 500


def sides(reaction_smiles: str, predicted: str | None) -> tuple[list[str], list[str]]:
    """An entry's inputs, and its drawn or else its predicted product, as plain SMILES."""
    if not reaction_smiles:
        return [], []
    notation = split_reaction(reaction_smiles)
    products = notation.products or (predicted or "").split()[:1]
    return [*notation.reactants, *notation.agents], list(products)


def structures_query() -> Select[int, str, str | None]:
    columns = Entry.id, Entry.reaction_smiles, StoredPrediction.product_smiles
    return select(*columns).outerjoin(StoredPrediction)


def unindexed(log: Log) -> int:
    with log.reading() as session:
        entries, indexed = (session.scalar(select(func.count(t.id))) for t in (Entry, Structure))
    return (entries or 0) - (indexed or 0)


def index_some(log: Log, seconds: float) -> int:
    """Work for about this long, newest first, and tell how many entries are left."""
    if not (left := unindexed(log)):
        return 0
    lacking = ~exists().where(Structure.entry_id == Entry.id)
    query = structures_query().where(lacking).order_by(Entry.id.desc()).limit(_MOST_AT_ONCE)
    with log.writing() as session:
        rows, end = session.execute(query).all(), time.monotonic() + seconds
        made = [
            {"entry_id": number, "bits": fingerprint(*sides(smiles, predicted)).tobytes()}
            for number, smiles, predicted in takewhile(lambda _: time.monotonic() < end, rows)
        ]
        if made:
            session.connection().execute(insert(Structure), made)
    return left - len(made)


def index_all(log: Log, progress: Progress) -> None:
    total = unindexed(log)
    while left := index_some(log, 1.0):
        progress(Step("Reading structures", max(total - left, 0), total))


class Fingerprints:
    """A copy of the table that reads only what is new."""

    def __init__(self) -> None:
        self.entries = np.zeros(0, np.int64)
        self.words: Words = np.zeros((0, WORDS), np.uint64)
        self._last = 0

    def refresh(self, log: Log, most: int | None = None) -> int:
        """Read up to `most` more rows, and tell how many there were."""
        table = Structure.__table__.c
        with log.reading() as session:
            count = session.scalar(select(func.count()).where(table.id <= self._last))
            last = session.scalar(select(table.bits).where(table.id == self._last))
            if count != len(self.entries) or (last or b"") != self.words[-1:].tobytes():
                self.entries, self.words, self._last = self.entries[:0], self.words[:0], 0
            query = select(table.id, table.entry_id, table.bits).where(table.id > self._last)
            rows = session.connection().execute(query.order_by(table.id).limit(most)).all()
        if rows:
            numbers, entries, bits = zip(*rows, strict=True)
            words = np.frombuffer(b"".join(bits), np.uint64).reshape(-1, WORDS)
            self.entries = np.concatenate([self.entries, entries])
            self.words, self._last = np.concatenate([self.words, words]), numbers[-1]
        return len(rows)
