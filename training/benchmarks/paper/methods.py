"""The methods that are compared. Each predicts a task's test rows from its training rows alone."""

from dataclasses import dataclass, replace
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from rxndesk.models.files import load_model
from rxndesk.models.loading import build
from rxndesk.models.quick.model import fit_quick
from rxndesk.models.readish.features import Features, Shingling, featurise
from rxndesk.models.readish.file import load_network
from rxndesk.models.readish.network import Readish
from rxndesk.models.yields import YieldKind
from training.benchmarks.paper.fitting import Regression
from training.benchmarks.paper.tasks import Task, experiments, raw_rows, targets
from training.precision import fast_arithmetic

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


@dataclass(frozen=True)
class Bench:
    data: Path
    pretrained: Path
    patents: Path
    device: torch.device

    def network(self, task: Task, seed: int = 0, ablation: str = "whole") -> Predictions:
        torch.manual_seed(seed)
        body = load_network(load_model(self.pretrained), self.device)
        if ablation == "no-pre-training":
            body = Readish(body.config).to(self.device)
        changes, of_shingling = ABLATIONS[ablation]
        changes = changes | {"shingling": replace(body.config.shingling, **of_shingling)}
        features = _features(self.data, task.table.name, changes["shingling"])
        truth, train = targets(self.data, task.table.name), task.rows(self.data, "train")
        mean, scale = truth[train].mean(), truth[train].std()
        regression = Regression(features, ((truth - mean) / scale).astype(np.float32))
        valid, most = task.validation(self.data, seed), task.table.most_steps
        with fast_arithmetic():
            network = regression.fitted(body.with_head(1, **changes), train, valid, most)
        outputs = regression.predict(network, task.rows(self.data, "test"))
        return _within(mean + scale * outputs, truth[train])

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
