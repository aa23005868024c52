"""What earlier rounds teach about the rest of a design's stock."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from rxndesk.models.experiment import Experiment
from rxndesk.models.quick.model import QuickModel, fit_quick
from rxndesk.models.yields import YieldEstimate
from rxndesk.plates.design import NONE, Design, Role
from rxndesk.plates.layout import Levels, lay_out
from rxndesk.plates.meanings import Meanings
from rxndesk.plates.screening import Screen, Screened, screen_of, screen_wells, screened
from rxndesk.plates.stock import combinations, why_left_out
from rxndesk.progress import Progress

if TYPE_CHECKING:
    from rxndesk.prediction.predictor import Predictor


@dataclass(frozen=True)
class Learned:
    model: QuickModel
    measured: list[tuple[Experiment, float]]
    best: tuple[Levels, float]
    untried: list[tuple[Levels, Experiment]]
    notes: list[str]


def learn(design: Design, predictor: "Predictor", progress: Progress) -> Learned | None:
    """From the results of the latest kind. None if the models can see none of those wells."""
    kind = design.earlier[-1].kind
    # An earlier round lacked any factor that has been added since.
    tried = [
        replace(one, levels={f.name: one.levels.get(f.name, NONE) for f in design.factors})
        for one in design.earlier
        if one.kind == kind
    ]
    done = {_key(design, t.levels) for t in tried if t.temperature_c == design.temperature_c}
    options, notes = combinations(design)
    options = [one for one in options if _key(design, one) not in done]
    # One screen for both, so that an option has the same product as its measured neighbours.
    everything = [*(one.levels for one in tried), *options]
    wells = screen_wells(Meanings(design), everything, predictor, progress)
    measured = [
        (replace(seen, temperature_c=one.temperature_c, time_h=one.time_h), min(one.percent, 100))
        for one, well in zip(tried, wells, strict=False)
        if (seen := well.experiment)
    ]
    if not measured:
        return None
    others = wells[len(tried) :]
    untried = [
        (o, seen) for o, well in zip(options, others, strict=True) if (seen := well.experiment)
    ]
    experiments, percents = zip(*measured, strict=True)
    pool = [experiment for _, experiment in untried]
    model = fit_quick(predictor.yield_network, kind, experiments, percents, progress, pool)
    best = max(tried, key=lambda one: one.percent)
    return Learned(
        model, measured, (best.levels, best.percent), untried, notes + why_left_out(others)
    )


def updated(screen: Screen, design: Design, predictor: "Predictor", progress: Progress) -> Screen:
    """With the yields that the earlier rounds' results predict."""
    if (learned := learn(design, predictor, progress)) is None:
        return screen
    layout, meanings, wells = lay_out(design), Meanings(design), dict(screen.wells)
    asked = {key: seen for key, well in wells.items() if (seen := well.experiment)}
    source = f"{len(learned.measured):,} earlier wells"

    def with_estimate(well: Screened, levels: Levels, estimate: YieldEstimate) -> Screened:
        assert well.prediction and well.prediction.answer
        old, estimate = well.prediction, replace(estimate, model=source)
        answer = replace(well.prediction.answer, yield_estimate=estimate)
        new = (
            replace(old, drawn=answer)
            if old.drawn
            else replace(old, products=(answer, *old.products[1:]))
        )
        return screened(replace(new, yield_model=f"{old.yield_model} + {source}"), levels, meanings)

    for key, estimate in zip(asked, learned.model.estimate([*asked.values()]), strict=True):
        wells[key] = with_estimate(wells[key], layout[key].levels, estimate)
    return screen_of(layout, meanings, wells)


def _key(design: Design, levels: Levels) -> tuple[str, ...]:
    return tuple(levels[factor.name] for factor in design.factors if factor.role != Role.PRODUCT)
