"""The loaded models, on a device that gives way to the CPU when it fails."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

import msgspec
import torch

from rxndesk.errors import InputError
from rxndesk.models.device import choose_device, describe_device
from rxndesk.models.edits import model as edits
from rxndesk.models.files import find_model, load_model
from rxndesk.models.products import ProductModel
from rxndesk.models.readish import model as readish

_SHIPPED = {edits.KIND: "edits", readish.KIND: "yields"}
_CPU = torch.device("cpu")

Result = TypeVar("Result")


@dataclass(frozen=True)
class Models:
    products: ProductModel
    yields: readish.YieldModel


class Runtime:
    def __init__(self, model: str | None, device: str) -> None:
        """`model` takes the place of the shipped model of its kind."""
        self._files = {kind: load_model(find_model(name)) for kind, name in _SHIPPED.items()}
        if model:
            chosen = load_model(find_model(model))
            if chosen.card.kind not in _SHIPPED:
                raise InputError(f"“{model}” is a kind of model that this version cannot run.")
            self._files[chosen.card.kind] = chosen
        try:
            self._on_cpu = self._load(_CPU)
        except (KeyError, RuntimeError, msgspec.ValidationError) as error:
            raise InputError(
                f"The model “{model}” is damaged: it does not fit its card."
            ) from error
        self._on_gpu: Models | None = None
        self._notice = ""
        found = choose_device(device)
        self._device = found or _CPU
        if found is None:
            self._notice = f"This machine has no {device.upper()} device, so the CPU is used."

    @property
    def device(self) -> str:
        return describe_device(self._device)

    def run(self, job: Callable[[Models], Result]) -> Result:
        if self._device != _CPU:
            try:
                self._on_gpu = self._on_gpu or self._load(self._device)
                return job(self._on_gpu)
            except RuntimeError as error:  # torch's errors for memory, drivers and missing kernels
                fault = "ran out of memory" if "out of memory" in str(error) else "failed"
                self._notice = f"The GPU {fault}, so the CPU is used from now on."
                self._device, self._on_gpu = _CPU, None
        return job(self._on_cpu)

    def take_notice(self) -> str:
        """What the user has not yet been told about the device, if anything."""
        notice, self._notice = self._notice, ""
        return notice

    def _load(self, device: torch.device) -> Models:
        return Models(
            edits.EditModel.load(self._files[edits.KIND], device),
            readish.YieldModel.load(self._files[readish.KIND], device),
        )
