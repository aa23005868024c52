"""The training steps that every network takes, on a CPU or in mixed precision on a GPU."""

import math
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import count, islice
from typing import Generic, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.utils.data import DataLoader, Dataset

from rxndesk.models.tensors import Batch, device_of, moved
from training import cluster
from training.optimiser import Optimiser

Rows = NDArray[np.int64]


@dataclass(frozen=True)
class Schedule:
    """Warm up, hold, then fall to zero. `steps` may be changed while the rate is being held."""

    steps: int
    learning_rate: float = 3e-3
    weight_decay: float = 0.05
    batches_per_step: int = 1
    warm_up_steps: int = 100
    falling_share: float = 0.6
    """If 0, the rate falls from its peak as the inverse square root of the step."""
    dropout: float = 0.0
    muon: bool = True
    averaged_share: float = 0.0
    """The last part of the run, over which checkpoints are averaged."""
    finish_in_minutes: float = math.inf
    """The schedule is hurried if its steps would take longer than this."""

    def progress(self, step: int, seconds: float) -> float:
        return min(max(step / self.steps, seconds / 60 / self.finish_in_minutes), 1.0)

    def rate(self, step: int, progress: float) -> float:
        """`progress` is that before this step."""
        warm = step / self.warm_up_steps
        falling = (1 - progress) / self.falling_share if self.falling_share else warm**-0.5
        return self.learning_rate * float(min(warm, 1.0, falling))


@dataclass(frozen=True)
class Course(Generic[Batch]):
    """What a network is shown."""

    batches: Iterator[Rows]
    collate: Callable[[Rows], Batch]
    loss: Callable[[Batch], Tensor]
    """Summed over a batch that is on the network's device."""
    count: Callable[[Rows], int] = len
    """What that sum is divided by: rows, or tokens."""
    workers: int = 0
    """Processes that collate ahead, so that a GPU never waits."""


class Taken(NamedTuple):
    step: int = 0
    seconds: float = 0.0
    loss: Tensor = torch.zeros(())
    """This process's share of the step's mean. Reading it makes the CPU wait for a GPU."""
    rows: int = 0


def batches_by_size(
    sizes: NDArray[np.integer],
    weights: NDArray[np.floating],
    budget: int,
    order: NDArray[np.number] | None = None,
) -> Iterator[Rows]:
    """Endless batches of rows of like size, or like `order`, each with about `budget` in all.

    A row is shown `weight` times an epoch on average. The sequence is always the same, so a
    resumed run sees just what an unbroken one would.
    """
    keys = sizes if order is None else order
    for epoch in count():
        chance = np.random.default_rng(epoch)
        repeats = (weights + chance.random(len(weights))).astype(np.int64)
        rows = np.repeat(np.arange(len(sizes)), repeats)
        if not len(rows):
            continue
        rows = rows[np.argsort(keys[rows] + 2 * chance.random(len(rows)))]
        numbers = np.cumsum(sizes[rows]) // budget
        batches = np.split(rows, np.flatnonzero(np.diff(numbers)) + 1)
        yield from (batches[index] for index in chance.permutation(len(batches)))


def steps(
    network: nn.Module,
    course: Course[Batch],
    schedule: Schedule,
    optimiser: Optimiser | None = None,
    last: Taken | None = None,
) -> Iterator[Taken]:
    """Take the steps after `last`.

    A step's batches are dealt out among the processes, so their number changes only the speed.
    """
    torch.set_flush_denormal(True)  # Confident softmaxes otherwise slow a CPU several times over.
    optimiser = optimiser or Optimiser(network, schedule.weight_decay, schedule.muon)
    last, device = last or Taken(), device_of(network)
    for module in network.modules():
        if isinstance(module, nn.Dropout):
            module.p = schedule.dropout
    weights, start = list(network.parameters()), time.monotonic() - last.seconds
    for rows, divisor, batches in _collated(course, schedule.batches_per_step, last.step):
        if (progress := schedule.progress(last.step, last.seconds)) == 1:
            return
        step, total = last.step + 1, torch.zeros((), device=device)
        network.train()
        for place, batch in batches.items():
            torch.manual_seed(step * schedule.batches_per_step + place)
            loss = course.loss(moved(batch, device)) / divisor
            loss.backward()
            total += loss.detach()
        cluster.add_up_gradients(network)
        nn.utils.clip_grad_norm_(weights, 5.0)
        optimiser.step(schedule.rate(step, progress), step)
        network.eval()
        seconds = cluster.total(time.monotonic() - start, network) / cluster.size()
        yield (last := Taken(step, seconds, total, rows))


class _Steps(Dataset[tuple[int, int, dict[int, Batch]]]):
    """From a step's batches of rows to its counts, and this process's batches by place."""

    def __init__(self, course: Course[Batch]) -> None:
        self._collate, self._count = course.collate, course.count
        self._own = slice(cluster.rank(), None, cluster.size())

    def __getitem__(self, group: list[Rows]) -> tuple[int, int, dict[int, Batch]]:
        own = {place: self._collate(rows) for place, rows in list(enumerate(group))[self._own]}
        return sum(map(len, group)), sum(map(self._count, group)), own


def _collated(
    course: Course[Batch], size: int, done: int
) -> Iterator[tuple[int, int, dict[int, Batch]]]:
    batches = islice(course.batches, done * size, None)
    groups = (list(islice(batches, size)) for _ in count())
    if not course.workers:
        return map(_Steps(course).__getitem__, groups)
    loader = DataLoader(
        _Steps(course),
        batch_size=None,
        sampler=groups,
        num_workers=course.workers,
        pin_memory=torch.cuda.is_available(),
        multiprocessing_context="fork",
    )
    return iter(loader)
