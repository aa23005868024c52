"""Products, yields and warnings for reactions."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

from rxndesk.chem.conditions import Conditions, parse_conditions
from rxndesk.chem.parser import parse_reaction
from rxndesk.chem.reaction import Reaction
from rxndesk.prediction.case import Case
from rxndesk.prediction.results import Prediction
from rxndesk.prediction.runtime import Models, Runtime

YieldsFor = Literal["every product", "the answer", "nothing"]


class Predictor:
    """Holds the loaded models. Making one takes a second or two, so keep it."""

    def __init__(self, model: str | None = None, device: str = "auto") -> None:
        """`model` is a model's name or file. `device` is auto, cuda, mps or cpu."""
        self._runtime = Runtime(model, device)

    @property
    def device(self) -> str:
        """The device in use, in words."""
        return self._runtime.device

    def predict(self, reaction: Reaction | str, conditions: Conditions | str = "") -> Prediction:
        """Raises InputError if the reaction cannot be read. Nothing is logged."""
        if isinstance(reaction, str):
            reaction = parse_reaction(reaction)
        if isinstance(conditions, str):
            conditions = parse_conditions(conditions)
        return self.predict_many([(reaction, conditions)], "every product")[0]

    def predict_many(
        self, reactions: Sequence[tuple[Reaction, Conditions]], yields_for: YieldsFor = "the answer"
    ) -> list[Prediction]:
        """One prediction for each reaction, in order, and faster than one at a time."""
        predictions = self._runtime.run(lambda models: _predict(models, reactions, yields_for))
        if predictions and (notice := self._runtime.take_notice()):
            predictions[0] = replace(predictions[0], warnings=(*predictions[0].warnings, notice))
        return predictions


def _predict(
    models: Models, reactions: Sequence[tuple[Reaction, Conditions]], yields_for: YieldsFor
) -> list[Prediction]:
    cases = [Case(reaction, conditions) for reaction, conditions in reactions]
    fitting = [case for case in cases if case.fits]
    proposed = models.products.propose([case.mixture for case in fitting])
    for case, proposals in zip(fitting, proposed, strict=True):
        case.take_products(proposals)
    if yields_for != "nothing":
        asked = [
            (case, product)
            for case in fitting
            for product in case.products_with_a_yield(runners_up=yields_for == "every product")
        ]
        estimates = models.yields.estimate([case.experiment(product) for case, product in asked])
        for (case, product), estimate in zip(asked, estimates, strict=True):
            case.take_yield(product, estimate)
    return [case.finish(models.products.version, models.yields.version) for case in cases]
