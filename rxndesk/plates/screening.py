"""Predicting every well of a design, and saying how far the ranking can be trusted."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from statistics import median, quantiles
from typing import TYPE_CHECKING

from rxndesk.chem.normal_form import species
from rxndesk.chem.reaction import Component
from rxndesk.errors import InputError
from rxndesk.models.experiment import Experiment
from rxndesk.models.yields import YieldEstimate
from rxndesk.plates.design import Design, Role, Use
from rxndesk.plates.layout import Layout, Levels, lay_out
from rxndesk.plates.meanings import Meanings
from rxndesk.plates.wording import counted, listed
from rxndesk.prediction.results import Prediction
from rxndesk.progress import Progress, Step, silently

if TYPE_CHECKING:
    from rxndesk.prediction.predictor import Predictor

TELLING = 0.25
"""Predictions that spread over less than this share of their own interval are no ranking."""

_WELLS_AT_ONCE = 256


@dataclass(frozen=True)
class Screened:
    prediction: Prediction | None = None
    error: str = ""
    ion: str = ""
    mz: float | None = None
    """With `ion`, what to look for by LC-MS."""
    unfamiliar: tuple[str, ...] = ()
    """The well's levels that the yield model never saw."""

    @property
    def estimate(self) -> YieldEstimate | None:
        return self.prediction.yield_estimate if self.prediction else None

    @property
    def product(self) -> str:
        return self.prediction.answer.smiles if self.prediction and self.prediction.answer else ""

    @cached_property
    def experiment(self) -> Experiment | None:
        """What a model of this plate's results learns from, if the well has a product."""
        if (one := self.prediction) is None or not self.product:
            return None
        return Experiment(species(one.inputs), (self.product,), one.temperature_c, one.time_h)


@dataclass(frozen=True)
class Screen:
    wells: dict[str, Screened] = field(default_factory=dict)
    """By `Well.key`."""
    notes: tuple[str, ...] = ()


def screen_design(design: Design, predictor: "Predictor", progress: Progress = silently) -> Screen:
    """A well that cannot be predicted gets its reason, and never stops the others."""
    layout, meanings = lay_out(design), Meanings(design)
    if not layout:
        raise InputError("The design has no wells. Add a factor, and list its levels.")
    wells = screen_wells(meanings, [one.levels for one in layout.values()], predictor, progress)
    return screen_of(layout, meanings, dict(zip(layout, wells, strict=True)))


def screen_wells(
    meanings: Meanings, wells: Sequence[Levels], predictor: "Predictor", progress: Progress
) -> list[Screened]:
    questions, errors = [], {}
    for number, levels in enumerate(wells):
        if number % _WELLS_AT_ONCE == 0:
            progress(Step("Reading the levels", number, len(wells)))
        try:
            questions.append(meanings.question(levels))
        except InputError as error:
            errors[number] = Screened(error=str(error))
    predictions = iter(predictor.predict_wells(questions, progress))
    return [
        errors.get(number) or screened(next(predictions), levels, meanings)
        for number, levels in enumerate(wells)
    ]


def screened(prediction: Prediction, levels: Levels, meanings: Meanings) -> Screened:
    answer, estimate = prediction.answer, prediction.yield_estimate
    new = set(estimate.new_species if estimate else ())
    unfamiliar = tuple(
        item.name
        for factor in meanings.design.factors
        if new and factor.role not in (Role.PRODUCT, Role.STANDARD)
        for item in meanings.of(factor, levels[factor.name]).items
        if new.intersection(species([Component(item.smiles)]))
    )
    ion, mz = _ion(answer.smiles) if answer else ("", None)
    return Screened(prediction, "", ion, mz, unfamiliar)


def screen_of(layout: Layout, meanings: Meanings, wells: dict[str, Screened]) -> Screen:
    samples = [wells[key] for key, filled in layout.items() if filled.use == Use.SAMPLE]
    return Screen(wells, (*_resolution(samples), *_twins(meanings), *_gaps(samples)))


def cannot_tell_apart(percents: Sequence[float], estimates: Sequence[YieldEstimate]) -> bool:
    """Whether these predictions differ by too little, beside the intervals of the wells."""
    return _spread(percents) < TELLING * _width(estimates)


def _spread(percents: Sequence[float]) -> float:
    """Between the lowest and the highest, leaving out one in twenty at each end."""
    cuts = quantiles(percents, n=20, method="inclusive")
    return cuts[-1] - cuts[0] if len(percents) >= 20 else max(percents) - min(percents)


def _width(estimates: Sequence[YieldEstimate]) -> float:
    return median(one.high - one.low for one in estimates)


def _resolution(samples: Sequence[Screened]) -> Iterator[str]:
    estimates = [one.estimate for one in samples if one.estimate]
    percents = [one.percent for one in estimates]
    if len(percents) > 1 and cannot_tell_apart(percents, estimates):
        yield (
            "The model cannot tell these wells apart: its predictions span "
            f"{_spread(percents):.0f} points, and each has an interval {_width(estimates):.0f} "
            "wide. Do not drop wells on this ranking."
        )


def _twins(meanings: Meanings) -> Iterator[str]:
    for factor in meanings.design.varied:
        alike = defaultdict(list)
        for level in dict.fromkeys(factor.levels):
            if not (meaning := meanings.of(factor, level)).problem:
                alike[species(meaning.components)].append(level)
        for levels in (levels for levels in alike.values() if len(levels) > 1):
            yield f"The model cannot tell {' from '.join(levels[:4])}: it sees the same molecules."


def _gaps(samples: Sequence[Screened]) -> Iterator[str]:
    if unsure := sum(bool(one.prediction) and not one.product for one in samples):
        yield f"No confident product, and so no yield, in {counted(unsure, 'well')}."
    if new := list(dict.fromkeys(name for one in samples for name in one.unfamiliar)):
        yield f"New to the model: {listed(new)}."


@lru_cache(maxsize=4096)
def _ion(smiles: str) -> tuple[str, float]:
    return Component(smiles).ion
