"""Training ReaDISH on one table, for as long as its validation rows advise.

A *trial* leaves those rows out, holds the learning rate, and watches a running average of the
weights. Training then goes on from the best average, on all the training rows, for half as long
again while the rate falls. That costs half as much as starting afresh with the chosen steps.
"""

import copy
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np
import torch
import torch.nn.functional as F
from numpy.typing import NDArray

from rxndesk.models.readish.features import Features
from rxndesk.models.readish.network import Readish
from training import loop
from training.loop import Rows
from training.readish.examples import summaries
from training.readish.heads import course_of

_ROWS_PER_BATCH, _LEARNING_RATE, _WEIGHT_DECAY, _WARM_UP_STEPS = 64, 6e-3, 0.1, 20
"""This rate, without dropout, was chosen on two tables that are not in the benchmark."""
_AVERAGED_SHARE = 0.1
"""The average leans on about this last part of the steps so far."""
_LOOKS, _PATIENCE = 16, 5
_NEARLY_BEST = 1.02
"""The validation error wanders, so the latest look that is this near the best one is taken."""


class Look(NamedTuple):
    step: int
    error: float
    network: Readish


@dataclass(frozen=True)
class Regression:
    features: Sequence[Features]
    results: NDArray[np.float32]
    """In standard deviations from the training rows' mean."""

    def fitted(self, network: Readish, train: Rows, valid: Rows, most_steps: int) -> Readish:
        best = self.trial(network, np.setdiff1d(train, valid), valid, most_steps)
        for _ in self._steps(best.network, train, best.step // 2 + 1, falling_share=1):
            pass
        return best.network

    def trial(self, network: Readish, train: Rows, valid: Rows, most_steps: int) -> Look:
        due = {round(most_steps * (look / _LOOKS) ** 2) for look in range(2, _LOOKS + 1)}
        average, looks = copy.deepcopy(network).eval(), list[Look]()
        for taken in self._steps(network, train, most_steps, falling_share=1 / most_steps):
            pull = 1 / (1 + _AVERAGED_SHARE * (taken.step - 1))
            for mean, weight in zip(average.parameters(), network.parameters(), strict=True):
                mean.detach().lerp_(weight.detach(), pull)
            if taken.step in due:
                error = np.mean((self.predict(average, valid) - self.results[valid]) ** 2)
                looks.append(Look(taken.step, float(error), copy.deepcopy(average)))
                if _best(looks) not in looks[-_PATIENCE:]:
                    break
        return _best(looks)

    @torch.no_grad()
    def predict(self, network: Readish, rows: Rows) -> NDArray[np.float32]:
        made = summaries(network, [self.features[row] for row in rows])
        return np.asarray(network.head(network.norm.weight.new_tensor(made))[:, 0].cpu())

    def _steps(
        self, network: Readish, rows: Rows, steps: int, falling_share: float
    ) -> Iterator[loop.Taken]:
        count = len(self.results)
        batches_an_epoch = -(-len(rows) // _ROWS_PER_BATCH)
        course = course_of(
            network,
            self.features.__getitem__,
            np.ones(count, int),
            np.isin(np.arange(count), rows).astype(np.float32),
            self.results[:, None],
            partial(F.mse_loss, reduction="sum"),
            len(rows) // batches_an_epoch + 2,  # So that no batch is a few rows left over.
        )
        schedule = loop.Schedule(
            steps, _LEARNING_RATE, _WEIGHT_DECAY, 1, _WARM_UP_STEPS, falling_share
        )
        return loop.steps(network, course, schedule)


def _best(looks: Sequence[Look]) -> Look:
    least = min(look.error for look in looks)
    return [look for look in looks if look.error <= _NEARLY_BEST * least][-1]
