"""What any product model gives, and how its probabilities become confidences."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Protocol

_LEAST = 1e-4


@dataclass(frozen=True)
class Proposal:
    smiles: str
    confidence: float
    partners: tuple[str, ...]
    """The species that give it atoms."""
    change: str


@dataclass(frozen=True)
class Proposals:
    products: tuple[Proposal, ...]
    no_reaction: float


class ProductModel(Protocol):
    @property
    def version(self) -> str: ...

    def propose(self, mixtures: Sequence[tuple[str, ...]]) -> list[Proposals]: ...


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
        ranked = sorted(products, key=lambda product: (-product.confidence, product.smiles))
        weights = [product.confidence**self.a for product in ranked]
        total = sum(weights) + self.c * unclaimed([p.confidence for p in ranked]) ** self.b
        scaled = (
            replace(product, confidence=(1 - no_reaction) * weight / total)
            for product, weight in zip(ranked, weights, strict=True)
        )
        return Proposals(tuple(scaled), no_reaction)


def unclaimed(probabilities: Sequence[float]) -> float:
    return max(1 - sum(probabilities), _LEAST)
