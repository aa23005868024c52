"""The default product model: the edit model, with the transformer's second opinion.

The transformer costs many times as much, so it is asked only where the edit model is unsure. It
then scores the edit model's candidates, and may add one of its own.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from rxndesk.chem.reaction import without_stereo
from rxndesk.models.products import (
    Mixture,
    ProductModel,
    Proposal,
    Proposals,
    ranked,
    unclaimed,
)
from rxndesk.models.transformer.model import Opinion, TransformerModel, explained

SCORED = 4
"""How many of the edit model's candidates the transformer scores."""

_FLOOR = 1e-3
"""Added to each probability, so that neither model has a veto."""
_INERT = 0.9


@dataclass(frozen=True)
class Blend:
    """A candidate's weight is (p + ε)^edits · (q + ε)^transformer, where p and q are the two
    models' probabilities. That of any other product is e^rest · (1 − Σ p)^a · (1 − Σ q)^b.
    """

    sure: float = 1.0
    """From this confidence up, the edit model answers alone."""
    edits: float = 0.5
    transformer: float = 0.5
    a: float = 0.5
    b: float = 0.5
    rest: float = 0.0

    def wants_opinion(self, first: Proposals) -> bool:
        return max(first.shares, default=0.0) < self.sure and first.no_reaction < _INERT

    def apply(self, first: Proposals, second: Opinion) -> Proposals:
        products, ours, theirs = pooled(first, second)
        *weights, rest = (
            math.exp(sum(x * w for x, w in zip(row, self.weights, strict=True)))
            for row in evidence(ours, theirs)
        )
        no_reaction = (first.no_reaction + second.no_reaction) / 2
        return replace(ranked(products, weights, rest, no_reaction), caveat=first.caveat)

    @property
    def weights(self) -> tuple[float, ...]:
        return self.edits, self.transformer, self.a, self.b, self.rest


def pooled(first: Proposals, second: Opinion) -> tuple[list[Proposal], list[float], list[float]]:
    """The candidates of both models, with the probabilities that each gives them."""
    products, ours = list(first.products), first.shares
    theirs = [*second.of_given, *[0.0] * (len(products) - len(second.of_given))]
    places = {without_stereo(product.smiles): place for place, product in enumerate(products)}
    for product in second.products:
        if (place := places.get(without_stereo(product.smiles))) is not None:
            theirs[place] = max(theirs[place], product.confidence)
        else:
            products.append(product)
            ours.append(0.0)
            theirs.append(product.confidence)
    return products, ours, theirs


def evidence(ours: Sequence[float], theirs: Sequence[float]) -> list[tuple[float, ...]]:
    """What `Blend.weights` multiply: a row for each candidate, and a last one for any other."""
    rows = [
        (math.log(p + _FLOOR), math.log(q + _FLOOR), 0.0, 0.0, 0.0)
        for p, q in zip(ours, theirs, strict=True)
    ]
    return [*rows, (0.0, 0.0, math.log(unclaimed(ours)), math.log(unclaimed(theirs)), 1.0)]


@dataclass(frozen=True)
class CombinedModel:
    edits: ProductModel
    transformer: Callable[[], TransformerModel]
    """It is loaded when first needed."""
    blend: Blend = field(default_factory=Blend)
    version: str = ""

    def propose(self, mixtures: Sequence[Mixture]) -> list[Proposals]:
        results = self.edits.propose(mixtures)
        for row, opinion in self.opinions(mixtures, results).items():
            blended = self.blend.apply(results[row], opinion)
            products = (p if p.origins else explained(mixtures[row], p) for p in blended.products)
            results[row] = replace(blended, products=tuple(products))
        return results

    def score(self, mixture: Mixture, product: str) -> float:
        return self.transformer().score(mixture, product)

    def opinions(
        self, mixtures: Sequence[Mixture], firsts: Sequence[Proposals]
    ) -> dict[int, Opinion]:
        """By place, for the mixtures that need one and that the transformer can read."""
        if not (rows := [r for r, first in enumerate(firsts) if self.blend.wants_opinion(first)]):
            return {}
        asked = [firsts[row].products[:SCORED] for row in rows]
        opinions = self.transformer().consider([mixtures[row] for row in rows], asked, width=1)
        return {row: one for row, one in zip(rows, opinions, strict=True) if not one.refusal}
