"""The methods that are compared. Each predicts a task's test rows from its training rows alone."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache, lru_cache, partial
from pathlib import Path
from typing import Any

import numpy as np
import torch
import torch.nn.functional as F
from numpy.typing import NDArray

from rxndesk.models.files import load_model
from rxndesk.models.loading import build
from rxndesk.models.quick.model import fit_quick
from rxndesk.models.readish.features import Features, Shingling, featurise
from rxndesk.models.readish.file import load_network
from rxndesk.models.readish.network import Readish
from rxndesk.models.yields import YieldKind
from training import loop
from training.benchmarks.paper.tasks import Task, experiments, raw_rows, targets
from training.loop import Rows
from training.precision import fast_arithmetic
from training.readish.examples import summaries
from training.readish.heads import course_of

Predictions = NDArray[np.float64]

ABLATIONS: dict[str, tuple[dict[str, Any], dict[str, Any]]] = {
    "whole": ({}, {}),
    "no-pair-bias": ({"geometric": False, "structural": False}, {}),
    "no-geometric-distance": ({"geometric": False}, {}),
    "no-structural-distance": ({"structural": False}, {}),
    "union-of-shingles": ({}, {"strategy": "union"}),
    "no-pre-training": ({}, {}),
    "radius-2": ({}, {"radius": 2}),
    "radius-4": ({}, {"radius": 4}),
}
"""Changes to the network, and to its shingling."""

_ROWS_PER_BATCH, _LEARNING_RATE, _WEIGHT_DECAY, _DROPOUT = 128, 2.5e-3, 0.1, 0.05
_LOOKS = 14
_NEARLY_BEST = 1.02
"""The validation error wanders, so the latest look that is this near the best one is taken."""


@dataclass(frozen=True)
class Bench:
    data: Path
    pretrained: Path
    patents: Path
    device: torch.device

    def network(self, task: Task, seed: int = 0, ablation: str = "whole") -> Predictions:
        """A trial without the validation part chooses the steps for a run on all training rows."""
        torch.manual_seed(seed)
        body = load_network(load_model(self.pretrained), self.device)
        if ablation == "no-pre-training":
            body = Readish(body.config).to(self.device)
        changes, of_shingling = ABLATIONS[ablation]
        changes = changes | {"shingling": replace(body.config.shingling, **of_shingling)}
        features = _features(self.data, task.table.name, changes["shingling"])
        truth, train = targets(self.data, task.table.name), task.rows(self.data, "train")
        mean, scale = truth[train].mean(), truth[train].std()
        scaled = ((truth - mean) / scale).astype(np.float32)[:, None]

        def fit(network: Readish, rows: Rows, steps: int) -> Iterator[loop.Taken]:
            weights = np.isin(np.arange(len(truth)), rows).astype(np.float32)
            sizes, loss = np.ones(len(truth), int), partial(F.mse_loss, reduction="sum")
            batch = -(-len(rows) // -(-len(rows) // _ROWS_PER_BATCH)) + 1
            course = course_of(network, features.__getitem__, sizes, weights, scaled, loss, batch)
            schedule = loop.Schedule(
                steps, _LEARNING_RATE, _WEIGHT_DECAY, 1, steps // 20 + 1, dropout=_DROPOUT
            )
            return loop.steps(network, course, schedule)

        def predict(network: Readish, rows: Rows) -> Predictions:
            made = summaries(network, [features[row] for row in rows])
            outputs = network.head(network.norm.weight.new_tensor(made)).detach().cpu().numpy()
            return _within(mean + scale * outputs[:, 0], truth[train])

        valid, most = task.validation(self.data, seed), task.table.most_steps
        looks = {round(most * (look / _LOOKS) ** 2) for look in range(2, _LOOKS + 1)}
        trial, final = (body.with_head(1, **changes) for _ in range(2))
        with fast_arithmetic():
            errors = {
                taken.step: np.mean((predict(trial, valid) - truth[valid]) ** 2)
                for taken in fit(trial, np.setdiff1d(train, valid), most)
                if taken.step in looks
            }
            steps = max(s for s, e in errors.items() if e <= _NEARLY_BEST * min(errors.values()))
            for _ in fit(final, train, steps):
                pass
        return predict(final, task.rows(self.data, "test"))

    def process(self, task: Task) -> Predictions:
        """The app's quick mode, with the targets stretched to its scale of 0 to 100."""
        truth, train = targets(self.data, task.table.name), task.rows(self.data, "train")
        every, low, span = (
            experiments(self.data, task.table.name),
            truth[train].min(),
            np.ptp(truth[train]),
        )
        percents = (100 * (truth[train] - low) / span).tolist()
        model = fit_quick(_base(self.patents), YieldKind.ASSAY, [every[r] for r in train], percents)
        estimates = model.estimate([every[row] for row in task.rows(self.data, "test")])
        return np.array([low + span * one.percent / 100 for one in estimates])

    def xgboost(self, task: Task) -> Predictions:
        """On DRFP fingerprints. The validation part chooses the number of trees."""
        from xgboost import XGBRegressor

        bits, truth = _drfp(self.data, task.table.name), targets(self.data, task.table.name)
        valid = task.validation(self.data, 0)
        train = np.setdiff1d(task.rows(self.data, "train"), valid)
        settings = {"learning_rate": 0.1, "max_depth": 12, "min_child_weight": 6, "subsample": 0.8}
        bits = bits[:, bits[task.rows(self.data, "train")].std(0) > 0]
        trial = XGBRegressor(
            n_estimators=2000, early_stopping_rounds=20, colsample_bytree=0.6, **settings
        )
        trial.fit(bits[train], truth[train], eval_set=[(bits[valid], truth[valid])], verbose=False)
        final = XGBRegressor(
            n_estimators=trial.best_iteration + 1, colsample_bytree=0.6, **settings
        )
        train = task.rows(self.data, "train")
        predicted = final.fit(bits[train], truth[train]).predict(bits[task.rows(self.data, "test")])
        return _within(predicted, truth[train])


def _within(predicted: Predictions, seen: Predictions) -> Predictions:
    return np.asarray(predicted.clip(seen.min(), seen.max()))


@cache
def _base(path: Path) -> Any:
    return build(load_model(path))


@lru_cache(maxsize=2)
def _features(data: Path, table: str, shingling: Shingling) -> list[Features]:
    return [featurise(one, shingling) for one in experiments(data, table)]


@lru_cache(maxsize=1)
def _drfp(data: Path, table: str) -> NDArray[np.uint8]:
    from drfp import DrfpEncoder

    texts = [row["reaction"].split()[0] for row in raw_rows(data, table)]
    return np.array(DrfpEncoder.encode(texts, n_folded_length=2048))
