"""Sharing a training step among the processes that torchrun starts, if there are several."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

import torch
import torch.distributed as dist
from torch import nn


@contextmanager
def joined(device: torch.device) -> Iterator[torch.device]:
    """Join torchrun's group, if it started this process, and give this process's own device."""
    if not dist.is_torchelastic_launched():
        yield device
        return
    if device.type == "cuda":
        device = torch.device("cuda", int(os.environ["LOCAL_RANK"]))
        torch.cuda.set_device(device)
    dist.init_process_group("nccl" if device.type == "cuda" else "gloo")
    try:
        yield device
    finally:
        dist.destroy_process_group()


def rank() -> int:
    """Rank 0 alone reports and writes files."""
    return dist.get_rank() if dist.is_initialized() else 0


def size() -> int:
    return dist.get_world_size() if dist.is_initialized() else 1


def total(value: float, network: nn.Module) -> float:
    if size() == 1:
        return value
    shared = torch.tensor(float(value), device=next(network.parameters()).device)
    dist.all_reduce(shared)
    return shared.item()


def add_up_gradients(network: nn.Module) -> None:
    """In one message. A weight that no process used keeps no gradient, as in a single process."""
    if size() == 1:
        return
    weights = list(network.parameters())
    used = weights[0].new_tensor([weight.grad is not None for weight in weights])
    own = [torch.zeros_like(w) if w.grad is None else w.grad for w in weights]
    flat = torch.cat([*(gradient.flatten() for gradient in own), used])
    dist.all_reduce(flat)
    *sums, used = flat.split([*(weight.numel() for weight in weights), len(weights)])
    for weight, gradient, count in zip(weights, sums, used.tolist(), strict=True):
        weight.grad = gradient.view_as(weight) if count else None


def from_first(values: torch.Tensor) -> torch.Tensor:
    """Rank 0's values, for a result that different machines might round differently."""
    if size() > 1:
        dist.broadcast(values, 0)
    return values
