"""A long run: its checkpoint, its pauses, its reports and its average of checkpoints."""

import math
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

from rxndesk.errors import RxnDeskError
from rxndesk.files import replacing
from rxndesk.models.tensors import Batch, device_of, moved
from training import cluster
from training.loop import Course, Rows, Schedule, Taken, steps
from training.optimiser import Optimiser
from training.ragged import Records

AVERAGED_CHECKPOINTS = 20
_AT_ONCE = 64
_VALIDATING_SHARE = 0.015


@dataclass(frozen=True)
class Run:
    checkpoint: Path
    report: Callable[[str], None] = print
    minutes: float = math.inf
    """After this long, the run saves its checkpoint and pauses."""
    checkpoint_seconds: float = 60


@dataclass(frozen=True)
class Ending:
    steps: int
    is_finished: bool


def train(
    network: nn.Module,
    course: Course[Batch],
    schedule: Schedule,
    run: Run,
    validate: Callable[[], float] | None = None,
) -> Ending:
    """Go on from the checkpoint, if there is one. `validate` gives a loss for the reports."""
    optimiser = Optimiser(network, schedule.weight_decay, schedule.muon)
    average = _Average(network, schedule.averaged_share)
    clock = {"step": torch.tensor(0), "seconds": torch.tensor(0.0, dtype=torch.float64)}
    state = _joined(
        network=network.state_dict(), optimiser=optimiser.state, average=average.state, clock=clock
    )
    if run.checkpoint.exists():
        _restore(state, run.checkpoint)
    first = saved = last = Taken(int(clock["step"]), float(clock["seconds"]))
    loss, rows, checks = torch.zeros(()), 0, _Checks(validate)
    for last in steps(network, course, schedule, optimiser, first):
        loss, rows = loss + last.loss, rows + last.rows
        average.note(progress := schedule.progress(last.step, last.seconds))
        is_pausing = progress < 1 and last.seconds - first.seconds >= 60 * run.minutes
        if is_pausing or progress == 1 or last.seconds - saved.seconds > run.checkpoint_seconds:
            mean = cluster.total(float(loss), network) / (last.step - saved.step)
            if not math.isfinite(mean):
                raise RxnDeskError("The loss is no longer a number. Lower the learning rate.")
            if cluster.rank() == 0:
                clock["step"].fill_(last.step)
                clock["seconds"].fill_(last.seconds)
                with replacing(run.checkpoint) as draft:
                    save_file(state, draft)
                checked = checks.report(is_last=is_pausing or progress == 1)
                speed = rows / (last.seconds - saved.seconds)
                run.report(f"step {last.step}: loss {mean:.4f}{checked}, {speed:.0f} rows/s")
            saved, loss, rows = last, torch.zeros(()), 0
        if is_pausing:
            return Ending(last.step, False)
    average.apply()
    network.eval()
    return Ending(last.step, True)


def validation(
    network: nn.Module, folder: Path, course_of: Callable[[Records], Course[Batch]], size: str
) -> Callable[[], float] | None:
    """The mean loss on a folder's examples, if it has any. `size` names their longest field."""
    if not any(folder.glob("*.safetensors")):
        return None
    examples = Records(folder)
    return partial(mean_loss, network, course_of(examples), examples.lengths(size).argsort())


@torch.no_grad()
def mean_loss(network: nn.Module, course: Course[Batch], rows: Rows) -> float:
    parts = (rows[start : start + _AT_ONCE] for start in range(0, len(rows), _AT_ONCE))
    losses = [course.loss(moved(course.collate(part), device_of(network))) for part in parts]
    return float(torch.stack(losses).sum()) / course.count(rows)


class _Checks:
    """Validation, as often as it can be had for a small share of the run's time."""

    def __init__(self, validate: Callable[[], float] | None) -> None:
        self._validate, self._due = validate, 0.0

    def report(self, is_last: bool) -> str:
        start = time.monotonic()
        if self._validate is None or (start < self._due and not is_last):
            return ""
        loss = self._validate()
        self._due = start + (time.monotonic() - start) / _VALIDATING_SHARE
        return f", validation {loss:.4f}"


class _Average:
    """The running mean of the weights, at even spaces through the last `share` of a run."""

    def __init__(self, network: nn.Module, share: float) -> None:
        self._share, self._weights = share, network.state_dict() if share else {}
        self._means = {name: weight.clone() for name, weight in self._weights.items()}
        self._count = torch.tensor(0)
        self.state = {**self._means, "count": self._count}

    def note(self, progress: float) -> None:
        left = AVERAGED_CHECKPOINTS - int(self._count) - 1
        if self._share and left >= 0 and 1 - progress <= self._share * left / AVERAGED_CHECKPOINTS:
            self._count += 1
            for name, mean in self._means.items():
                mean.lerp_(self._weights[name], 1 / int(self._count))

    def apply(self) -> None:
        for name, mean in self._means.items():
            self._weights[name].copy_(mean)


def _joined(**parts: Mapping[str, Tensor]) -> dict[str, Tensor]:
    return {f"{part}.{name}": value for part, own in parts.items() for name, value in own.items()}


def _restore(state: Mapping[str, Tensor], checkpoint: Path) -> None:
    saved = load_file(checkpoint)
    if {k: v.shape for k, v in saved.items()} != {k: v.shape for k, v in state.items()}:
        raise RxnDeskError(f"{checkpoint} is from a run with other settings.")
    for name, tensor in state.items():
        tensor.copy_(saved[name])
