"""Several reactions as tensors. A molecule that they share is there only once.

Shapes: B reactions of at most T tokens; A atoms, packed by whole molecules into R rows of N.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from rxndesk.models.graphs import Graph, Integers
from rxndesk.models.layers import PackedGraphs
from rxndesk.models.readish.features import Features
from rxndesk.models.tensors import integers


class Molecules(NamedTuple):
    graphs: PackedGraphs
    places: Tensor  # [A], indexes into R·N
    owners: Tensor  # [R, N]: each atom's molecule, or −1 for padding
    coordinates: Tensor  # [R, N, 3]


class Reactions(NamedTuple):
    molecules: Molecules
    tokens: Tensor  # [B, T, 4], as in Features; −1 for padding
    centres: Tensor  # [B, T, 3]
    fingerprints: Tensor  # [B, T, bytes]
    amounts: Tensor  # [B, T]
    members: Tensor  # [2, pairs]: indexes into B·T, and into A
    shares: Tensor  # [pairs]
    conditions: Tensor  # [B, 4]

    @classmethod
    def of(cls, reactions: Sequence[Features]) -> "Reactions":
        joined = Features(*map(np.concatenate, zip(*reactions, strict=True)))
        lengths = [(len(r.atoms), len(r.bonds), len(r.tokens), len(r.members)) for r in reactions]
        atom_counts, bond_counts, token_counts, member_counts = np.array(lengths).T
        first_atoms = _starts(atom_counts)
        present = np.arange(token_counts.max()) < token_counts[:, None]
        bonds = joined.bonds.astype(np.int64)
        bonds[:, :2] += np.repeat(first_atoms, bond_counts)[:, None]
        molecules, renumbered = _distinct(joined, bonds)
        rows = np.repeat(np.arange(len(reactions)), member_counts)
        members = [
            joined.members[:, 0] + rows * present.shape[1],
            renumbered[joined.members[:, 1] + first_atoms[rows]],
        ]
        return cls(
            molecules,
            _padded(joined.tokens, present, -1),
            _padded(joined.centres, present),
            _padded(joined.fingerprints, present),
            _padded(joined.amounts, present),
            integers(members),
            torch.from_numpy(joined.shares),
            torch.from_numpy(joined.conditions).view(len(reactions), -1),
        )


def _distinct(joined: Features, bonds: Integers) -> tuple[Molecules, Integers]:
    """The first of each molecule, and for every atom the number of the one that stands for it."""
    _, firsts, groups = np.unique(joined.keys, return_index=True, return_inverse=True)
    sizes = joined.sizes.astype(np.int64)
    is_first = firsts[groups] == np.arange(len(sizes))
    kept = np.repeat(is_first, sizes)
    starts = _starts(sizes)
    twins = np.arange(len(kept)) + np.repeat(starts[firsts[groups]] - starts, sizes)
    renumbered = (np.cumsum(kept) - 1)[twins]
    bonds = bonds[kept[bonds[:, 0]]]
    bonds[:, :2] = renumbered[bonds[:, :2]]
    sizes = sizes[is_first]
    owners = np.repeat(np.arange(len(sizes)), sizes)
    places = np.arange(len(owners)) + (_packed(sizes) - _starts(sizes))[owners]
    grid = np.full((places.max() // sizes.max() + 1, sizes.max()), -1)
    coordinates = np.zeros((grid.size, 3), np.float32)
    grid.flat[places], coordinates[places] = owners, joined.coordinates[kept]
    molecules = Molecules(
        PackedGraphs.of(Graph(joined.atoms[kept], bonds, owners)),
        integers(places),
        integers(grid),
        torch.from_numpy(coordinates).view(*grid.shape, 3),
    )
    return molecules, renumbered


def _packed(sizes: Integers) -> Integers:
    """Where each molecule starts. A row takes the largest that is left, and then the smallest."""
    order, lengths, width = sizes.argsort().tolist(), sizes.tolist(), int(sizes.max())
    starts, small, row = [0] * len(order), 0, 0
    while small < len(order):
        used = 0
        while small < len(order) and used + lengths[order[-1]] <= width:
            starts[molecule := order.pop()] = row + used
            used += lengths[molecule]
        while small < len(order) and used + lengths[molecule := order[small]] <= width:
            starts[molecule] = row + used
            used, small = used + lengths[molecule], small + 1
        row += width
    return np.array(starts)


def _starts(lengths: Integers) -> Integers:
    return np.cumsum(lengths) - lengths


def _padded(values: NDArray[Any], present: NDArray[np.bool], filler: int = 0) -> Tensor:
    grid = np.full((*present.shape, *values.shape[1:]), filler, values.dtype)
    grid[present] = values
    return torch.from_numpy(grid)
