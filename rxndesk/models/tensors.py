"""Batches are named tuples of tensors. They are made on the CPU, perhaps in another process."""

from typing import Any, TypeVar

import numpy as np
import torch
from numpy.typing import ArrayLike
from torch import Tensor, nn

CPU = torch.device("cpu")
EXCLUDED = -1e4
"""The logit of an impossible choice. It is finite, so that half precision stays free of NaN."""

Batch = TypeVar("Batch")


def integers(values: ArrayLike) -> Tensor:
    return torch.from_numpy(np.ascontiguousarray(values, np.int64))


def device_of(network: nn.Module) -> torch.device:
    return next(network.parameters()).device


def moved(batch: Batch, device: torch.device) -> Batch:
    def move(part: Any) -> Any:
        if isinstance(part, Tensor):
            return part.to(device, non_blocking=device.type == "cuda")
        return part._make(map(move, part)) if hasattr(part, "_make") else part

    result: Batch = move(batch)
    return result


def feed_forward(width: int, hidden: int) -> nn.Sequential:
    """Like every dropout layer, its own is set by the training schedule."""
    return nn.Sequential(
        nn.LayerNorm(width),
        nn.Linear(width, hidden),
        nn.ReLU(inplace=True),
        nn.Linear(hidden, width),
        nn.Dropout(0),
    )
