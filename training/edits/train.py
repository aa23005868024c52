"""The edit model's loss, and its training run."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor

from rxndesk.models.edits.network import EditNetwork, Encoded, Steps
from rxndesk.models.graphs import Graph
from training.loop import Report, Rows, Schedule, batches_by_size, train
from training.ragged import Record, Records

ATOMS_PER_BATCH = 1536


def train_edits(network: EditNetwork, run: Path, schedule: Schedule, report: Report) -> bool:
    examples = Records(sorted((run / "examples").glob("*.safetensors")))
    batches = batches_by_size(examples.lengths("atoms"), examples.column("weight"), ATOMS_PER_BATCH)

    def loss_of(rows: Rows) -> Tensor:
        return edit_loss(network, [examples[row] for row in rows])

    return train(network, loss_of, batches, schedule, run / "checkpoint.safetensors", report)


def edit_loss(network: EditNetwork, examples: Sequence[Record]) -> Tensor:
    """The summed negative log-likelihood of the edits, the stop and any stereochemical choices."""
    examples = sorted(examples, key=lambda example: -len(example["edits"]))
    picks, encoded, finished = _picks(network, examples)
    loss = torch.stack([F.nll_loss(*pick, reduction="sum") for pick in picks]).sum()
    sites = [(row, *flip) for row, example in enumerate(examples) for flip in example["flips"]]
    if sites:
        rows, first, second, flipped = torch.tensor(np.array(sites, np.int64), device=loss.device).T
        logits = network.flip(encoded, finished.select(rows), first, second)
        loss = loss + F.binary_cross_entropy_with_logits(logits, flipped.float(), reduction="sum")
    return loss


def drift_loss(network: EditNetwork, parent: EditNetwork, examples: Sequence[Record]) -> Tensor:
    """The summed KL divergence from the parent's choices, along the examples' edits."""
    examples = sorted(examples, key=lambda example: -len(example["edits"]))
    with torch.no_grad():
        theirs = _picks(parent, examples)[0]
    pairs = zip(_picks(network, examples)[0], theirs, strict=True)
    drifts = [F.kl_div(new, old, reduction="sum", log_target=True) for (new, _), (old, _) in pairs]
    return torch.stack(drifts).sum()


def _picks(
    network: EditNetwork, examples: Sequence[Record]
) -> tuple[list[tuple[Tensor, Tensor]], Encoded, Steps]:
    """The log-probabilities of each kind of choice, each with the right ones."""
    encoded = network.encode([Graph(e["atoms"], e["bonds"], e["owners"]) for e in examples])
    going, edits, finished = _replay(network, encoded, examples)
    first, second, label = edits.T
    stop = torch.full_like(finished.mixture, encoded.atoms.shape[1])
    picks = [
        (network.first_atom(encoded, Steps.joined([going, finished])), torch.cat([first, stop])),
        (network.second_atom(encoded, going, first), second),
        (network.label(encoded, going, first, second), label),
    ]
    return picks, encoded, finished


def _replay(
    network: EditNetwork, encoded: Encoded, examples: Sequence[Record]
) -> tuple[Steps, Tensor, Steps]:
    """The steps at which an edit is due, those edits, and each example's last step, in order.

    Examples come longest first, so the unfinished ones are always the first rows.
    """
    steps = network.start(encoded)
    going, edits, finished = [], [], []
    for number in range(len(examples[0]["edits"]) + 1):
        due = [example["edits"][number] for example in examples if number < len(example["edits"])]
        rows = torch.arange(len(steps.mixture), device=steps.mixture.device)
        finished.append(steps.select(rows[len(due) :]))
        going.append(steps.select(rows[: len(due)]))
        edits.append(torch.tensor(np.array(due, np.int64).reshape(-1, 3), device=rows.device))
        if due:
            steps = network.advance(encoded, going[-1], *edits[-1].T)
    return Steps.joined(going), torch.cat(edits), Steps.joined(finished[::-1])
