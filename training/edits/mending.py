"""Making the patents' examples more like today's bench, by looking across all of them.

Rows whose source left the reagents out borrow those of a reaction of the same type. Some reagents
give way to modern equivalents. Rare types are shown more often, and common ones less.
"""

import random
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from rxndesk.chem.edits import NO_BOND
from rxndesk.chem.reagents import ReagentBook
from rxndesk.models.graphs import Graph, species_graph
from training.edits.examples import MAX_ATOMS, UNRECORDED_REAGENT, graph_arrays, molecules
from training.edits.modern import families, identity, modernise
from training.ragged import Record, Records, save_records

_BORROWING_SHARE = 0.5
"""Of the rows with several partners. Users often give those without reagents, too."""
_AROMATICITY = 4


def mend(shards: Sequence[Path], folder: Path) -> None:
    """Write each shard's mended examples to a file of the same name in `folder`."""
    folder.mkdir(parents=True, exist_ok=True)
    mender = _Mender(Records(shards))
    rows = iter(mender.mended())
    for shard in shards:
        save_records(folder / shard.name, [next(rows) for _ in range(len(Records([shard])))])


class _Mender:
    def __init__(self, examples: Records) -> None:
        self._examples = examples
        self._types = [reaction_type(examples[row]) for row in range(len(examples))]
        self._counts = Counter(self._types)
        self._donors = defaultdict(list)
        for row, kind in enumerate(self._types):
            if not _lacks_reagents(examples[row]):
                self._donors[kind].append(row)

    def mended(self) -> Iterator[Record]:
        chance = random.Random(0)
        choices = families(ReagentBook((), Path()))
        for row, kind in enumerate(self._types):
            record = self._examples[row]
            partners, spectators = _split(record)
            if _lacks_reagents(record) and (donors := self._donors.get(kind)):  # noqa: SIM102
                if len(partners) == 1 or chance.random() < _BORROWING_SHARE:
                    spectators = _split(self._examples[chance.choice(donors)])[1]
            distinct = {identity(g): g for g in modernise(spectators, choices, chance)}
            for partner in partners:
                distinct.pop(identity(partner), None)
            graphs = [*partners, *distinct.values()]
            arrays = graph_arrays(graphs) if sum(map(len, graphs)) <= MAX_ATOMS else {}
            emphasis = _emphasis(self._counts[kind]) if partners else 1.0
            yield {**record, **arrays, "weight": record["weight"] * np.float32(emphasis)}


def reaction_type(record: Record) -> int:
    """A hash of the edits, by element and aromaticity, and of the atoms that are lost."""
    edits = record["edits"].tolist()
    if not edits:
        return 0
    size = _partner_atoms(record)
    elements, aromatic = record["atoms"][:size, [0, _AROMATICITY]].T.tolist()
    neighbours: dict[int, set[int]] = defaultdict(set)
    for first, second, label in record["bonds"].tolist() + edits:
        for atom, other in ((first, second), (second, first)):
            (neighbours[atom].discard if label == NO_BOND else neighbours[atom].add)(other)
    product, edge = set(), {edits[0][0]}
    while edge:
        product |= edge
        edge = set().union(*(neighbours[atom] for atom in edge)) - product
    lost = sorted(elements[atom] for atom in range(size) if atom not in product)
    changes = sorted(
        (*sorted((elements[atom], aromatic[atom]) for atom in edit[:2]), edit[2]) for edit in edits
    )
    return hash((*changes, *lost))


def _emphasis(count: int) -> float:
    """A type seen only once or twice is mostly a wrong atom map."""
    if count < 10:
        return 0.6 if count < 3 else 1.0
    return float(np.clip((800 / count) ** 0.2, 0.7, 1.7))


def _partner_atoms(record: Record) -> int:
    owners, edits = record["owners"], record["edits"]
    return int(owners.searchsorted(owners[edits[:, :2].max()], "right")) if len(edits) else 0


def _split(record: Record) -> tuple[list[Graph], list[Graph]]:
    graphs, size = molecules(record), _partner_atoms(record)
    partners = record["owners"][size - 1] + 1 if size else 0
    return graphs[:partners], graphs[partners:]


def _lacks_reagents(record: Record) -> bool:
    others = record["atoms"][_partner_atoms(record) :]
    return not len(others) or np.array_equal(others, species_graph(UNRECORDED_REAGENT).atoms)
