"""The yield model's examples, its loss and its training run."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal

import msgspec
import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor

from rxndesk.models.graphs import Graph
from rxndesk.models.readish.distribution import CENTRES, target_histograms
from rxndesk.models.readish.features import Caps, Features, featurise
from rxndesk.models.readish.model import head_of
from rxndesk.models.readish.network import Readish
from training.loop import Report, Rows, Schedule, batches_by_size, train
from training.ragged import Record, Records, save_records
from training.yields.data import PATENTS, Measured, Part, read_measurements, split

Stage = Literal["patents", "yields"]
"""The first has patent yields alone. It is the base for any benchmark on the tables."""

TOKENS_PER_BATCH = 3072
PATENT_WEIGHT = 0.5
"""Patent yields are noisy, and soon memorised if they are shown as often as the tables."""
HIDDEN_CONDITIONS_SHARE = 0.25
"""Users often give no temperature or time, so training sometimes hides them too."""


def prepare(data: Path, run: Path, caps: Caps) -> None:
    """Write all the rows with their split, and the features of the training rows."""
    run.mkdir(parents=True, exist_ok=True)
    rows = read_measurements(data)
    parts = list(zip(rows, split(rows), strict=True))
    (run / "rows.json").write_bytes(msgspec.json.encode(parts))
    records = [example(row, caps) for row, part in parts if part == "train"]
    save_records(run / "examples.safetensors", records)


def prepared_rows(run: Path, wanted: Part, stage: Stage = "yields") -> list[Measured]:
    parts = msgspec.json.decode((run / "rows.json").read_bytes(), type=list[tuple[Measured, Part]])
    return [row for row, part in parts if part == wanted and _is_in(stage, row)]


def _is_in(stage: Stage, row: Measured) -> bool:
    return stage == "yields" or row.table == PATENTS


def example(row: Measured, caps: Caps) -> Record:
    arrays = dict(vars(featurise(row.experiment, caps)))
    graph = arrays.pop("graph")
    return {
        **arrays,
        **vars(graph),
        "kind": np.array([head_of(row.kind)]),
        "percent": np.array([row.percent], np.float32),
        "weight": np.array([PATENT_WEIGHT if row.table == PATENTS else 1], np.float32),
    }


def train_yields(
    network: Readish, run: Path, stage: Stage, schedule: Schedule, report: Report
) -> bool:
    examples = Records([run / "examples.safetensors"])
    weights = examples.column("weight") * [_is_in(stage, r) for r in prepared_rows(run, "train")]
    batches = batches_by_size(examples.lengths("tokens"), weights, TOKENS_PER_BATCH)

    def loss_of(rows: Rows) -> Tensor:
        return yield_loss(network, [examples[row] for row in rows])

    return train(
        network, loss_of, batches, schedule, run / f"{stage}-checkpoint.safetensors", report
    )


def yield_loss(network: Readish, examples: Sequence[Record]) -> Tensor:
    """Cross-entropy plus the ranked probability score, for each row's own kind of yield.

    Both reward an honest histogram. The second also knows that a near miss beats a far one.
    """
    shown = (torch.rand(len(examples)) >= HIDDEN_CONDITIONS_SHARE).tolist()
    logits = network([_features(e, show) for e, show in zip(examples, shown, strict=True)])
    kinds = [int(example["kind"][0]) for example in examples]
    own = logits.view(len(examples), -1, len(CENTRES))[list(range(len(examples))), kinds]
    percents = np.concatenate([example["percent"] for example in examples])
    targets = own.new_tensor(target_histograms(percents))
    ranked: Tensor = (own.softmax(1) - targets).cumsum(1).square().sum()
    return F.cross_entropy(own, targets, reduction="sum") + ranked


def _features(example: Record, with_conditions: bool) -> Features:
    return Features(
        Graph(example["atoms"], example["bonds"], example["owners"]),
        example["tokens"],
        example["members"],
        example["shares"],
        example["pairs"],
        example["conditions"] * with_conditions,
    )
