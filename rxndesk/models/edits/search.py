"""Beam search for the likeliest edit sequences of several mixtures at once."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor

from rxndesk.chem.edits import MAX_EDITS, Edit
from rxndesk.models.edits.network import FAR, EditNetwork, Encoded, Steps
from rxndesk.models.tensors import EXCLUDED

_DEPTH = 10.0
"""A sequence this far below a mixture's best finished one, in log-probability, is dropped."""


@dataclass(frozen=True)
class Sequences:
    """Finished sequences, in no order."""

    edits: list[tuple[Edit, ...]]
    log_probabilities: Tensor
    steps: Steps
    no_reaction: Tensor
    """[B]: the probability of stopping at once. The others are conditional on not doing so."""


def search(network: EditNetwork, encoded: Encoded, symmetry: Tensor, width: int) -> Sequences:
    """`symmetry` [B, N] is the log of the size of an atom's symmetry class for one of its
    members and EXCLUDED for the rest, so that equal picks take up one place in the beam.
    """
    steps = network.start(encoded)
    first_step = network.first_atom(encoded, steps)
    choices = first_step[:, :-1].log_softmax(1)
    scores = choices.new_zeros(len(choices))
    floor = torch.full_like(scores, EXCLUDED / 2)
    history = steps.mixture.new_zeros((len(scores), 0, 3))
    finished: list[tuple[Tensor, Tensor, Steps]] = []

    def best(steps: Steps, totals: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        return _best(steps.mixture, totals, floor, width)

    for _ in range(MAX_EDITS):
        untouched = steps.context[..., 2] > FAR
        rows, first, scores = best(
            steps, scores[:, None] + choices + symmetry[steps.mixture] * untouched
        )
        steps, history = steps.select(rows), history[rows]
        if not len(rows):
            break
        untouched = untouched[rows] & (encoded.relations[steps.mixture, first] > FAR)
        choices = network.second_atom(encoded, steps, first) + symmetry[steps.mixture] * untouched
        rows, second, scores = best(steps, scores[:, None] + choices)
        steps, history, first = steps.select(rows), history[rows], first[rows]
        choices = network.label(encoded, steps, first, second)
        choices = choices.masked_fill(_repeats(history, first, second)[:, None], EXCLUDED)
        rows, label, scores = best(steps, scores[:, None] + choices)
        edit = torch.stack([first[rows], second[rows], label], 1)
        steps = network.advance(encoded, steps.select(rows), *edit.T)
        history = torch.cat([history[rows], edit[:, None]], 1)
        choices, stop = network.first_atom(encoded, steps).split(symmetry.shape[1], 1)
        totals = scores + stop[:, 0]
        finished.append((history, totals, steps))
        floor = floor.scatter_reduce(0, steps.mixture, totals - _DEPTH, "amax")
    return _collect(finished, floor, first_step[:, -1].exp())


def _best(
    owners: Tensor, totals: Tensor, floor: Tensor, width: int
) -> tuple[Tensor, Tensor, Tensor]:
    """The rows, columns and values of each mixture's `width` best `totals` above its floor."""
    values, columns = totals.topk(min(width, totals.shape[1]), 1)
    rows, places = (values > floor[owners, None]).nonzero().T
    values, columns = values[rows, places], columns[rows, places]
    order = values.argsort(descending=True, stable=True)
    order = order[owners[rows[order]].argsort(stable=True)]
    grouped = owners[rows[order]]
    rank = torch.arange(len(order), device=order.device) - torch.searchsorted(grouped, grouped)
    order = order[rank < width]
    return rows[order], columns[order], values[order]


def _repeats(history: Tensor, first: Tensor, second: Tensor) -> Tensor:
    pair = torch.stack([first, second], 1).sort(1).values
    return (history[..., :2].sort(2).values == pair[:, None]).all(2).any(1)


def _collect(
    finished: Sequence[tuple[Tensor, Tensor, Steps]], floor: Tensor, no_reaction: Tensor
) -> Sequences:
    edits: list[tuple[Edit, ...]] = []
    scores, ends = [], []
    for histories, totals, steps in finished:
        kept = totals > floor[steps.mixture]
        edits += (tuple(map(Edit._make, history)) for history in histories[kept].tolist())
        scores.append(totals[kept])
        ends.append(steps.select(kept))
    return Sequences(edits, torch.cat(scores), Steps.joined(ends), no_reaction)
