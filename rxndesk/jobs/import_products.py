"""Predicted products for experiments that came without one."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from rxndesk.chem.conditions import Conditions
from rxndesk.chem.reaction import Component, Reaction
from rxndesk.progress import Progress, Step, silently
from rxndesk.records import Record

if TYPE_CHECKING:
    from rxndesk.prediction.predictor import Predictor

_AT_ONCE = 16


def with_predicted_products(
    records: Sequence[Record], predictor: "Predictor", progress: Progress = silently
) -> list[Record]:
    """Those without a product get the model's, marked as predicted, where it is confident."""
    wanted = list(dict.fromkeys(one.reaction for one in records if not one.reaction.products))
    found: dict[Reaction, Component] = {}
    for start in range(0, len(wanted), _AT_ONCE):
        progress(Step("Predicting products", start, len(wanted)))
        some = wanted[start : start + _AT_ONCE]
        made = predictor.predict_many([(reaction, Conditions()) for reaction in some], "nothing")
        for reaction, prediction in zip(some, made, strict=True):
            if prediction.answer:
                found[reaction] = Component(prediction.answer.smiles)
    return [
        replace(one, reaction=replace(one.reaction, products=(product,)), product_is_predicted=True)
        if (product := found.get(one.reaction))
        else one
        for one in records
    ]
