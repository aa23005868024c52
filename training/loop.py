"""The resumable training loop that every network uses."""

import math
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import count, islice
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

from rxndesk.files import replacing
from training import cluster
from training.optimiser import Optimiser

Rows = NDArray[np.int64]
LossOf = Callable[[Rows], Tensor]
"""Gives the summed loss of some rows."""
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
    minutes: float = math.inf
    """After this long, the run saves a checkpoint and pauses."""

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


def steps(
    network: nn.Module,
    loss_of: LossOf,
    batches: Iterator[Rows],
    schedule: Schedule,
    optimiser: Optimiser,
    done: int = 0,
) -> Iterator[tuple[int, float, int]]:
    """Take the steps after `done`, yielding each one's number, summed loss and count of rows.

    A step's batches are dealt out among the processes, so their number changes only the speed.
    """
    torch.set_flush_denormal(True)  # Confident softmaxes otherwise slow a CPU several times over.
    batches = islice(batches, done * schedule.batches_per_step, None)
    for step in range(done + 1, schedule.steps + 1):
        network.train()
        group = list(islice(batches, schedule.batches_per_step))
        rows, total = sum(map(len, group)), 0.0
        for place in range(cluster.rank(), len(group), cluster.size()):
            torch.manual_seed(step * len(group) + place)
            loss = loss_of(group[place])
            (loss / rows).backward()
            total += loss.item()
        cluster.add_up_gradients(network)
        nn.utils.clip_grad_norm_(network.parameters(), 5.0, error_if_nonfinite=True)
        optimiser.step(schedule.rate(step), step)
        network.eval()
        yield step, cluster.total(total, network), rows


def train(
    network: nn.Module,
    loss_of: LossOf,
    batches: Iterator[Rows],
    schedule: Schedule,
    checkpoint: Path,
    report: Report,
) -> bool:
    """Train, going on from `checkpoint` if it exists. Tell whether the schedule has ended."""
    optimiser = Optimiser(network, schedule.weight_decay)
    done = 0
    if checkpoint.exists():
        done = restore(network, checkpoint)
        for name, tensor in _section(load_file(checkpoint), "optimiser").items():
            optimiser.state[name].copy_(tensor)
    start = since = time.monotonic()
    total, seen = 0.0, 0
    for step, loss, rows in steps(network, loss_of, batches, schedule, optimiser, done):
        total, seen, now = total + loss, seen + rows, time.monotonic()
        paused = bool(cluster.total(now - start > 60 * schedule.minutes, network))
        is_due = paused or step == schedule.steps or now - since > CHECKPOINT_SECONDS
        if is_due and cluster.rank() == 0:
            _save(network, optimiser, step, checkpoint)
            report(f"step {step}: loss {total / seen:.3f}, {seen / (now - since):.0f} rows/s")
            since, total, seen = time.monotonic(), 0.0, 0
        if paused and step < schedule.steps:
            return False
    network.eval()
    return True


def restore(network: nn.Module, checkpoint: Path) -> int:
    """Load a checkpoint's weights, and tell how many steps they have had."""
    saved = load_file(checkpoint)
    network.load_state_dict(_section(saved, "network"))
    return int(saved["step"])


def _save(network: nn.Module, optimiser: Optimiser, step: int, path: Path) -> None:
    sections = {"network": network.state_dict(), "optimiser": optimiser.state}
    tensors = {f"{part}.{k}": v for part, state in sections.items() for k, v in state.items()}
    with replacing(path) as draft:
        save_file({**tensors, "step": torch.tensor(step)}, draft)


def _section(tensors: dict[str, Tensor], name: str) -> dict[str, Tensor]:
    prefix = f"{name}."
    return {key.removeprefix(prefix): tensors[key] for key in tensors if key.startswith(prefix)}
