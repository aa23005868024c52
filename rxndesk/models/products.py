"""What any product model gives, and how its probabilities become confidences."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Protocol

Mixture = tuple[str, ...]
"""Distinct species in normal form."""
Origin = tuple[str, int]
"""A species, and one of its atoms."""

_LEAST = 1e-4


@dataclass(frozen=True)
class Proposal:
    smiles: str
    confidence: float
    origins: tuple[Origin, ...] = ()
    """The atom map: where each of its atoms comes from, in the order of its SMILES."""
    change: str = ""

    @property
    def partners(self) -> tuple[str, ...]:
        """The species that give it atoms."""
        return tuple(sorted({smiles for smiles, _ in self.origins}))


@dataclass(frozen=True)
class Proposals:
    products: tuple[Proposal, ...]
    no_reaction: float
    caveat: str = ""
    """Why the model cannot answer for this mixture, or should be doubted."""

    @property
    def shares(self) -> list[float]:
        """The chance of each product, if there is a reaction."""
        return [one.confidence / max(1 - self.no_reaction, 1e-9) for one in self.products]


class ProductModel(Protocol):
    @property
    def version(self) -> str: ...

    def propose(self, mixtures: Sequence[Mixture]) -> list[Proposals]: ...

    def score(self, mixture: Mixture, product: str) -> float:
        """The chance of any product, such as one that was drawn and not proposed."""


@dataclass(frozen=True)
class Calibration:
    """confidence_i = (1 − no_reaction) · p_i^a / (Σ_j p_j^a + c · rest^b), where rest = 1 − Σ p.

    The last term is the chance that the true product is none of those proposed. The chance of no
    reaction is left as it is: patents hold only successes, so they cannot calibrate it.
    """

    a: float = 1.0
    b: float = 1.0
    c: float = 1.0

    def apply(self, products: Sequence[Proposal], no_reaction: float) -> Proposals:
        shares = [product.confidence for product in products]
        rest = self.c * unclaimed(shares) ** self.b
        return ranked(products, [share**self.a for share in shares], rest, no_reaction)


def ranked(
    products: Sequence[Proposal], weights: Sequence[float], rest: float, no_reaction: float
) -> Proposals:
    """Share the chance of a reaction among the products, and `rest` for any other, by weight."""
    scale = (1 - no_reaction) / (sum(weights) + rest)
    scaled = [replace(p, confidence=scale * w) for p, w in zip(products, weights, strict=True)]
    return Proposals(tuple(sorted(scaled, key=lambda p: (-p.confidence, p.smiles))), no_reaction)


def unclaimed(probabilities: Sequence[float]) -> float:
    return max(1 - sum(probabilities), _LEAST)
