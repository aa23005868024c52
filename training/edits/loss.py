"""The edit model's batches and losses."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor

from rxndesk.models.edits.network import EditNetwork, Encoded, Mixtures, Steps
from rxndesk.models.graphs import Graph
from rxndesk.models.tensors import integers
from training.precision import mixed_precision
from training.ragged import Record


class EditBatch(NamedTuple):
    """Examples come longest first, so the unfinished ones are always the first rows."""

    mixtures: Mixtures
    edits: Tensor  # [edits, 3]: every example's first, then the second ones, and so on
    counts: Sequence[int]  # how many examples have each of those
    flips: Tensor  # [sites, 4]: example, two atoms, and whether it flips

    @classmethod
    def of(cls, examples: Sequence[Record]) -> "EditBatch":
        examples = sorted(examples, key=lambda example: -len(example["edits"]))
        numbers = np.array([number for one in examples for number in range(len(one["edits"]))], int)
        edits = np.concatenate([example["edits"] for example in examples])
        flips = [(row, *flip) for row, example in enumerate(examples) for flip in example["flips"]]
        return cls(
            Mixtures.of([Graph(one["atoms"], one["bonds"], one["owners"]) for one in examples]),
            integers(edits[numbers.argsort(kind="stable")]),
            np.bincount(numbers).tolist(),
            integers(flips).view(-1, 4),
        )


def edit_loss(network: EditNetwork, batch: EditBatch) -> Tensor:
    """The summed negative log-likelihood of the edits, the stop and any stereochemical choices."""
    picks, encoded, finished = _picks(network, batch)
    loss = torch.stack([F.nll_loss(*pick, reduction="sum") for pick in picks]).sum()
    if len(batch.flips):
        rows, first, second, flipped = batch.flips.T
        logits = network.flip(encoded, finished.select(rows), first, second)
        loss = loss + F.binary_cross_entropy_with_logits(logits, flipped.float(), reduction="sum")
    return loss


def drift_loss(network: EditNetwork, parent: EditNetwork, batch: EditBatch) -> Tensor:
    """The summed KL divergence from the parent's choices, along the examples' edits."""
    with torch.no_grad():
        theirs = _picks(parent, batch)[0]
    pairs = zip(_picks(network, batch)[0], theirs, strict=True)
    drifts = [F.kl_div(new, old, reduction="sum", log_target=True) for (new, _), (old, _) in pairs]
    return torch.stack(drifts).sum()


def _picks(
    network: EditNetwork, batch: EditBatch
) -> tuple[list[tuple[Tensor, Tensor]], Encoded, Steps]:
    """The log-probabilities of each kind of choice, each with the right ones."""
    with mixed_precision(network):  # The decoder is small, and its logits need the precision.
        encoded = network.encode(batch.mixtures)
    going, finished = _replay(network, encoded, batch)
    first, second, label = batch.edits.T
    stop = torch.full_like(finished.mixture, encoded.atoms.shape[1])
    picks = [
        (network.first_atom(encoded, Steps.joined([going, finished])), torch.cat([first, stop])),
        (network.second_atom(encoded, going, first), second),
        (network.label(encoded, going, first, second), label),
    ]
    return picks, encoded, finished


def _replay(network: EditNetwork, encoded: Encoded, batch: EditBatch) -> tuple[Steps, Steps]:
    """The steps at which an edit is due, and each example's last step, in order."""
    steps, start = network.start(encoded), 0
    going, finished = [steps.select(slice(0))], []
    for count in batch.counts:
        finished.append(steps.select(slice(count, None)))
        going.append(steps.select(slice(count)))
        steps = network.advance(encoded, going[-1], *batch.edits[start : start + count].T)
        start += count
    return Steps.joined(going), Steps.joined([steps, *finished[::-1]])
