"""Scoring a product model on recorded reactions."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from rxndesk.chem.normal_form import main_species, species
from rxndesk.chem.parser import parse_reaction
from rxndesk.chem.reaction import without_stereo
from rxndesk.errors import InputError
from rxndesk.models.products import Mixture, ProductModel, Proposal, Proposals

NOT_PROPOSED = 1_000

_CALIBRATION_BINS = 10
_AT_ONCE = 2048


@dataclass(frozen=True)
class Question:
    mixture: Mixture
    """Empty if the row cannot be read, which counts as a miss."""
    product: str
    with_stereo: bool = False

    def rank_in(self, products: Sequence[Proposal]) -> int:
        """Of the recorded product, from 0."""
        compared = str if self.with_stereo else without_stereo
        found, truth = [compared(one.smiles) for one in products], compared(self.product)
        return found.index(truth) if truth in found else NOT_PROPOSED


@dataclass(frozen=True)
class Attempt:
    confidence: float
    """Of the first choice."""
    rank: int

    @classmethod
    def of(cls, question: Question, proposals: Proposals) -> "Attempt":
        confidence = proposals.products[0].confidence if proposals.products else 0.0
        return cls(confidence, question.rank_in(proposals.products))


def question_of(text: str, with_stereo: bool = False) -> Question:
    """The parser strips the atom map, and puts the atoms in canonical order."""
    try:
        reaction = parse_reaction(text)
    except InputError:
        return Question((), "")
    return Question(species(reaction.inputs), main_species(reaction.products), with_stereo)


def attempt(model: ProductModel, questions: Iterable[Question]) -> list[Attempt]:
    """In order of size, not in that of the questions."""
    by_size = sorted(questions, key=lambda one: sum(map(len, one.mixture)))
    readable = [question for question in by_size if question.mixture]
    attempts = [Attempt(0.0, NOT_PROPOSED)] * (len(by_size) - len(readable))
    for start in range(0, len(readable), _AT_ONCE):
        some = readable[start : start + _AT_ONCE]
        attempts += map(Attempt.of, some, model.propose([one.mixture for one in some]))
    return attempts


def score(attempts: Sequence[Attempt]) -> dict[str, float]:
    ranks = np.array([one.rank for one in attempts])
    confidence = np.array([one.confidence for one in attempts])
    bins = np.minimum(confidence * _CALIBRATION_BINS, _CALIBRATION_BINS - 1).astype(int)
    gaps = np.bincount(bins, weights=confidence - (ranks == 0))
    scores = {f"top_{k}": float(np.mean(ranks < k)) for k in (1, 2, 3, 5)}
    if 0 < scores["top_1"] < 1:
        scores["confidence_auc"] = _auc(confidence[ranks == 0], confidence[ranks > 0])
    scores["calibration_error"] = np.abs(gaps).sum() / len(ranks)
    return {"rows": len(ranks)} | {name: round(float(v), 4) for name, v in scores.items()}


def _auc(right: NDArray[np.float64], wrong: NDArray[np.float64]) -> float:
    """The chance that a right prediction is more confident than a wrong one."""
    ordered = np.sort(wrong)
    below = np.searchsorted(ordered, right, "left") + np.searchsorted(ordered, right, "right")
    return float(np.mean(below) / 2 / len(wrong))
