"""What the heat map can show, as a value and a label for each well. No Qt."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from rxndesk.models.yields import YieldEstimate
from rxndesk.ui.plates.state import PlateState


@dataclass(frozen=True)
class Colouring:
    values: dict[str, float]
    span: tuple[float, float] | None
    """The ends of the scale. None if the values are the numbers of levels."""
    labels: dict[str, str]


def colourings(state: PlateState) -> dict[str, Callable[[], Colouring]]:
    """By title, the most telling first. Each is worked out only when it is shown."""
    predicted, measured = state.predicted, state.measured

    def numbers(values: dict[str, float], low: float = 0) -> Colouring:
        return Colouring(
            values, (low, 100), {key: f"{value:z.0f}" for key, value in values.items()}
        )

    def of_estimates(value: Callable[[YieldEstimate], float]) -> Colouring:
        return numbers({k: value(w.estimate) for k, w in state.wells.items() if w.estimate})

    def levels(name: str) -> Colouring:
        labels = {key: filled.levels[name] for key, filled in state.layout.items()}
        order = {level: place for place, level in enumerate(dict.fromkeys(labels.values()))}
        return Colouring({key: order[level] for key, level in labels.items()}, None, labels)

    found: dict[str, Callable[[], Colouring]] = {}
    if measured:
        found["Measured"] = lambda: numbers(measured)
    if predicted:
        found["Predicted yield"] = lambda: numbers(predicted)
        found["Uncertainty"] = lambda: of_estimates(lambda one: one.high - one.low)
        found["Familiarity"] = lambda: of_estimates(lambda one: 100 * one.familiarity)
    if both := measured.keys() & predicted.keys():
        found["Error"] = lambda: numbers({k: measured[k] - predicted[k] for k in both}, low=-100)
    for factor in state.design.varied or state.design.factors[:1]:
        found[f"Layout: {factor.name}"] = partial(levels, factor.name)
    return found
