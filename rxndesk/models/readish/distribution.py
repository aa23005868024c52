"""A yield as a histogram from 0 to 100%, which can be skewed or have a peak at zero."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating]

BIN_PERCENT = 5.0
CENTRES = np.arange(0, 100 + BIN_PERCENT, BIN_PERCENT)
COVERAGE = 0.9

_EDGES = np.append(CENTRES, CENTRES[-1] + BIN_PERCENT) - BIN_PERCENT / 2
_NOISE_PERCENT = 3.0


def target_histograms(percents: Floats) -> Floats:
    """[rows] → [rows, bins], blurred by a little measurement noise."""
    weights = np.exp(-0.5 * ((np.clip(percents, 0, 100)[:, None] - CENTRES) / _NOISE_PERCENT) ** 2)
    histograms: Floats = weights / weights.sum(1, keepdims=True)
    return histograms


def summarise(histogram: Floats, tail: float) -> tuple[float, float, float]:
    """The mean, and the interval that leaves `tail` of the probability on each side."""
    mean = float(histogram @ CENTRES)
    low, high = np.interp([tail, 1 - tail], _cumulative(histogram), _EDGES).clip(0, 100)
    return mean, min(float(low), mean), max(float(high), mean)


def tail_beyond(histogram: Floats, percent: float) -> float:
    """The largest `tail` whose interval still holds this measurement."""
    below = float(np.interp(np.clip(percent, 0, 100), _EDGES, _cumulative(histogram)))
    return min(below, 1 - below)


def _cumulative(histogram: Floats) -> Floats:
    return np.append(0, np.cumsum(histogram, dtype=np.float64))
