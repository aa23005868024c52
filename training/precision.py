"""Training's arithmetic. bfloat16 has single precision's range, so the loss needs no scaling."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

import torch
from torch import nn

from rxndesk.models.tensors import device_of

_KERNELS_KEPT = 30_000
"""oneDNN compiles a kernel for each shape of matrix, and would keep too few for batches by size."""

_cpu_bfloat16 = ContextVar("cpu_bfloat16", default=False)


def uses_bfloat16(device: torch.device) -> bool:
    if device.type == "cuda":
        return torch.cuda.get_device_capability(device)[0] >= 8
    return device.type == "cpu" and _cpu_bfloat16.get()


def mixed_precision(network: nn.Module) -> torch.autocast:
    device = device_of(network)
    kind = "cuda" if device.type == "cuda" else "cpu"
    return torch.autocast(kind, torch.bfloat16, enabled=uses_bfloat16(device))


@contextmanager
def fast_arithmetic(cpu_bfloat16: bool = False) -> Iterator[None]:
    """cuDNN's attention makes a new plan for each shape, and every batch has its own."""
    torch.backends.cuda.enable_cudnn_sdp(False)
    torch.backends.cuda.matmul.allow_tf32 = True
    if cpu_bfloat16:
        os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", str(_KERNELS_KEPT))
    before = _cpu_bfloat16.set(cpu_bfloat16)
    try:
        yield
    finally:
        _cpu_bfloat16.reset(before)
        torch.backends.cuda.matmul.allow_tf32 = False
