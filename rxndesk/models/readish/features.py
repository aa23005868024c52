"""A reaction as ReaDISH sees it: shingle tokens, and the atoms and shapes of their molecules."""

import hashlib
from collections import defaultdict
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray
from rdkit import Chem
from rdkit.Chem import rdFingerprintGenerator

from rxndesk.chem import conformers
from rxndesk.chem.shingles import MAX_RADIUS, Shingle, molecule_shingles
from rxndesk.models.experiment import Experiment
from rxndesk.models.graphs import Integers, join_graphs, species_graph

MAX_COUNT = 10
WHOLE_MOLECULE = 5
"""The radius given to the token that pools a whole species. The paper has no such token; without
it, a group far from the reacting site could not affect the yield."""
FINGERPRINT_BITS = 256

_MORGAN = rdFingerprintGenerator.GetMorganGenerator(radius=2, fpSize=FINGERPRINT_BITS)

Floats = NDArray[np.float32]


@dataclass(frozen=True)
class Shingling:
    """Which shingles become tokens. Under the caps, small ones go first, and all molecules are
    cut alike.
    """

    strategy: Literal["difference", "union", "reactants"] = "difference"
    radius: int = MAX_RADIUS
    per_molecule: int = 16
    per_reaction: int = 112
    merges: bool = True
    """Whether a shingle's occurrences in a molecule are one token with a count, or up to ten."""


class Features(NamedTuple):
    """M molecules, A atoms and T tokens. Atoms and tokens are in the order of their molecules."""

    keys: NDArray[np.int64]  # [M], equal for equal shapes of a species
    sizes: Integers  # [M]
    atoms: Integers  # [A, features]
    bonds: Integers  # [bonds, 3]
    coordinates: Floats  # [A, 3]
    tokens: Integers  # [T, 4]: side (0 in, 1 out), radius, count and molecule
    centres: Floats  # [T, 3]
    fingerprints: NDArray[np.uint8]  # [T, bytes]
    amounts: Floats  # [T]: the logarithm of the molecule's equivalents, or 0
    members: Integers  # [pairs, 2]: a token and one of its atoms
    shares: Floats  # [pairs]: that atom's weight in the token's mean (equation 4)
    conditions: Floats  # [4]


class _Part(NamedTuple):
    """What one molecule adds to the features. The wells of a plate share most of theirs."""

    key: int
    coordinates: Floats
    tokens: Integers
    centres: Floats
    fingerprints: NDArray[np.uint8]
    members: Integers
    shares: Floats


def featurise(experiment: Experiment, shingling: Shingling, flat: bool = False) -> Features:
    """With `flat`, molecules are drawn and not embedded, which training also shows."""
    chosen = chosen_shingles(experiment, shingling)
    parts = [_part(name, rows, shingling, flat) for name, _, rows in chosen]
    graph = join_graphs([species_graph(name) for name, _, _ in chosen])
    sizes, counts = [len(p.coordinates) for p in parts], [len(p.tokens) for p in parts]
    owners = np.repeat(np.arange(len(parts)), counts)
    sides = np.array([side for _, side, _ in chosen])[owners]
    starts = np.cumsum([(0, 0), *zip(counts[:-1], sizes[:-1], strict=True)], 0)
    given = dict(experiment.equivalents)
    amounts = np.log10([given.get(name, 1.0) for name, _, _ in chosen], dtype=np.float32)
    return Features(
        np.array([part.key for part in parts]),
        np.array(sizes, np.int16),
        graph.atoms.astype(np.int8),
        graph.bonds.astype(np.int16),
        np.concatenate([part.coordinates for part in parts]),
        np.column_stack([sides, np.concatenate([p.tokens for p in parts]), owners]).astype(
            np.int16
        ),
        np.concatenate([part.centres for part in parts]),
        np.concatenate([part.fingerprints for part in parts]),
        amounts.clip(-3, 1.5)[owners] / 2,
        np.concatenate([p.members + s for p, s in zip(parts, starts, strict=True)]).astype(
            np.int16
        ),
        np.concatenate([part.shares for part in parts]),
        experiment.conditions,
    )


def chosen_shingles(
    experiment: Experiment, shingling: Shingling
) -> list[tuple[str, int, tuple[int, ...]]]:
    """Each molecule with its side and its rows of `shingle_groups` (equation 3)."""
    sides = (experiment.inputs, () if shingling.strategy == "reactants" else experiment.products)
    found = [
        (name, side, _lacking(name, others, shingling.radius, shingling.merges))
        for side, names in enumerate(sides)
        for others in [sides[1 - side] if shingling.strategy == "difference" else ()]
        for name in names
    ]
    cap = shingling.per_molecule
    while sum(min(len(rows), cap) for _, _, rows in found) > shingling.per_reaction:
        cap -= 1
    return [(name, side, rows[:cap]) for name, side, rows in found]


@lru_cache(maxsize=2048)
def shingle_groups(smiles: str, radius: int, merges: bool) -> list[list[Shingle]]:
    """The occurrences that each of a molecule's tokens would stand for, smallest first."""
    occurrences = defaultdict(list)
    for shingle in molecule_shingles(smiles, radius):
        occurrences[shingle.smiles].append(shingle)
    groups = sorted(occurrences.values(), key=lambda group: (group[0].radius, group[0].smiles))
    return groups if merges else [[one] for group in groups for one in group[:MAX_COUNT]]


@lru_cache(maxsize=4096)
def _lacking(smiles: str, others: tuple[str, ...], radius: int, merges: bool) -> tuple[int, ...]:
    present = {one.smiles for other in others for one in molecule_shingles(other, radius)}
    groups = enumerate(shingle_groups(smiles, radius, merges))
    return tuple(row for row, group in groups if group[0].smiles not in present)


@lru_cache(maxsize=4096)
def _part(smiles: str, rows: tuple[int, ...], shingling: Shingling, flat: bool) -> _Part:
    coordinates = (conformers.flat if flat else conformers.conformer)(smiles)
    everything = shingle_groups(smiles, shingling.radius, shingling.merges)
    groups = [everything[row] for row in rows]
    pooling = np.ones((len(groups) + 1, len(coordinates)), np.float32)
    for row, group in enumerate(groups):
        pooling[row] = np.bincount([a for s in group for a in s.atoms], minlength=len(coordinates))
    pooling /= pooling.sum(1, keepdims=True)
    digest = hashlib.blake2s(f"{flat} {smiles}".encode(), digest_size=8).digest()
    return _Part(
        int.from_bytes(digest, signed=True),
        coordinates,
        np.array([*((g[0].radius, min(len(g), MAX_COUNT)) for g in groups), (WHOLE_MOLECULE, 1)]),
        pooling @ coordinates,
        np.array([*(_fingerprint(group[0].smiles) for group in groups), _fingerprint(smiles)]),
        np.argwhere(pooling),
        pooling[pooling > 0],
    )


@lru_cache(maxsize=50_000)
def _fingerprint(smiles: str) -> NDArray[np.uint8]:
    """Packed Morgan bits of a fragment, which is not sanitised: half a ring never would be."""
    fragment = Chem.MolFromSmiles(smiles, sanitize=False)
    fragment.UpdatePropertyCache(strict=False)
    Chem.FastFindRings(fragment)
    return np.packbits(_MORGAN.GetFingerprintAsNumPy(fragment))
