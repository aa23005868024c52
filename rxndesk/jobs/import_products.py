"""Predicted products for experiments that came without one."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from rxndesk.chem.conditions import Conditions
from rxndesk.chem.reaction import Component, Reaction
from rxndesk.prediction.results import Prediction
from rxndesk.progress import Progress, Step, silently
from rxndesk.records import Record

if TYPE_CHECKING:
    from rxndesk.prediction.predictor import Predictor

_AT_ONCE = 16
_FEWEST_WELLS = 24
"""The same reactants under this many conditions are a screen, whose wells aim at one product."""


def with_predicted_products(
    records: Sequence[Record], predictor: "Predictor", progress: Progress = silently
) -> list[Record]:
    """Those without a product get the model's, marked as predicted, where it is confident."""
    wanted = list(dict.fromkeys(one.reaction for one in records if not one.reaction.products))
    found = {
        reaction: Component(prediction.answer.smiles)
        for reaction, prediction in _predictions(wanted, predictor, progress)
        if prediction.answer
    }
    return [
        replace(one, reaction=replace(one.reaction, products=(product,)), product_is_predicted=True)
        if (product := found.get(one.reaction))
        else one
        for one in records
    ]


def _predictions(
    reactions: Sequence[Reaction], predictor: "Predictor", progress: Progress
) -> Iterator[tuple[Reaction, Prediction]]:
    uses = Counter(one.reactants for one in reactions)
    wells = [one for one in reactions if uses[one.reactants] >= _FEWEST_WELLS]
    questions = [(Reaction(one.reactants), Conditions.of(one.agents)) for one in wells]
    yield from zip(
        wells, predictor.predict_wells(questions, progress, with_yields=False), strict=True
    )
    others = [one for one in reactions if uses[one.reactants] < _FEWEST_WELLS]
    for start in range(0, len(others), _AT_ONCE):
        progress(Step("Predicting products", start, len(others)))
        some = others[start : start + _AT_ONCE]
        made = predictor.predict_many([(reaction, Conditions()) for reaction in some], "nothing")
        yield from zip(some, made, strict=True)
