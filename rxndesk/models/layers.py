"""The layers that read a molecule's graph."""

from typing import NamedTuple

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor, nn

from rxndesk.chem.edits import FIRST_STATE
from rxndesk.models.graphs import FEATURE_SIZES, Graph
from rxndesk.models.tensors import integers


class PackedGraphs(NamedTuple):
    """Graphs laid end to end, with each bond listed in both directions."""

    atoms: Tensor  # [atoms, features]
    sources: Tensor  # [edges]
    targets: Tensor  # [edges]
    labels: Tensor  # [edges]

    @classmethod
    def of(cls, graph: Graph) -> "PackedGraphs":
        edges = np.concatenate([graph.bonds, graph.bonds[:, [1, 0, 2]]]).T
        return cls(integers(graph.atoms), *map(integers, edges))


class ShortTable(nn.Module):
    """An embedding by matrix product. Indexing would be slow to train on a GPU, where all the
    gradients queue for the same few rows.
    """

    def __init__(self, rows: int, width: int) -> None:
        super().__init__()
        self.weight = nn.Parameter(0.3 * torch.randn(rows, width))

    def forward(self, rows: Tensor) -> Tensor:
        """[…, K] → […, width]: the sum of K different rows."""
        chosen = self.weight.new_zeros((*rows.shape[:-1], len(self.weight)))
        return chosen.scatter_(-1, rows, 1.0) @ self.weight


class AtomEmbedding(nn.Module):
    """The sum of one vector for each of an atom's features."""

    starts: Tensor

    def __init__(self, width: int) -> None:
        super().__init__()
        self.table = ShortTable(sum(FEATURE_SIZES), width)
        starts = torch.tensor([0, *FEATURE_SIZES[:-1]]).cumsum(0)
        self.register_buffer("starts", starts, persistent=False)

    def forward(self, atoms: Tensor) -> Tensor:
        embedded: Tensor = self.table(atoms + self.starts)
        return embedded.float()


class MessagePassing(nn.Module):
    """x_i += W_out relu(W_own x_i + Σ_j relu(W_message x_j + bond_ij)), over bonded atoms j."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(width)
        self.own = nn.Linear(width, width)
        self.message = nn.Linear(width, width, bias=False)
        self.bond = ShortTable(FIRST_STATE, width)
        self.out = nn.Linear(width, width, bias=False)
        self.dropout = nn.Dropout(0)

    def forward(self, x: Tensor, graphs: PackedGraphs) -> Tensor:
        """[atoms, width] → [atoms, width]"""
        normed = self.norm(x)
        sent = self.message(normed).index_select(0, graphs.sources)
        messages = F.relu(sent + self.bond(graphs.labels[:, None]))
        update = self.out(F.relu(self.own(normed).index_add(0, graphs.targets, messages)))
        out: Tensor = x + self.dropout(update)
        return out
