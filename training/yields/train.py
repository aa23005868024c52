"""The yield model's examples, its loss and its training run."""

from collections.abc import Callable, Collection, Sequence
from functools import partial
from pathlib import Path

import numpy as np
import torch.nn.functional as F
from numpy.typing import NDArray
from torch import Tensor

from rxndesk.models.readish.distribution import CENTRES, target_histograms
from rxndesk.models.readish.features import Features, Shingling
from rxndesk.models.readish.model import head_of
from rxndesk.models.readish.network import Readish
from rxndesk.models.yields import YieldKind
from training import runs
from training.loop import Course, Rows, Schedule
from training.options import Training
from training.ragged import Record
from training.readish.examples import Examples, prepare_examples, record_of
from training.readish.heads import Labelled, course_of
from training.yields.data import PATENTS, Measured, Part, Recorded, measured, recorded_yields, split

SCHEDULES = {
    "patents": Schedule(600, 1.5e-3, 0.1, warm_up_steps=30, dropout=0.1),
    "yields": Schedule(3000, 2e-3, 0.1, warm_up_steps=50, dropout=0.1),
}
"""The first stage has patent yields alone. It is the base for any benchmark on the tables."""

ROWS_PER_BATCH = 256
_PATENT_WEIGHT = 0.15
"""Patent yields are noisy, and soon memorised if they are shown as often as the tables."""
_HIDDEN_CONDITIONS_SHARE = 0.25
_FLAT_SHARE = 0.2


def prepare(
    data: Path, folder: Path, shingling: Shingling, workers: int, patent_count: int | None = None
) -> None:
    recorded = recorded_yields(data, patent_count)
    prepare_examples(recorded, partial(_read, shingling), folder / "yields", workers)


def _read(shingling: Shingling, recorded: Recorded) -> tuple[Measured, Record] | None:
    row = measured(recorded)
    return (row, record_of(row.experiment, shingling, _FLAT_SHARE)) if row else None


class Prepared(Examples[Measured]):
    def __init__(self, folder: Path) -> None:
        super().__init__(folder / "yields", Measured)
        self.tables = np.array([row.table for row in self.rows])
        self._parts = np.array(split(self.rows))

    def part(self, part: Part, tables: Collection[str]) -> Rows:
        return np.flatnonzero((self._parts == part) & np.isin(self.tables, list(tables)))


def train_yields(
    network: Readish,
    prepared: Prepared,
    tables: Collection[str],
    training: Training,
    usual: Schedule,
    stage: str,
) -> runs.Ending:
    weights = np.zeros(len(prepared.rows), np.float32)
    weights[prepared.part("train", tables)] = 1
    if len(tables) > 1:
        weights[prepared.tables == PATENTS] *= _PATENT_WEIGHT
    results = [(row.kind, row.percent) for row in prepared.rows]
    size = training.batch_size or ROWS_PER_BATCH
    course = yield_course(
        network, prepared.features, prepared.sizes, weights, results, size, training.loaders
    )
    valid = prepared.part("valid", tables)
    validate = partial(runs.mean_loss, network, course, valid) if len(valid) else None
    return runs.train(network, course, training.schedule(usual), training.run(stage), validate)


def yield_course(
    network: Readish,
    features: Callable[[int], Features],
    sizes: NDArray[np.integer],
    weights: NDArray[np.floating],
    results: Sequence[tuple[YieldKind, float]],
    rows_per_batch: int,
    workers: int = 0,
) -> Course[Labelled]:
    heads = [head_of(kind) for kind, _ in results]
    histograms = target_histograms(np.array([percent for _, percent in results]))
    targets = np.column_stack([heads, histograms]).astype(np.float32)
    hidden = _HIDDEN_CONDITIONS_SHARE
    return course_of(
        network, features, sizes, weights, targets, _loss, rows_per_batch, hidden, workers
    )


def _loss(outputs: Tensor, targets: Tensor) -> Tensor:
    """Cross-entropy plus the ranked probability score, for each row's own kind of yield.

    Both reward an honest histogram. The second also knows that a near miss beats a far one.
    """
    heads, histograms = targets[:, :1, None].long(), targets[:, 1:]
    own = outputs.unflatten(1, (-1, len(CENTRES))).take_along_dim(heads, 1)[:, 0]
    ranked: Tensor = (own.softmax(1) - histograms).cumsum(1).square().sum()
    return F.cross_entropy(own, histograms, reduction="sum") + ranked
