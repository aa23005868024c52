"""What every head learns from: batches of reactions with their targets."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from rxndesk.models.readish.batch import Reactions
from rxndesk.models.readish.features import Features
from rxndesk.models.readish.network import Readish
from training.loop import Course, Rows, batches_by_size
from training.precision import mixed_precision

Loss = Callable[[Tensor, Tensor], Tensor]
"""From outputs and targets to their summed loss."""

_MIXING = 12
"""Batches mix rows over this range of sizes: in a screen, equal size means equal reagents."""


class Labelled(NamedTuple):
    reactions: Reactions
    targets: Tensor


def course_of(
    network: Readish,
    features: Callable[[int], Features],
    sizes: NDArray[np.integer],
    weights: NDArray[np.floating],
    targets: NDArray[Any],
    loss: Loss,
    rows_per_batch: int,
    hidden_share: float = 0.0,
    workers: int = 0,
) -> Course[Labelled]:
    """`hidden_share` of the rows are shown without their conditions, as users often give them."""

    def collate(rows: Rows) -> Labelled:
        return Labelled(Reactions.of(list(map(features, rows))), torch.from_numpy(targets[rows]))

    def batch_loss(batch: Labelled) -> Tensor:
        reactions = batch.reactions
        if hidden_share and network.training:
            shown = torch.rand_like(reactions.conditions[:, :1]) >= hidden_share
            reactions = reactions._replace(
                conditions=reactions.conditions * shown, amounts=reactions.amounts * shown
            )
        with mixed_precision(network):
            summaries = network(reactions)
        return loss(network.head(summaries), batch.targets)

    budget = int(rows_per_batch * np.average(sizes, weights=weights))
    batches = batches_by_size(sizes, weights, budget, sizes / _MIXING)
    return Course(batches, collate, batch_loss, workers=workers)
