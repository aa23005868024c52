"""The ReaDISH network. Equation numbers are the paper's.

Shapes: B reactions of at most T tokens (the summary token included), H heads, width D.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
import torch
from torch import Tensor, nn

from rxndesk.models.layers import AtomEmbedding, MessagePassing, PackedGraphs
from rxndesk.models.tensors import feed_forward
from rxndesk.models.readish.features import (
    DISSIMILARITY_STEPS,
    DISTANCE_STEP_BONDS,
    DISTANCE_STEPS,
    MAX_COUNT,
    WHOLE_MOLECULE,
    Caps,
    Features,
)

_SUMMARY_PAIR = DISTANCE_STEPS * DISSIMILARITY_STEPS
_PADDING_PAIR = _SUMMARY_PAIR + 1


@dataclass(frozen=True)
class ReadishConfig:
    outputs: int
    width: int = 64
    heads: int = 4
    layers: int = 3
    atom_layers: int = 3
    kernels: int = 16
    caps: Caps = field(default_factory=Caps)


class GaussianKernels(nn.Module):
    """Equations 7 and 8: G(E1(e)·x + E2(e); μ, σ) · w, with one w for each head."""

    def __init__(self, kernels: int, heads: int, span: float) -> None:
        super().__init__()
        self.span = span
        self.scale = nn.Parameter(torch.ones(2, kernels))
        self.shift = nn.Parameter(torch.zeros(2, kernels))
        self.mean = nn.Parameter(torch.linspace(0, 3, kernels))
        self.log_deviation = nn.Parameter(torch.full((kernels,), math.log(0.4)))
        self.project = nn.Linear(kernels, heads, bias=False)

    def forward(self, values: Tensor, pair_types: Tensor) -> Tensor:
        """[P] and [P] → [P, H]"""
        x = self.scale[pair_types] * (3 * values[:, None] / self.span) + self.shift[pair_types]
        deviation = self.log_deviation.exp()
        density = torch.exp(-0.5 * ((x - self.mean) / deviation) ** 2) / deviation
        bias: Tensor = self.project(density / math.sqrt(2 * math.pi))
        return bias


class PairBias(nn.Module):
    """P⁰ of equation 9, worked out once for each value that a pair can have."""

    def __init__(self, kernels: int, heads: int) -> None:
        super().__init__()
        self.geometric = GaussianKernels(kernels, heads, DISTANCE_STEPS * DISTANCE_STEP_BONDS)
        self.structural = GaussianKernels(kernels, heads, 1.0)

    def forward(self, pairs: Tensor) -> Tensor:
        """[B, T, T] → [B, H, T, T]"""
        codes = torch.arange(_SUMMARY_PAIR, device=pairs.device)
        distance, dissimilarity = codes // DISSIMILARITY_STEPS, codes % DISSIMILARITY_STEPS
        connected = (distance > 0).long()
        table = self.geometric(distance * DISTANCE_STEP_BONDS, connected)
        table = table + self.structural(dissimilarity / (DISSIMILARITY_STEPS - 1), connected)
        special = table.new_tensor([[0.0], [-1e4]]).expand(2, table.shape[1])
        by_head = torch.cat([table, special]).T
        size, count, _ = pairs.shape
        codes = pairs.view(size, 1, -1).expand(-1, len(by_head), -1)
        return by_head.expand(size, -1, -1).gather(2, codes).view(size, -1, count, count)


class InteractionBlock(nn.Module):
    """Attention whose scores become the next layer's pair bias (equations 10 and 11)."""

    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.heads = heads
        self.norm = nn.LayerNorm(width)
        self.query = nn.Linear(width, width, bias=False)
        self.key_value = nn.Linear(width, 2 * width, bias=False)
        self.out = nn.Linear(width, width, bias=False)
        self.feed_forward = feed_forward(width, 2 * width)

    def forward(self, x: Tensor, bias: Tensor) -> tuple[Tensor, Tensor]:
        """Update as many leading tokens of `x` [B, T, D] as `bias` [B, H, rows, T] has rows."""
        size, _, rows, count = bias.shape
        normed = self.norm(x)
        query = self.query(normed[:, :rows]).view(size, rows, self.heads, -1).transpose(1, 2)
        key, value = (
            self.key_value(normed).view(size, count, 2, self.heads, -1).permute(2, 0, 3, 1, 4)
        )
        bias = (query * query.shape[-1] ** -0.5) @ key.mT + bias
        x = x[:, :rows] + self.out((bias.softmax(-1) @ value).transpose(1, 2).flatten(2))
        return x + self.feed_forward(x), bias


