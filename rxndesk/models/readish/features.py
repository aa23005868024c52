"""A reaction as ReaDISH sees it: shingle tokens, their atoms, and how each pair is related."""

from collections import defaultdict
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from rdkit import Chem
from rdkit.Chem import rdFingerprintGenerator

from rxndesk.chem.reaction import molecule
from rxndesk.chem.shingles import MAX_RADIUS, molecule_shingles
from rxndesk.models.graphs import Graph, Integers, join_graphs, species_graph

MAX_COUNT = 10
WHOLE_MOLECULE = MAX_RADIUS + 1
"""The radius given to the token that pools a whole species. The paper has no such token; without
it, a group far from the reacting site could not affect the yield."""

# Pair relations are rounded to these steps, so that the kernels run on a small table of values.
DISTANCE_STEPS, DISTANCE_STEP_BONDS = 32, 0.5
DISSIMILARITY_STEPS = 17

_MORGAN = rdFingerprintGenerator.GetMorganGenerator(radius=2, fpSize=512)


@dataclass(frozen=True)
class Experiment:
    """Species in normal form, and the conditions that are known."""

    inputs: tuple[str, ...]
    products: tuple[str, ...]
    temperature_c: float | None = None
    time_h: float | None = None


@dataclass(frozen=True)
class Caps:
    """The most shingles taken. Small ones go first, and all molecules are cut alike."""

    per_molecule: int = 16
    per_reaction: int = 112


@dataclass(frozen=True)
class Features:
    graph: Graph
    tokens: Integers
    """[T, 3]: side (0 in, 1 out), radius and count."""
    members: Integers
    """[M, 2]: a token and one of its atoms."""
    shares: NDArray[np.float32]
    """[M]: that atom's weight in the token's mean (equation 4)."""
    pairs: Integers
    """[T·T]: distance step × DISSIMILARITY_STEPS + dissimilarity step (equation 6). The distance
    step is 0 for shingles of different molecules."""
    conditions: NDArray[np.float32]
    """[4]: whether the temperature is known, its scaled value, and the same for time."""


@dataclass(frozen=True)
class _Species:
    """A molecule's distinct shingles, smallest first. The last row is the whole molecule."""

    names: tuple[str, ...]
    tokens: Integers  # [K + 1, 2]: radius, count
    pooling: NDArray[np.float32]  # [K + 1, atoms]
    distances: Integers  # [K + 1, K + 1], in steps from 1


@dataclass(frozen=True)
class _Part:
    """What one molecule adds to the features. The wells of a plate share most of theirs."""

    tokens: Integers
    members: Integers
    shares: NDArray[np.float32]
    distances: Integers
    fingerprints: NDArray[np.uint8]


def featurise(experiment: Experiment, caps: Caps) -> Features:
    names = experiment.inputs + experiment.products
    sides = [0] * len(experiment.inputs) + [1] * len(experiment.products)
    parts = list(map(_part, names, sides, _choose(experiment, caps)))
    graphs = [species_graph(smiles) for smiles in names]
    pairs = _dissimilarities(np.concatenate([part.fingerprints for part in parts]))
    members = []
    token = atom = 0
    for part, graph in zip(parts, graphs, strict=True):
        end = token + len(part.tokens)
        pairs[token:end, token:end] += part.distances * DISSIMILARITY_STEPS
        members.append(part.members + np.array([token, atom], np.int16))
        token, atom = end, atom + len(graph)
    return Features(
        join_graphs(graphs),
        np.concatenate([part.tokens for part in parts]),
        np.concatenate(members),
        np.concatenate([part.shares for part in parts]),
        pairs.ravel(),
        scaled_conditions(experiment),
    )


def _choose(experiment: Experiment, caps: Caps) -> list[tuple[int, ...]]:
    """For each molecule, the rows of its shingles in the symmetric difference (equation 3)."""
    changed = [_lacking(smiles, experiment.products) for smiles in experiment.inputs]
    changed += [_lacking(smiles, experiment.inputs) for smiles in experiment.products]
    cap = caps.per_molecule
    while sum(min(len(rows), cap) for rows in changed) > caps.per_reaction:
        cap -= 1
    return [rows[:cap] for rows in changed]


