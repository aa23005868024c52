"""Predicting one reaction, as the window and the command line both do it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from rxndesk.chem.conditions import Conditions, parse_conditions
from rxndesk.chem.formats import Scheme
from rxndesk.chem.reagents import ReagentBook
from rxndesk.errors import InputError, RxnDeskError
from rxndesk.prediction.results import Prediction
from rxndesk.store.log import Log

if TYPE_CHECKING:
    from rxndesk.prediction.predictor import Predictor


def only_scheme(schemes: Sequence[Scheme]) -> Scheme:
    if len(schemes) > 1:
        raise InputError(f"There are {len(schemes):,} reactions here. Give one at a time.")
    return schemes[0]


def conditions_of(scheme: Scheme, *typed: str, book: ReagentBook | None = None) -> Conditions:
    """The text at the scheme's arrow together with what was typed beside it."""
    parts = filter(None, dict.fromkeys([scheme.conditions, *typed]))
    return parse_conditions(", ".join(parts), book)


def predict_and_log(
    predictor: "Predictor", scheme: Scheme, conditions: Conditions
) -> tuple[Prediction, int | None]:
    """The prediction and its number in the log. If the log fails, a warning says so."""
    prediction = with_warnings(predictor.predict(scheme.reaction, conditions), scheme.notes)
    try:
        return prediction, Log().add([prediction])[0]
    except RxnDeskError as error:
        return with_warnings(prediction, [not_logged(error)]), None


def with_warnings(prediction: Prediction, warnings: Sequence[str]) -> Prediction:
    return replace(prediction, warnings=(*prediction.warnings, *warnings))


def not_logged(error: RxnDeskError) -> str:
    return f"This prediction was not logged. {error}"
