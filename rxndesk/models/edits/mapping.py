"""Atom mapping by least change, for a product that the edit model did not propose.

A beam search gives each atom of the product an atom of the mixture, walking along the product's
bonds. It pays for each bond that would have to be made or changed, and for unlike surroundings.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from rdkit import Chem

from rxndesk.chem.edit_reading import UnusableRow, edits_between
from rxndesk.chem.edits import FIRST_STATE, NO_BOND, Edit
from rxndesk.chem.reaction import mixture_of, molecule
from rxndesk.models.graphs import Graph, element_counts, join_graphs, species_graph

_PLAIN_EFFORT = 4
"""Beyond this, it is worth asking whether a species was used twice."""
_NARROW, _CANDIDATES = 40, 12
_CARBON = 6
_ELEMENT, _HYDROGENS = 0, 2  # columns of Graph.atoms

_NEW_BOND, _CHANGED_BOND = 2.0, 0.7
_LOST_NEIGHBOUR, _LOST_CARBON, _GAINED_NEIGHBOUR = 0.5, 1.0, 0.2
_TIE_BREAK = 0.1

Costs = NDArray[np.float64]


@dataclass(frozen=True)
class Mapped:
    partners: tuple[str, ...]
    """The species that give atoms, with a repeat if one is used twice. The rest numbers these."""
    origin: tuple[int, ...]
    edits: tuple[Edit, ...]
    effort: int


def least_change(species: Sequence[str], product: str) -> Mapped | None:
    """The simplest way to make the product from these, if it takes few enough edits."""
    found = list(_simplest(species, product))
    if not found or found[0].effort > _PLAIN_EFFORT:
        twins = found[0].partners if found else [s for s in species if len(species_graph(s)) > 1]
        found += [one for twin in twins for one in _simplest([*species, twin], product)]
    return min(found, key=lambda one: one.effort, default=None)


def could_supply(species: Sequence[str], product: str) -> bool:
    """Whether these have all of the product's atoms, with one of them used twice if need be."""
    lacking = element_counts([product]) - element_counts(species)
    return any(not lacking - element_counts([smiles]) for smiles in species)


def likely_edits(
    species: Sequence[str], product: str, width: int
) -> list[tuple[int, list[int], list[Edit]]]:
    """A few ways to make the product, simplest first: the effort, the atom map and the edits."""
    mixture, found = mixture_of(species), []
    for origin in _likely_origins(species, product, width):
        try:
            edits = edits_between(mixture, molecule(product), origin)
        except UnusableRow:
            continue
        broken = (edit[:2] for edit in edits if edit.label == NO_BOND)
        ends = ({mixture.GetAtomWithIdx(i).GetAtomicNum() for i in pair} for pair in broken)
        # Breaking a carbon chain counts double.
        found.append((len(edits) + sum(pair == {_CARBON} for pair in ends), origin, edits))
        if found[0][0] <= 2 and width <= _NARROW:
            break
    return sorted(found, key=lambda one: one[0])


def _simplest(species: Sequence[str], product: str) -> Iterator[Mapped]:
    for effort, origin, edits in likely_edits(species, product, _NARROW)[:1]:
        owners = join_graphs(list(map(species_graph, species))).owners
        used = np.unique(owners[origin])
        renumbered = (np.cumsum(np.isin(owners, used)) - 1).tolist()
        yield Mapped(
            tuple(species[owner] for owner in used),
            tuple(renumbered[atom] for atom in origin),
            tuple(Edit(renumbered[e.first], renumbered[e.second], e.label) for e in edits),
            effort,
        )


