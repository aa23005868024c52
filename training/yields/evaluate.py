"""Scoring the yield model on held-out rows, and calibrating its interval."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from rxndesk.models.readish.distribution import COVERAGE, tail_beyond
from rxndesk.models.readish.model import YieldModel, calibration_group, head_of
from rxndesk.models.yields import YIELDS
from training.yields.data import Measured

_FEWEST_ROWS = 50


def fit_tails(model: YieldModel, rows: Sequence[Measured]) -> dict[str, float]:
    """Split-conformal calibration: the widest tails that leave 90% of these rows inside."""
    tails = defaultdict(list)
    for row, histograms in zip(rows, model.histograms([r.experiment for r in rows]), strict=True):
        group = calibration_group(
            row.kind, row.kind in model.memory.kinds_that_know(row.experiment)
        )
        tails[group].append(tail_beyond(histograms[head_of(row.kind)], row.percent))
    groups = [calibration_group(kind, known) for kind in YIELDS for known in (True, False)]
    return {
        group: float(np.quantile(tails[group], 1 - COVERAGE, method="lower"))
        if len(tails[group]) >= _FEWEST_ROWS
        else (1 - COVERAGE) / 2
        for group in groups
    }


def score(
    model: YieldModel, rows: Sequence[Measured], training_rows: Sequence[Measured]
) -> dict[str, dict[str, float]]:
    """For each calibration group, the error beside that of two constant guesses, and coverage."""
    seen = defaultdict(list)
    for row in training_rows:
        seen[row.kind.value].append(row.percent)
        seen[row.table].append(row.percent)
    average = {name: np.mean(percents) for name, percents in seen.items()}
    results = defaultdict(list)
    estimates = model.estimate([row.experiment for row in rows], [row.kind for row in rows])
    for row, estimate in zip(rows, estimates, strict=True):
        truth = float(np.clip(row.percent, 0, 100))
        errors = [abs(truth - p) for p in (estimate.percent, average[row.kind], average[row.table])]
        inside = estimate.low <= truth <= estimate.high
        group = calibration_group(row.kind, estimate.known)
        results[group].append((*errors, 100 * inside, estimate.high - estimate.low))
    names = ("error", "error_of_kind_average", "error_of_table_average", "coverage", "width")
    return {
        group: {"rows": len(own)} | dict(zip(names, np.mean(own, 0).round(1).tolist(), strict=True))
        for group, own in sorted(results.items())
    }