@lru_cache(maxsize=4096)
def _lacking(smiles: str, others: tuple[str, ...]) -> tuple[int, ...]:
    present = set().union(*(_species(other).names for other in others))
    return tuple(row for row, name in enumerate(_species(smiles).names) if name not in present)


@lru_cache(maxsize=1024)
def _part(smiles: str, side: int, shingles: tuple[int, ...]) -> _Part:
    found = _species(smiles)
    rows = [*shingles, len(found.names)]
    pooling = found.pooling[rows]
    return _Part(
        np.insert(found.tokens[rows], 0, side, axis=1),
        np.argwhere(pooling).astype(np.int16),
        pooling[pooling > 0],
        found.distances[np.ix_(rows, rows)],
        np.array([*(_fingerprint(found.names[row]) for row in shingles), _fingerprint(smiles)]),
    )


@lru_cache(maxsize=2048)
def _species(smiles: str) -> _Species:
    occurrences = defaultdict(list)
    for shingle in molecule_shingles(smiles):
        occurrences[shingle.smiles].append(shingle)
    groups = sorted(occurrences.values(), key=lambda group: (group[0].radius, group[0].smiles))
    mol = molecule(smiles)
    pooling = np.zeros((len(groups) + 1, mol.GetNumAtoms()), np.float32)
    for row, group in enumerate(groups):
        pooling[row] = np.bincount([a for s in group for a in s.atoms], minlength=pooling.shape[1])
    pooling[-1] = 1
    pooling /= pooling.sum(1, keepdims=True)
    # The mean number of bonds between two shingles' atoms stands in for the paper's distance in
    # a conformer. The offset keeps a value that falls on a step from rounding either way.
    bonds = pooling @ Chem.GetDistanceMatrix(mol) @ pooling.T
    steps = np.minimum(bonds / DISTANCE_STEP_BONDS + 1.001, DISTANCE_STEPS - 1).astype(np.int16)
    tokens = [(group[0].radius, min(len(group), MAX_COUNT)) for group in groups]
    return _Species(
        tuple(group[0].smiles for group in groups),
        np.array([*tokens, (WHOLE_MOLECULE, 1)], np.int16),
        pooling,
        steps,
    )


@lru_cache(maxsize=50_000)
def _fingerprint(smiles: str) -> NDArray[np.uint8]:
    """Packed Morgan bits of a fragment, which is not sanitised: half a ring never would be."""
    fragment = Chem.MolFromSmiles(smiles, sanitize=False)
    fragment.UpdatePropertyCache(strict=False)
    Chem.FastFindRings(fragment)
    return np.packbits(_MORGAN.GetFingerprintAsNumPy(fragment))


def _dissimilarities(fingerprints: NDArray[np.uint8]) -> Integers:
    # A matrix product would wake numpy's threads, which then spin against torch's.
    words = np.ascontiguousarray(fingerprints.view(np.uint64).T)
    shared = (
        np.bitwise_count(words[:, :, None] & words[:, None]).sum(0, np.uint16).astype(np.float32)
    )
    sizes = shared.diagonal()
    tanimoto = shared / (sizes[:, None] + sizes - shared)
    steps: Integers = np.rint((1 - tanimoto) * (DISSIMILARITY_STEPS - 1)).astype(np.int16)
    return steps


def scaled_conditions(experiment: Experiment) -> NDArray[np.float32]:
    values = np.zeros(4, np.float32)
    if experiment.temperature_c is not None:
        values[:2] = 1, np.clip((experiment.temperature_c - 70) / 50, -2, 2)
    if experiment.time_h is not None:
        values[2:] = 1, np.log(np.clip(experiment.time_h, 0.2, 100) / 12) / 2
    return values