def _likely_origins(species: Sequence[str], product: str, width: int) -> list[list[int]]:
    """A few maps, likeliest first. Each gives the mixture's atom for each of the product's."""
    mixture = Chem.Mol(mixture_of(species))
    Chem.GetSymmSSSR(mixture)  # Combining molecules drops their rings.
    source, target = join_graphs(list(map(species_graph, species))), species_graph(product)
    before, after = _bond_matrix(source), _bond_matrix(target)
    unlikeness = _unlikeness(source, target, before, after)
    bond_costs = np.where(np.eye(FIRST_STATE, dtype=bool), 0, _CHANGED_BOND)
    bond_costs[NO_BOND] = _NEW_BOND
    classes = np.array(list(Chem.CanonicalRankAtoms(mixture, breakTies=False)), np.uint64)
    origins = np.full((1, len(target)), -1)
    taken = np.zeros((1, len(source)), bool)
    costs, signatures = np.zeros(1), np.zeros(1, np.uint64)
    for atom in _walk(after, unlikeness):
        totals = costs[:, None] + np.where(taken, np.inf, unlikeness[atom])
        for placed in np.flatnonzero((after[atom] > 0) & (origins[0] >= 0)):
            totals += bond_costs[before[origins[:, placed]], after[atom, placed]]
        rows, picks = np.nonzero(np.isfinite(totals))
        if not len(rows):
            return []
        order = np.argsort(totals[rows, picks], kind="stable")[: 8 * width]
        rows, picks = rows[order], picks[order]
        # Maps that differ only by symmetry would fill the beam, so the cheapest stands for them.
        signatures = signatures[rows] * np.uint64(1_000_003) + classes[picks]
        kept = np.sort(np.unique(signatures, return_index=True)[1])[:width]
        rows, picks, signatures = rows[kept], picks[kept], signatures[kept]
        costs, origins, taken = totals[rows, picks], origins[rows], taken[rows]
        origins[:, atom] = picks
        taken[np.arange(len(picks)), picks] = True
    found: list[list[int]] = origins[:_CANDIDATES].tolist()
    return found


def _bond_matrix(graph: Graph) -> NDArray[np.int64]:
    labels = np.zeros((len(graph), len(graph)), np.int64)
    first, second, label = graph.bonds.T
    labels[first, second] = labels[second, first] = label
    return labels


def _walk(bonds: NDArray[np.int64], unlikeness: Costs) -> list[int]:
    """The product's atoms from the most distinctive, each next to as many earlier as can be."""
    rivals = (unlikeness <= unlikeness.min(1, keepdims=True) + _TIE_BREAK).sum(1)
    doubt = rivals + 10 * np.minimum(unlikeness.min(1), 10)
    placed = np.zeros(len(bonds), bool)
    order = []
    for _ in bonds:
        anchors = (bonds[:, placed] > 0).sum(1)
        order.append(int(np.where(placed, -np.inf, 1e4 * anchors - doubt).argmax()))
        placed[order[-1]] = True
    return order


def _unlikeness(
    source: Graph, target: Graph, before: NDArray[np.int64], after: NDArray[np.int64]
) -> Costs:
    """[product atoms, mixture atoms]: what it would take to turn the one into the other."""
    old, new = source.atoms[:, _ELEMENT], target.atoms[:, _ELEMENT]
    elements = np.union1d(old, new)
    had = (before > 0) @ (old[:, None] == elements).astype(int)
    has = (after > 0) @ (new[:, None] == elements).astype(int)
    lost = had[None] - has[:, None]
    carbon_chain = (new == _CARBON)[:, None, None] & (elements == _CARBON)
    costs = (lost.clip(min=0) * np.where(carbon_chain, _LOST_CARBON, _LOST_NEIGHBOUR)).sum(2)
    costs += _GAINED_NEIGHBOUR * (-lost).clip(min=0).sum(2)
    mine, theirs = (g.atoms[:, _ELEMENT] * 8 + g.atoms[:, _HYDROGENS] for g in (target, source))
    for _ in range(3):
        costs += _TIE_BREAK * (mine[:, None] != theirs)
        mine, theirs = _widened(mine, after), _widened(theirs, before)
    return np.where(new[:, None] == old, costs, np.inf)


def _widened(names: NDArray[np.integer], bonds: NDArray[np.int64]) -> NDArray[np.int64]:
    """Names for atoms that take in one more shell of neighbours."""
    return np.array(
        [
            hash((name, *sorted(zip(row[row > 0].tolist(), names[row > 0].tolist(), strict=True))))
            for name, row in zip(names.tolist(), bonds, strict=True)
        ]
    )
