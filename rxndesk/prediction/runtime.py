"""The loaded models, on a device that gives way to the CPU when it fails."""

from collections.abc import Callable
from typing import TypeVar

from rxndesk.models.device import choose_device, describe_device
from rxndesk.models.tensors import CPU
from rxndesk.prediction.lineup import Lineup, Models

Result = TypeVar("Result")


class Runtime:
    def __init__(self, model: str | None, device: str, engine: str | None = None) -> None:
        """`model` takes the place of the active model of its kind."""
        self._lineup = Lineup(model, engine)
        self._on_cpu = self._lineup.build(CPU)
        self._on_gpu: Models | None = None
        self._notices = list(self._lineup.notices)
        found = choose_device(device)
        self._device = found or CPU
        if found is None:
            self._notices.append(
                f"This machine has no {device.upper()} device, so the CPU is used."
            )

    @property
    def device(self) -> str:
        return describe_device(self._device)

    def run(self, job: Callable[[Models], Result]) -> Result:
        if self._device != CPU:
            try:
                self._on_gpu = self._on_gpu or self._lineup.build(self._device)
                return job(self._on_gpu)
            except RuntimeError as error:  # torch's errors for memory, drivers and missing kernels
                fault = "ran out of memory" if "out of memory" in str(error) else "failed"
                self._notices.append(f"The GPU {fault}, so the CPU is used from now on.")
                self._device, self._on_gpu = CPU, None
        return job(self._on_cpu)

    def take_notice(self) -> str:
        """What the user has not yet been told about the device and the models, if anything."""
        notices, self._notices = self._notices, []
        return " ".join(dict.fromkeys(notices))
