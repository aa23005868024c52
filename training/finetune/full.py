"""Full fine-tuning of yields: training the ReaDISH network itself."""

import copy
from collections.abc import Sequence
from dataclasses import replace
from math import ceil

import numpy as np

from rxndesk.models.experiment import Experiment
from rxndesk.models.readish.distribution import COVERAGE, tail_beyond
from rxndesk.models.readish.features import Features, featurise
from rxndesk.models.readish.model import (
    Memory,
    Standing,
    YieldModel,
    calibration_group,
    experiment_hashes,
    head_of,
)
from rxndesk.models.tuning import HoldOut
from rxndesk.models.yields import YieldKind
from rxndesk.progress import Step
from training import loop
from training.finetune.data import Row
from training.finetune.holdout import Split, try_split
from training.finetune.meter import Meter
from training.runs import mean_loss
from training.yields.train import yield_course

OWN_TABLE = "own"

_EPOCHS, _MOST_ROWS_SHOWN, _FEWEST_STEPS = 25, 50_000, 150
_ROWS_A_STEP = 48
_LEARNING_RATE = 2e-3
_CALIBRATION_FOLDS = 7
_WATCHED_ROWS, _STEPS_A_LOOK = 64, 20
_AT_ONCE = 64


class FullFitter:
    """Every fit starts from the base. Those that are tested keep rows back to set the intervals."""

    def __init__(
        self, base: YieldModel, measure: YieldKind, hold_out: HoldOut, effort: float
    ) -> None:
        self._base, self._measure, self._hold_out, self._effort = base, measure, hold_out, effort
        self._examples: dict[Row, Features] = {}
        self._tails: list[float] = []

    def steps_for(self, rows: Sequence[Row]) -> int:
        shown = min(_EPOCHS * len(rows), _MOST_ROWS_SHOWN)
        return ceil(self._effort * max(shown / _ROWS_A_STEP, _FEWEST_STEPS))

    def prepare(self, rows: Sequence[Row], meter: Meter) -> None:
        for done, row in enumerate(rows):
            if done % _AT_ONCE == 0:
                meter.progress(Step("Describing the reactions", done, len(rows)))
            self._examples[row] = featurise(row.experiment, self._base.network.config.shingling)

    def fit_to_test(self, rows: Sequence[Row], meter: Meter) -> YieldModel:
        trained, kept_back = self._keep_back(rows)
        model = self._train(trained, kept_back, self.steps_for(rows), "Training", meter)
        tails = self._tails_of(model, kept_back)
        self._tails += tails
        return self._calibrated(model, tails)

    def learn_from_test(self, model: YieldModel, rows: Sequence[Row]) -> None:
        """Once they have judged a fit, the test rows help to set the final model's intervals."""
        self._tails += self._tails_of(model, rows)

    def fit_to_all(self, rows: Sequence[Row], meter: Meter) -> YieldModel:
        model = self._train(rows, [], self.steps_for(rows), "Training on all rows", meter)
        return self._calibrated(model, self._tails)

    def _keep_back(self, rows: Sequence[Row]) -> tuple[list[Row], list[Row]]:
        """Rows as unlike the others as the test rows are, if the data allows it."""
        for hold_out in (self._hold_out, HoldOut.PRODUCT, HoldOut.RANDOM):
            split = try_split(rows, hold_out, 1, folds=_CALIBRATION_FOLDS)
            if isinstance(split, Split):
                return split.parts(rows)[0]
        return list(rows), []

    def _train(
        self, rows: Sequence[Row], watched: Sequence[Row], steps: int, doing: str, meter: Meter
    ) -> YieldModel:
        network = copy.deepcopy(self._base.network)
        both = [*rows, *watched[:: ceil(len(watched) / _WATCHED_ROWS) or 1]]
        features, sample = [self._examples[row] for row in both], np.arange(len(rows), len(both))
        course = yield_course(
            network,
            features.__getitem__,
            np.array([len(one.tokens) for one in features]),
            (np.arange(len(both)) < len(rows)).astype(np.float32),
            [(self._measure, row.percent) for row in both],
            _ROWS_A_STEP,
        )
        schedule = loop.Schedule(steps, _LEARNING_RATE, 0.1, warm_up_steps=ceil(steps / 20))
        for taken in loop.steps(network, course, schedule):
            values = {"training": float(taken.loss)}
            if len(sample) and taken.step % _STEPS_A_LOOK == 1:
                values["validation"] = mean_loss(network, course, sample)
            meter.tick(doing, values)
        memory = self._memory([row.experiment for row in rows])
        return YieldModel(network.half().float(), memory, self._base.tails, "", self._measure)

    def _memory(self, experiments: Sequence[Experiment]) -> Memory:
        key, tables = (self._measure, OWN_TABLE), self._base.memory.tables
        own = frozenset(one for each in experiments for one in experiment_hashes(each))
        return Memory({**tables, key: own | tables.get(key, frozenset())})

    def _tails_of(self, model: YieldModel, rows: Sequence[Row]) -> list[float]:
        histograms = model.histograms([row.experiment for row in rows])[:, head_of(self._measure)]
        return [tail_beyond(own, row.percent) for own, row in zip(histograms, rows, strict=True)]

    def _calibrated(self, model: YieldModel, tails: Sequence[float]) -> YieldModel:
        """Split-conformal: with too few rows to promise 90%, the interval is the whole scale."""
        rank = int((1 - COVERAGE) * (len(tails) + 1) + 1e-9)
        tail = sorted(tails)[rank - 1] if rank else 0.0
        # Rows held out at random are too like the others to speak for new molecules.
        for_new = min(tail, 0.01) if self._hold_out == HoldOut.RANDOM else tail
        own = {
            calibration_group(self._measure, one): tail if one == Standing.KNOWN else for_new
            for one in Standing
        }
        return replace(model, tails={**model.tails, **own})
