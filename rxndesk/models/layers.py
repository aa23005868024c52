"""A molecule's graph as tensors, and its atoms as vectors."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from rxndesk.models.graphs import FEATURE_SIZES, Graph
from rxndesk.models.messages import Edges, ShortTable
from rxndesk.models.tensors import integers


class PackedGraphs(NamedTuple):
    """Graphs laid end to end."""

    atoms: Tensor  # [atoms, features]
    edges: Edges

    @classmethod
    def of(cls, graph: Graph) -> "PackedGraphs":
        edges = np.concatenate([graph.bonds, graph.bonds[:, [1, 0, 2]]]).T
        return cls(integers(graph.atoms), Edges(*map(integers, edges)))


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
