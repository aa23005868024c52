"""Building blocks that the networks share."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor, nn

from rxndesk.chem.edits import FIRST_STATE
from rxndesk.models.graphs import FEATURE_SIZES, Graph, join_graphs


@dataclass(frozen=True)
class PackedGraphs:
    """Graphs laid end to end, with each bond listed in both directions."""

    atoms: Tensor  # [atoms, features]
    sources: Tensor  # [edges]
    targets: Tensor  # [edges]
    labels: Tensor  # [edges]

    @classmethod
    def of(cls, graphs: Sequence[Graph], device: torch.device) -> "PackedGraphs":
        graph = join_graphs(graphs)
        edges = np.concatenate([graph.bonds, graph.bonds[:, [1, 0, 2]]]).T
        sources, targets, labels = torch.tensor(edges, dtype=torch.long, device=device)
        atoms = torch.tensor(graph.atoms, dtype=torch.long, device=device)
        return cls(atoms, sources, targets, labels)


class AtomEmbedding(nn.Module):
    """The sum of one vector for each of an atom's features."""

    starts: Tensor

    def __init__(self, width: int) -> None:
        super().__init__()
        self.table = nn.EmbeddingBag(sum(FEATURE_SIZES), width, mode="sum")
        nn.init.normal_(self.table.weight, std=0.3)
        starts = torch.tensor([0, *FEATURE_SIZES[:-1]]).cumsum(0)
        self.register_buffer("starts", starts, persistent=False)

    def forward(self, atoms: Tensor) -> Tensor:
        embedded: Tensor = self.table(atoms + self.starts)
        return embedded


class MessagePassing(nn.Module):
    """x_i += W_out relu(W_own x_i + Σ_j relu(W_message x_j + bond_ij)), over bonded atoms j."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(width)
        self.own = nn.Linear(width, width)
        self.message = nn.Linear(width, width, bias=False)
        self.bond = nn.Embedding(FIRST_STATE, width)
        self.out = nn.Linear(width, width, bias=False)
        nn.init.normal_(self.bond.weight, std=0.3)

    def forward(self, x: Tensor, graphs: PackedGraphs) -> Tensor:
        """[atoms, width] → [atoms, width]"""
        normed = self.norm(x)
        sent = self.message(normed).index_select(0, graphs.sources)
        messages = F.relu(sent + self.bond.weight.index_select(0, graphs.labels))
        update: Tensor = self.out(F.relu(self.own(normed).index_add(0, graphs.targets, messages)))
        return x + update


def feed_forward(width: int, hidden: int) -> nn.Sequential:
    return nn.Sequential(
        nn.LayerNorm(width), nn.Linear(width, hidden), nn.ReLU(), nn.Linear(hidden, width)
    )
