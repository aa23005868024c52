"""Attention biased by how each pair is related. Equation numbers are the paper's.

Shapes: B sets of at most T members, H heads, width D.
"""

import math

import torch
from torch import Tensor, nn

from rxndesk.models.tensors import EXCLUDED, feed_forward


class GaussianKernels(nn.Module):
    """Equations 7 and 8: G(E1(e)·x + E2(e); μ, σ) · w, with one w for each head.

    Values are rounded to steps, so the kernels run on a small table and not on every pair.
    """

    def __init__(self, kernels: int, heads: int, types: int, steps: int) -> None:
        super().__init__()
        self.steps = steps
        self.scale = nn.Parameter(torch.ones(types, 1, kernels))
        self.shift = nn.Parameter(torch.zeros(types, 1, kernels))
        self.mean = nn.Parameter(torch.linspace(0, 3, kernels))
        self.log_deviation = nn.Parameter(torch.full((kernels,), math.log(0.4)))
        self.project = nn.Parameter(torch.randn(kernels, heads) / kernels**0.5)

    def forward(self) -> Tensor:
        """[pair types, steps, H]"""
        values = torch.linspace(0, 3, self.steps, device=self.mean.device)[:, None]
        deviation = self.log_deviation.exp()
        x = (self.scale * values + self.shift - self.mean) / deviation
        return (torch.exp(-0.5 * x**2) / (deviation * math.sqrt(2 * math.pi))) @ self.project


def bias_of(table: Tensor, codes: Tensor, hidden: Tensor) -> Tensor:
    """[codes, H] and [B, T, T] → [B, H, T, T], with the `hidden` pairs shut out."""
    size, count, _ = codes.shape
    by_head = torch.cat([table.float(), torch.full_like(table[:1], EXCLUDED).float()]).T
    codes = codes.masked_fill(hidden, len(table)).view(size, 1, -1).expand(-1, len(by_head), -1)
    return by_head.expand(size, -1, -1).gather(2, codes).view(size, -1, count, count)


def distance_steps(points: Tensor, step: float, steps: int) -> Tensor:
    """[B, T, 3] → [B, T, T]. Distances alone are used, so rotation changes nothing."""
    squares = sum((axis[:, :, None] - axis[:, None]).square_() for axis in points.unbind(-1))
    # The odd offset keeps the regular distances of a flat drawing away from a step's edge.
    return (torch.as_tensor(squares).sqrt_() / step + 0.4637).long().clamp_(max=steps - 1)


class InteractionBlock(nn.Module):
    """Attention whose scores become the next layer's pair bias (equations 10 and 11)."""

    def __init__(self, width: int, heads: int, hidden: int) -> None:
        super().__init__()
        self.heads = heads
        self.norm = nn.LayerNorm(width)
        self.query = nn.Linear(width, width, bias=False)
        self.key_value = nn.Linear(width, 2 * width, bias=False)
        self.out = nn.Linear(width, width, bias=False)
        self.dropout = nn.Dropout(0)
        self.feed_forward = feed_forward(width, hidden)

    def forward(self, x: Tensor, bias: Tensor) -> tuple[Tensor, Tensor]:
        """Update as many leading members of `x` [B, T, D] as `bias` [B, H, rows, T] has rows."""
        size, _, rows, count = bias.shape
        normed = self.norm(x)
        query = self.query(normed[:, :rows]).view(size, rows, self.heads, -1).transpose(1, 2)
        key, value = (
            self.key_value(normed).view(size, count, 2, self.heads, -1).permute(2, 0, 3, 1, 4)
        )
        bias = (query * query.shape[-1] ** -0.5 @ key.mT).float().add_(bias)
        mixed = (bias.softmax(-1) @ value).transpose(1, 2).flatten(2)
        x = x[:, :rows] + self.dropout(self.out(mixed))
        return x + self.feed_forward(x), bias
