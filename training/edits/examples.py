"""A training example of the edit model, and its arrays."""

from collections.abc import Mapping, Sequence

import numpy as np

from rxndesk.chem.edits import Edit
from rxndesk.chem.stereo import Site
from rxndesk.models.graphs import Graph, join_graphs
from training.ragged import Record

MAX_ATOMS = 160
UNRECORDED_REAGENT = "*"
"""Stands beside a lone reactant whose reagents the source left out. Without it, such rows would
teach that a molecule reacts all by itself."""


def example(
    graphs: Sequence[Graph], edits: Sequence[Edit], flips: Mapping[Site, bool], weight: float
) -> Record:
    """`graphs` has the partners first, and `edits` numbers their atoms."""
    return {
        **graph_arrays(graphs),
        "edits": np.array(edits, np.int16).reshape(-1, 3),
        "flips": np.array([(*site, flip) for site, flip in flips.items()], np.int16).reshape(-1, 3),
        "weight": np.array([weight], np.float32),
    }


def graph_arrays(graphs: Sequence[Graph]) -> Record:
    graph = join_graphs(graphs)
    return {"atoms": graph.atoms, "bonds": graph.bonds.astype(np.int16), "owners": graph.owners}


def molecules(record: Record) -> list[Graph]:
    """The graphs that `example` joined."""
    atoms, bonds, owners = record["atoms"], record["bonds"], record["owners"]
    numbers = np.arange(owners[-1] + 2)
    bond_owners = owners[bonds[:, 0]]
    atom_at, bond_at = owners.searchsorted(numbers), bond_owners.searchsorted(numbers)
    own = bonds.copy()
    own[:, :2] -= atom_at[bond_owners, None]
    return [
        Graph(atoms[a:b], own[c:d], np.zeros(b - a, np.int16))
        for a, b, c, d in zip(atom_at, atom_at[1:], bond_at, bond_at[1:], strict=False)
    ]
