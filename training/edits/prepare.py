"""The edit model's training examples: mapped patent reactions, and mixtures that do nothing."""

import random
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
from rdkit import Chem

from rxndesk.chem.edits import Edit
from rxndesk.chem.stereo import Site
from rxndesk.errors import InputError
from rxndesk.models.graphs import Graph, graph_of, join_graphs, species_graph
from training.corpus import patent_rows
from training.edits.labels import Labelled, UnusableRow, label_reaction
from training.ragged import Record, save_records

MAX_ATOMS = 160
SHARD_ROWS = 10_000
INERT_SHARE = 0.07

SOURCE_WEIGHTS = {
    "uspto_mit_valid": 2.5,  # cleaned, modern, and with reagents
    "paroutes": 1.5,
    "lowe_grants": 0.8,  # mostly from before 2001, with many wrong maps
    "uspto_full": 0.7,  # no reagents
    "uspto_50k": 0.7,
}
"""How many times an epoch a row is shown. Other sources count once."""

_SOLVENTS = [
    Chem.CanonSmiles(smiles)
    for smiles in (
        *("CCCCC", "CCCCCC", "CCCCCCC", "C1CCCCC1", "c1ccccc1", "Cc1ccccc1", "ClCCl", "ClC(Cl)Cl"),
        *("C1CCOC1", "CCOCC", "C1COCCO1", "CC#N", "CCOC(C)=O", "CN(C)C=O", "CS(C)=O"),
        *("O", "CO", "CCO"),
    )
]
_UNRECORDED_REAGENT = "*"


def prepare(data: Path, folder: Path, workers: int) -> Counter[str]:
    """Write shards of examples to `folder`, and count what became of the rows."""
    folder.mkdir(parents=True, exist_ok=True)
    rows = [row for row in patent_rows(data, "train") if row["mapped"] == "1"]
    shards = [rows[start : start + SHARD_ROWS] for start in range(0, len(rows), SHARD_ROWS)]
    paths = [folder / f"{number:03}.safetensors" for number in range(len(shards))]
    with ProcessPoolExecutor(workers) as pool:
        return sum(pool.map(write_shard, shards, paths), Counter())


def write_shard(rows: Iterable[Mapping[str, str]], path: Path) -> Counter[str]:
    chance = random.Random(path.name)
    counts: Counter[str] = Counter()
    records = []
    for row in rows:
        try:
            labelled = label_reaction(row["reaction"])
        except (UnusableRow, InputError, Chem.MolSanitizeException) as error:
            counts[str(error) if isinstance(error, UnusableRow) else "invalid structure"] += 1
            continue
        partners = [graph_of(mol) for mol in labelled.partners]
        spectators = labelled.spectators
        if len(partners) == 1 and row["has_reagents"] == "0":
            # Without this mark, such rows would teach that a molecule reacts all by itself.
            spectators += (_UNRECORDED_REAGENT,)
        graphs = partners + [species_graph(smiles) for smiles in spectators]
        if sum(map(len, graphs)) > MAX_ATOMS:
            counts["too large"] += 1
            continue
        weight = SOURCE_WEIGHTS.get(row["source"], 1.0)
        records.append(example(graphs, labelled.edits, labelled.flips, weight))
        counts["used"] += 1
        if chance.random() < INERT_SHARE:
            records.append(example(_inert_mixture(labelled, partners, chance), [], {}, 1.0))
            counts["inert mixtures added"] += 1
    save_records(path, records)
    return counts


def example(
    graphs: Sequence[Graph], edits: Sequence[Edit], flips: Mapping[Site, bool], weight: float
) -> Record:
    graph = join_graphs(graphs)
    return {
        "atoms": graph.atoms,
        "bonds": graph.bonds.astype(np.int16),
        "owners": graph.owners,
        "edits": np.array(edits, np.int16).reshape(-1, 3),
        "flips": np.array([(*site, flip) for site, flip in flips.items()], np.int16).reshape(-1, 3),
        "weight": np.array([weight], np.float32),
    }


def _inert_mixture(labelled: Labelled, partners: list[Graph], chance: random.Random) -> list[Graph]:
    """Patents hold only successes, so mixtures that give nothing are made from them."""
    solvents = [species_graph(smiles) for smiles in chance.sample(_SOLVENTS, 3)]
    spectators = [species_graph(smiles) for smiles in labelled.spectators]
    draw = chance.random()
    if draw < 0.1:
        return solvents[: chance.randint(1, 3)]
    if draw < 0.2 and spectators:
        return chance.sample(spectators, min(len(spectators), chance.randint(1, 3)))
    if draw < 0.7 and len(partners) == 2 and min(map(len, partners)) >= 5:
        return [chance.choice(partners), *spectators]  # a partner is missing
    return [max(partners, key=len), *solvents[: chance.randint(0, 2)]]
