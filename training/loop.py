"""The resumable training loop that every network uses."""

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count, islice
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

from rxndesk.files import replacing
from training.optimiser import Optimiser

Rows = NDArray[np.int64]
Report = Callable[[str], None]

CHECKPOINT_SECONDS = 120


@dataclass(frozen=True)
class Schedule:
    """Warm up, hold, then fall to zero. `steps` may be changed while the rate is being held."""

    steps: int
    learning_rate: float = 3e-3
    weight_decay: float = 0.05
    batches_per_step: int = 3
    warm_up_steps: int = 100
    falling_share: float = 0.6

    def rate(self, step: int) -> float:
        falling = (self.steps - step + 1) / (self.falling_share * self.steps)
        return self.learning_rate * min(step / self.warm_up_steps, 1.0, falling)


def batches_by_size(
    sizes: NDArray[np.int32], weights: NDArray[np.float32], budget: int
) -> Iterator[Rows]:
    """Endless batches of rows of like size, each with about `budget` in all.

    A row is shown `weight` times an epoch on average. The order is always the same, so a
    resumed run sees just what an unbroken one would.
    """
    for epoch in count():
        chance = np.random.default_rng(epoch)
        repeats = (weights + chance.random(len(weights))).astype(np.int64)
        rows = np.repeat(np.arange(len(sizes)), repeats)
        rows = rows[np.argsort(sizes[rows] + 2 * chance.random(len(rows)))]
        numbers = np.cumsum(sizes[rows]) // budget
        batches = np.split(rows, np.flatnonzero(np.diff(numbers)) + 1)
        yield from (batches[index] for index in chance.permutation(len(batches)))


def train(
    network: nn.Module,
    loss_of: Callable[[Rows], Tensor],
    batches: Iterator[Rows],
    schedule: Schedule,
    checkpoint: Path,
    report: Report,
) -> None:
    """Train to the end of the schedule, going on from `checkpoint` if it exists.

    `loss_of` gives the summed loss of some rows.
    """
    torch.set_flush_denormal(True)  # Confident softmaxes otherwise slow a CPU several times over.
    optimiser = Optimiser(network, schedule.weight_decay)
    done = 0
    if checkpoint.exists():
        done = restore(network, checkpoint)
        for name, saved in _section(load_file(checkpoint), "optimiser").items():
            optimiser.state[name].copy_(saved)
    batches = islice(batches, done * schedule.batches_per_step, None)
    network.train()
    since, total, seen = time.monotonic(), 0.0, 0
    for step in range(done + 1, schedule.steps + 1):
        group = list(islice(batches, schedule.batches_per_step))
        torch.manual_seed(step)
        total += _accumulate(loss_of, group)
        seen += sum(map(len, group))
        nn.utils.clip_grad_norm_(network.parameters(), 5.0, error_if_nonfinite=True)
        optimiser.step(schedule.rate(step), step)
        elapsed = time.monotonic() - since
        if elapsed > CHECKPOINT_SECONDS or step == schedule.steps:
            _save(network, optimiser, step, checkpoint)
            report(f"step {step}: loss {total / seen:.3f}, {seen / elapsed:.0f} rows/s")
            since, total, seen = time.monotonic(), 0.0, 0
    network.eval()


def restore(network: nn.Module, checkpoint: Path) -> int:
    """Load a checkpoint's weights, and tell how many steps they have had."""
    saved = load_file(checkpoint)
    network.load_state_dict(_section(saved, "network"))
    return int(saved["step"])


def _accumulate(loss_of: Callable[[Rows], Tensor], group: Sequence[Rows]) -> float:
    total = 0.0
    for rows in group:
        loss = loss_of(rows)
        (loss / sum(map(len, group))).backward()
        total += loss.item()
    return total


def _save(network: nn.Module, optimiser: Optimiser, step: int, path: Path) -> None:
    tensors = {f"network.{name}": value for name, value in network.state_dict().items()}
    tensors |= {f"optimiser.{name}": value for name, value in optimiser.state.items()}
    with replacing(path) as draft:
        save_file({**tensors, "step": torch.tensor(step)}, draft)


def _section(tensors: dict[str, Tensor], name: str) -> dict[str, Tensor]:
    prefix = f"{name}."
    return {key.removeprefix(prefix): tensors[key] for key in tensors if key.startswith(prefix)}
