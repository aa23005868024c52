"""Choosing where the networks run."""

from collections.abc import Callable

import torch

from rxndesk.errors import InputError


def choose_device(wanted: str) -> torch.device | None:
    """The device asked for, or None if this machine has none. `auto` takes the fastest."""
    present: dict[str, Callable[[], bool]] = {
        "cuda": torch.cuda.is_available,
        "mps": torch.backends.mps.is_available,
        "cpu": lambda: True,
    }
    if wanted != "auto" and wanted not in present:
        raise InputError(f"“{wanted}” is not a device. Choose auto, {', '.join(present)}.")
    names = present if wanted == "auto" else [wanted]
    return next((torch.device(name) for name in names if present[name]()), None)


def describe_device(device: torch.device) -> str:
    if device.type == "cuda":
        return f"GPU ({torch.cuda.get_device_name(device)})"
    return "Apple GPU" if device.type == "mps" else device.type.upper()
