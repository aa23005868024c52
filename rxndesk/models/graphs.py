"""Molecules as small integer arrays, which both networks start from."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from rdkit import Chem

from rxndesk.chem.edits import BOND_LABELS, SINGLE
from rxndesk.chem.reaction import molecule

FEATURE_SIZES = (119, 7, 5, 8, 2, 10, 4)
"""Element, degree, hydrogens, charge + 2, aromaticity, smallest ring, and rings."""

Integers = NDArray[np.signedinteger]


@dataclass(frozen=True)
class Graph:
    atoms: Integers
    """[atoms, features]"""
    bonds: Integers
    """[bonds, 3]: two atoms and a bond label."""
    owners: Integers
    """[atoms]: the molecule that each belongs to."""

    def __len__(self) -> int:
        return len(self.atoms)


def graph_of(mol: Chem.Mol) -> Graph:
    rings = mol.GetRingInfo()
    atoms = [
        (
            atom.GetAtomicNum(),
            atom.GetDegree(),
            atom.GetTotalNumHs(),
            atom.GetFormalCharge() + 2,
            atom.GetIsAromatic(),
            rings.MinAtomRingSize(index),
            rings.NumAtomRings(index),
        )
        for index, atom in enumerate(map(mol.GetAtomWithIdx, range(mol.GetNumAtoms())))
    ]
    bonds = [
        (bond.GetBeginAtomIdx(), bond.GetEndAtomIdx(), BOND_LABELS.get(bond.GetBondType(), SINGLE))
        for bond in map(mol.GetBondWithIdx, range(mol.GetNumBonds()))
    ]
    return Graph(
        np.clip(atoms, 0, np.subtract(FEATURE_SIZES, 1)).astype(np.int16),
        np.array(bonds, np.int16).reshape(-1, 3),
        np.zeros(len(atoms), np.int16),
    )


@lru_cache(maxsize=8192)
def species_graph(smiles: str) -> Graph:
    return graph_of(molecule(smiles))


def join_graphs(graphs: Sequence[Graph]) -> Graph:
    """One graph for a mixture, with atoms in the order given."""
    sizes = [len(graph) for graph in graphs]
    bonds = np.concatenate([graph.bonds for graph in graphs], dtype=np.int32)
    bonds[:, :2] += np.repeat(np.cumsum([0, *sizes[:-1]]), [len(g.bonds) for g in graphs])[:, None]
    return Graph(
        np.concatenate([graph.atoms for graph in graphs]),
        bonds,
        np.repeat(np.arange(len(graphs), dtype=np.int16), sizes),
    )


def atoms_of(species: Sequence[str]) -> list[tuple[str, int]]:
    """For each atom of a mixture, its species and its number there."""
    return [(smiles, atom) for smiles in species for atom in range(len(species_graph(smiles)))]


def element_counts(species: Sequence[str]) -> Counter[int]:
    """By atomic number."""
    return Counter(n for smiles in species for n in species_graph(smiles).atoms[:, 0].tolist())
