"""Fitting confidences to how often the recorded product was found."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax

from rxndesk.models.combined import Blend, evidence, pooled
from rxndesk.models.products import Calibration, Proposals, unclaimed
from rxndesk.models.transformer.model import Opinion
from training.products.evaluate import Question

Evidence = Sequence[Sequence[float]]
"""A row for each candidate, and a last one for any other product."""


def fit_calibration(questions: Sequence[Question], raw: Sequence[Proposals]) -> Calibration:
    tables = [
        [
            *((math.log(max(share, 1e-30)), 0.0, 0.0) for share in one.shares),
            (0.0, math.log(unclaimed(one.shares)), 1.0),
        ]
        for one in raw
    ]
    ranks = [q.rank_in(one.products) for q, one in zip(questions, raw, strict=True)]
    a, b, log_c = _likeliest_weights(tables, ranks, (1.0, 1.0, 0.0))
    return Calibration(a, b, round(math.exp(log_c), 4))


def recalibrated(raw: Proposals, calibration: Calibration) -> Proposals:
    shares = zip(raw.products, raw.shares, strict=True)
    return calibration.apply([replace(p, confidence=share) for p, share in shares], raw.no_reaction)


def fit_blend(sure: float, cases: Sequence[tuple[Question, Proposals, Opinion]]) -> Blend:
    tables, ranks = [], []
    for question, first, second in cases:
        products, ours, theirs = pooled(first, second)
        tables.append(evidence(ours, theirs))
        ranks.append(question.rank_in(products))
    return Blend(sure, *_likeliest_weights(tables, ranks, Blend().weights))


def _likeliest_weights(
    tables: Sequence[Evidence], ranks: Sequence[int], start: Sequence[float]
) -> list[float]:
    """Maximise the likelihood of the recorded product, or of its being none of those proposed."""
    values = np.zeros((len(tables), max(map(len, tables)), len(start)))
    padding = np.full(values.shape[:2], -np.inf)
    for row, table in enumerate(tables):
        values[row, : len(table)], padding[row, : len(table)] = table, 0
    truth = [min(rank, len(table) - 1) for rank, table in zip(ranks, tables, strict=True)]

    def loss(weights: np.ndarray) -> float:
        return float(-log_softmax(values @ weights + padding, 1)[range(len(truth)), truth].mean())

    return [round(float(weight), 4) for weight in minimize(loss, start).x]