class Readish(nn.Module):
    def __init__(self, config: ReadishConfig) -> None:
        super().__init__()
        self.config = config
        width = config.width
        self.atom_embedding = AtomEmbedding(width)
        self.atom_layers = nn.ModuleList(MessagePassing(width) for _ in range(config.atom_layers))
        self.atom_norm = nn.LayerNorm(width)
        self.token_embeddings = nn.ModuleList(
            nn.Embedding.from_pretrained(0.2 * torch.randn(size, width), freeze=False)
            for size in (2, WHOLE_MOLECULE + 1, MAX_COUNT + 1)
        )
        self.summary = nn.Linear(4, width)  # [SSUM], which starts from the conditions
        self.pair_bias = PairBias(config.kernels, config.heads)
        self.blocks = nn.ModuleList(
            InteractionBlock(width, config.heads) for _ in range(config.layers)
        )
        self.norm = nn.LayerNorm(width)
        self.head = nn.Sequential(
            nn.Dropout(0.1),
            nn.Linear(width, 2 * width),
            nn.GELU(),
            nn.Linear(2 * width, config.outputs),
        )

    def forward(self, reactions: Sequence[Features]) -> Tensor:
        """[B, outputs]"""
        outputs: Tensor = self.head(self.embed(reactions))
        return outputs

    def embed(self, reactions: Sequence[Features]) -> Tensor:
        """The final summary token, [B, D]."""
        count = max(len(reaction.tokens) for reaction in reactions)
        conditions = self._tensor(np.stack([reaction.conditions for reaction in reactions]))
        x = torch.cat([self.summary(conditions)[:, None], self._shingles(reactions, count)], 1)
        bias = self.pair_bias(self._tensor(_padded_pairs(reactions, count)))
        for block in self.blocks[:-1]:
            x, bias = block(x, bias)
        x, _ = self.blocks[-1](x, bias[:, :, :1])
        summary: Tensor = self.norm(x[:, 0])
        return summary

    def _shingles(self, reactions: Sequence[Features], count: int) -> Tensor:
        """Equations 2, 4 and 5: each shingle is the mean of its atoms. [B, count, D]"""
        graphs = PackedGraphs.of(
            [reaction.graph for reaction in reactions], self.norm.weight.device
        )
        atoms = self.atom_embedding(graphs.atoms)
        for layer in self.atom_layers:
            atoms = layer(atoms, graphs)
        tokens = np.zeros((len(reactions), count, 3), np.int64)
        members, start = [], 0
        for row, reaction in enumerate(reactions):
            tokens[row, : len(reaction.tokens)] = reaction.tokens
            members.append(reaction.members + np.array([row * count, start]))
            start += len(reaction.graph)
        token, atom = self._tensor(np.concatenate(members)).T
        shares = self._tensor(np.concatenate([reaction.shares for reaction in reactions]))
        columns = self._tensor(tokens).flatten(0, 1).T
        x = torch.stack([e(c) for e, c in zip(self.token_embeddings, columns, strict=True)]).sum(0)
        x = x.index_add(0, token, self.atom_norm(atoms).index_select(0, atom) * shares[:, None])
        return x.view(len(reactions), count, -1)

    def _tensor(self, array: np.ndarray) -> Tensor:
        return torch.as_tensor(array, device=self.norm.weight.device)


def _padded_pairs(reactions: Sequence[Features], count: int) -> np.ndarray:
    pairs = np.full((len(reactions), count + 1, count + 1), _PADDING_PAIR, np.int64)
    for row, reaction in enumerate(reactions):
        end = len(reaction.tokens) + 1
        pairs[row, :, :end] = _SUMMARY_PAIR
        pairs[row, 1:end, 1:end] = reaction.pairs.reshape(end - 1, end - 1)
    return pairs
