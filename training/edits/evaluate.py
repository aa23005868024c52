"""Scoring a product model on recorded reactions, and calibrating its confidence."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray

from rxndesk.chem.normal_form import main_species, species
from rxndesk.chem.parser import parse_reaction
from rxndesk.chem.reaction import without_stereo
from rxndesk.errors import InputError
from rxndesk.models.products import Calibration, ProductModel, Proposals, unclaimed
from training.corpus import patent_rows

_NOT_PROPOSED = 1_000
_CALIBRATION_BINS = 10


@dataclass(frozen=True)
class Attempt:
    proposals: Proposals
    rank: int
    """Of the recorded product, from 0."""


def attempt(model: ProductModel, data: Path, name: str, rows: int | None) -> list[Attempt]:
    """Predict a set's first rows. The parser strips their atom maps, and reorders their atoms.

    Stereochemistry must match in `stereo_test` alone, since the other sets record none. A row
    that cannot be read counts as a miss.
    """
    compared = str if name == "stereo_test" else without_stereo
    cases, unreadable = [], []
    for row in islice(patent_rows(data, name), rows):
        try:
            reaction = parse_reaction(row["reaction"])
            cases.append((species(reaction.inputs), compared(main_species(reaction.products))))
        except InputError:
            unreadable.append(Attempt(Proposals((), 1.0), _NOT_PROPOSED))
    attempts = []
    for (_, truth), proposals in zip(cases, model.propose([c[0] for c in cases]), strict=True):
        found = [compared(product.smiles) for product in proposals.products]
        attempts.append(Attempt(proposals, found.index(truth) if truth in found else _NOT_PROPOSED))
    return attempts + unreadable


def score(attempts: Sequence[Attempt]) -> dict[str, float]:
    ranks = np.array([one.rank for one in attempts])
    tops = (one.proposals.products[:1] for one in attempts)
    confidence = np.array([top[0].confidence if top else 0.0 for top in tops])
    bins = np.minimum(confidence * _CALIBRATION_BINS, _CALIBRATION_BINS - 1).astype(int)
    gaps = np.bincount(bins, weights=confidence - (ranks == 0))
    scores = {f"top_{k}": float(np.mean(ranks < k)) for k in (1, 2, 3, 5)}
    scores["confidence_auc"] = _auc(confidence[ranks == 0], confidence[ranks > 0])
    scores["calibration_error"] = np.abs(gaps).sum() / len(ranks)
    return {"rows": len(ranks)} | {name: round(float(v), 4) for name, v in scores.items()}


def fit_calibration(uncalibrated: Sequence[Attempt]) -> Calibration:
    """Maximise the likelihood of the recorded product, or of its being none of those proposed."""
    attempts = [one for one in uncalibrated if one.proposals.products]
    width = max(len(one.proposals.products) for one in attempts)
    logs = torch.full((len(attempts), width), -1e3)
    rest = torch.zeros(len(attempts), 1)
    for row, one in enumerate(attempts):
        reacts = max(1 - one.proposals.no_reaction, 1e-9)
        shares = [product.confidence / reacts for product in one.proposals.products]
        logs[row, : len(shares)] = torch.tensor(shares).clamp(min=1e-30).log()
        rest[row] = np.log(unclaimed(shares))
    truth = torch.tensor([min(one.rank, width) for one in attempts])
    parameters = torch.tensor([1.0, 1.0, 0.0], requires_grad=True)
    optimiser = torch.optim.LBFGS([parameters], max_iter=100, line_search_fn="strong_wolfe")

    def loss() -> torch.Tensor:
        optimiser.zero_grad()
        a, b, log_c = parameters
        value = torch.nn.functional.cross_entropy(torch.cat([a * logs, b * rest + log_c], 1), truth)
        value.backward()
        return value

    optimiser.step(loss)
    a, b, log_c = parameters.tolist()
    return Calibration(round(a, 4), round(b, 4), round(float(np.exp(log_c)), 4))


def _auc(right: NDArray[np.float64], wrong: NDArray[np.float64]) -> float:
    """The chance that a right prediction is more confident than a wrong one."""
    ordered = np.sort(wrong)
    below = np.searchsorted(ordered, right, "left") + np.searchsorted(ordered, right, "right")
    return float(np.mean(below) / 2 / len(wrong))
