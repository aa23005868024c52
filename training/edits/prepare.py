"""The edit model's training examples: mapped patent reactions, and mixtures that do nothing."""

import random
from collections import Counter
from collections.abc import Iterable, Mapping
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from rdkit import Chem

from rxndesk.chem.edits import TWICE, Edit
from rxndesk.errors import InputError
from rxndesk.models.graphs import Graph, graph_of, species_graph
from training.corpus import patent_rows
from training.edits.examples import MAX_ATOMS, UNRECORDED_REAGENT, example
from training.edits.labels import Labelled, UnusableRow, label_reaction
from training.edits.mending import mend
from training.edits.withheld import is_withheld
from training.ragged import Record, save_records

SHARD_ROWS = 10_000
INERT_SHARE = 0.07
TWICE_WEIGHT = 2.0
"""Atom mappers mostly fail where a reactant is used twice, so the few such rows count double."""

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


def prepare(data: Path, run: Path, workers: int) -> Counter[str]:
    """Write shards of examples to RUN/examples, and count what became of the rows."""
    (run / "labelled").mkdir(parents=True, exist_ok=True)
    rows = [row for row in patent_rows(data, "train") if row["mapped"] == "1"]
    shards = [rows[start : start + SHARD_ROWS] for start in range(0, len(rows), SHARD_ROWS)]
    paths = [run / "labelled" / f"{number:03}.safetensors" for number in range(len(shards))]
    with ProcessPoolExecutor(workers) as pool:
        counts: Counter[str] = sum(pool.map(write_shard, shards, paths), Counter())
    mend(paths, run / "examples")
    return counts


def write_shard(rows: Iterable[Mapping[str, str]], path: Path) -> Counter[str]:
    chance = random.Random(path.name)
    counts: Counter[str] = Counter()
    records = []
    for row in rows:
        try:
            labelled = label_reaction(row["reaction"])
            records += _examples(labelled, row)
        except (UnusableRow, InputError, Chem.MolSanitizeException) as error:
            counts[str(error) if isinstance(error, UnusableRow) else "invalid structure"] += 1
            continue
        counts["used"] += 1
        if chance.random() < INERT_SHARE:
            records.append(example(_inert_mixture(labelled, chance), [], {}, 1.0))
            counts["inert mixtures added"] += 1
    save_records(path, records)
    return counts


def _examples(labelled: Labelled, row: Mapping[str, str]) -> list[Record]:
    if is_withheld(labelled.partners, labelled.product):
        raise UnusableRow("withheld")
    partners = [graph_of(mol) for mol in labelled.partners]
    spectators = [species_graph(smiles) for smiles in labelled.spectators]
    if len(partners) == 1 and row["has_reagents"] == "0":
        spectators.append(species_graph(UNRECORDED_REAGENT))
    if sum(map(len, partners + spectators)) > MAX_ATOMS:
        raise UnusableRow("too large")
    weight = SOURCE_WEIGHTS.get(row["source"], 1.0)
    request = _request_for_a_copy(labelled, partners)
    if request is None:
        return [example(partners + spectators, labelled.edits, labelled.flips, weight)]
    once, edit = request
    return [
        example(once + spectators, [edit], {}, TWICE_WEIGHT * weight),
        example(partners + spectators, labelled.edits, labelled.flips, TWICE_WEIGHT * weight),
    ]


def _request_for_a_copy(
    labelled: Labelled, partners: list[Graph]
) -> tuple[list[Graph], Edit] | None:
    """If a partner is there twice: the partners with it once and last, and the edit that asks."""
    names = [Chem.MolToSmiles(mol) for mol in labelled.partners]
    twin = next((place for place, name in enumerate(names) if names.count(name) > 1), None)
    if twin is None:
        return None
    others = [graph for graph, name in zip(partners, names, strict=True) if name != names[twin]]
    start = sum(map(len, partners[:twin]))
    edited = (atom - start for edit in labelled.edits for atom in edit[:2])
    site = sum(map(len, others)) + next(a for a in edited if 0 <= a < len(partners[twin]))
    return [*others, partners[twin]], Edit(site, site, TWICE)


def _inert_mixture(labelled: Labelled, chance: random.Random) -> list[Graph]:
    """Patents hold only successes, so mixtures that give nothing are made from them."""
    partners = [graph_of(mol) for mol in labelled.partners]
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
