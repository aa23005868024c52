"""What a prediction is. The log stores these as JSON, so a new field needs a default."""

from dataclasses import dataclass

from rxndesk.chem.reaction import Component, Reaction
from rxndesk.models.yields import YieldEstimate

CANDIDATES = 5
CONFIDENT = 0.3
"""Below this confidence, the best candidate is not put forward as the product."""


@dataclass(frozen=True)
class Candidate:
    smiles: str
    confidence: float
    partners: tuple[int, ...] = ()
    """The places in `Prediction.inputs` of the components that give it atoms."""
    change: str = ""
    yield_estimate: YieldEstimate | None = None
    """The yield if this is the main product."""
    reaction_class: str = ""


@dataclass(frozen=True)
class NamedReagent:
    name: str
    component: Component


@dataclass(frozen=True)
class Prediction:
    reaction: Reaction
    conditions: str = ""
    reagents: tuple[NamedReagent, ...] = ()
    """What the conditions' names meant when the prediction was made."""
    temperature_c: float | None = None
    time_h: float | None = None
    products: tuple[Candidate, ...] = ()
    drawn: Candidate | None = None
    """The main product that the reaction came with, if any."""
    warnings: tuple[str, ...] = ()
    product_model: str = ""
    yield_model: str = ""

    @property
    def inputs(self) -> tuple[Component, ...]:
        return self.reaction.inputs + tuple(reagent.component for reagent in self.reagents)

    @property
    def is_confident(self) -> bool:
        return bool(self.products) and self.products[0].confidence >= CONFIDENT

    @property
    def answer(self) -> Candidate | None:
        """The drawn product, or else a confident top prediction."""
        return self.drawn or (self.products[0] if self.is_confident else None)

    @property
    def yield_estimate(self) -> YieldEstimate | None:
        return self.answer.yield_estimate if self.answer else None

    def scheme(self, product: Candidate | None) -> Reaction:
        """The reaction to show. For a predicted product, its partners alone are the reactants."""
        given = self.reaction
        if product is None or product == self.drawn:
            return Reaction(given.reactants, self.inputs[len(given.reactants) :], given.products)
        partners = product.partners or range(len(given.reactants))
        reactants = tuple(dict.fromkeys(self.inputs[place] for place in partners))
        agents = tuple(part for part in dict.fromkeys(self.inputs) if part not in reactants)
        return Reaction(reactants, agents, (Component(product.smiles),))
