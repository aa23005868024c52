"""Judging a new model against the old one and the average, on held-out rows."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.special import stdtrit

from rxndesk.models.tuning import Score
from rxndesk.models.yields import YieldEstimate
from training.finetune.data import Row

Floats = NDArray[np.float64]

_CONFIDENCE = 0.95
_LEAST_GAIN = 0.03
"""A smaller share of the rival's error is not worth a change of model, however certain."""
_PARITY_POINTS = 600


def beats(ours: Floats, theirs: Floats, rows: Sequence[Row]) -> bool:
    """Whether our errors are the smaller by more than luck: a paired, one-sided t-test.

    Repeats of a reaction count once. Squared errors must be smaller too, since always guessing
    the median would beat the average on absolute ones without having learned a thing.
    """
    _, reaction = np.unique([row.key for row in rows], return_inverse=True)
    gains = np.bincount(reaction, np.abs(theirs) - np.abs(ours)) / np.bincount(reaction)
    margin = stdtrit(len(gains) - 1, _CONFIDENCE) * gains.std(ddof=1) / len(gains) ** 0.5
    return bool(
        gains.mean() > margin
        and np.abs(ours).mean() < (1 - _LEAST_GAIN) * np.abs(theirs).mean()
        and np.square(ours).mean() < np.square(theirs).mean()
    )


def measured(rows: Sequence[Row]) -> Floats:
    return np.array([row.percent for row in rows], np.float64)


def errors_of(estimates: Sequence[YieldEstimate], rows: Sequence[Row]) -> Floats:
    return np.array([one.percent for one in estimates], np.float64) - measured(rows)


def score(errors: Floats, rows: Sequence[Row], estimates: Sequence[YieldEstimate] = ()) -> Score:
    truth = measured(rows)
    r2 = round(float(1 - np.square(errors).mean() / truth.var()), 3) if np.ptp(truth) else None
    inside = [one.low <= value <= one.high for one, value in zip(estimates, truth, strict=False)]
    coverage = round(100 * float(np.mean(inside)), 1) if estimates else None
    return Score(round(float(np.abs(errors).mean()), 2), r2, coverage)


def parity(
    estimates: Sequence[YieldEstimate], rows: Sequence[Row]
) -> tuple[tuple[float, float], ...]:
    """Rows are in the order of their hashes, so every nth is a fair sample."""
    pairs = zip(rows, estimates, strict=True)
    points = [(round(row.percent, 1), round(one.percent, 1)) for row, one in pairs]
    return tuple(points[:: -(-len(points) // _PARITY_POINTS)])
