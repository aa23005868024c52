"""Message passing along bonds."""

from typing import NamedTuple

import torch
import torch.nn.functional as F
from torch import Tensor, nn


class Edges(NamedTuple):
    """Each bond is listed in both directions."""

    sources: Tensor
    targets: Tensor
    labels: Tensor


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


class MessagePassing(nn.Module):
    """x_i += W_out relu(W_own x_i + Σ_j relu(W_message x_j + bond_ij)), over bonded atoms j."""

    def __init__(self, width: int, labels: int) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(width)
        self.own = nn.Linear(width, width)
        self.message = nn.Linear(width, width, bias=False)
        self.bond = ShortTable(labels, width)
        self.out = nn.Linear(width, width, bias=False)
        self.dropout = nn.Dropout(0)

    def forward(self, x: Tensor, edges: Edges) -> Tensor:
        """[atoms, width] → [atoms, width]"""
        normed = self.norm(x)
        sent = self.message(normed).index_select(0, edges.sources)
        messages = F.relu(sent + self.bond(edges.labels[:, None]))
        update = self.out(F.relu(self.own(normed).index_add(0, edges.targets, messages)))
        out: Tensor = x + self.dropout(update)
        return out
