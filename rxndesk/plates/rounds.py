"""Filling a plate from a larger stock: by prediction alone, or by what has been measured."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from rxndesk.errors import InputError
from rxndesk.plates.design import Design, Setting, Tried, Use
from rxndesk.plates.editing import with_only
from rxndesk.plates.layout import lay_out
from rxndesk.plates.learning import learn
from rxndesk.plates.meanings import Meanings
from rxndesk.plates.picking import pick_next, spread_out
from rxndesk.plates.screening import cannot_tell_apart, screen_wells
from rxndesk.plates.stock import Wish, combinations, why_left_out
from rxndesk.progress import Progress, silently
from rxndesk.records import Measured

if TYPE_CHECKING:
    from rxndesk.prediction.predictor import Predictor


@dataclass(frozen=True)
class Proposed:
    design: Design
    notes: tuple[str, ...]


def next_round(
    design: Design,
    results: Mapping[str, Measured],
    wish: Wish,
    predictor: "Predictor",
    progress: Progress = silently,
) -> Proposed:
    if not results:
        raise InputError("The next round needs this one's results. Read them in first.")
    layout, conditions = lay_out(design), (design.temperature_c, design.time_h)
    tried = (
        Tried(dict(layout[k].levels), m.percent, m.kind, *conditions) for k, m in results.items()
    )
    following = replace(
        design,
        name=f"{design.campaign}, round {design.round + 1}",
        round=design.round + 1,
        temperature_c=design.temperature_c if wish.temperature_c is None else wish.temperature_c,
        earlier=(*design.earlier, *tried),
    )
    if (learned := learn(following, predictor, progress)) is None:
        raise InputError(
            "No measured well has a product that the model knows. Add a product factor."
        )
    allowed = [one for one in learned.untried if wish.fixed.items() <= one[0].items()]
    model, options = learned.model, [experiment for _, experiment in allowed]
    picked = pick_next(
        model.base, model.measure, learned.measured, options, wish.count, model=model
    )
    if not picked.picks:
        none_left = "No combination of the stock is left untried. Add spare levels to a factor."
        raise InputError(" ".join([none_left, *learned.notes]))
    settings = [Setting(Use.SAMPLE, dict(allowed[p.place][0]), p.reason) for p in picked.picks]
    levels, percent = learned.best
    if wish.repeat_best and percent > 0:
        note = f"Repeats the best well so far, which gave {percent:.0f}%."
        settings.append(Setting(Use.CONTROL, dict(levels), note))
    return Proposed(_plate_of(following, settings), (*picked.notes, *learned.notes))


def best_of(design: Design, predictor: "Predictor", progress: Progress = silently) -> Proposed:
    """One plate from all the combinations of the stock, before anything has been measured."""
    options, notes = combinations(design)
    wells = screen_wells(Meanings(design), options, predictor, progress)
    notes += why_left_out(wells)
    usable = [
        (levels, well.experiment, well.estimate)
        for levels, well in zip(options, wells, strict=True)
        if well.experiment and well.estimate
    ]
    if len(usable) < 2:
        raise InputError(" ".join(["Too few wells have a predicted yield to rank them.", *notes]))
    candidates, experiments, estimates = zip(*usable, strict=True)
    percents, count = [one.percent for one in estimates], min(design.size, len(usable))
    places = sorted(range(len(usable)), key=lambda place: -percents[place])[:count]
    said = f"These are the {count:,} best predictions among {len(usable):,} combinations."
    if cannot_tell_apart(percents, estimates):
        places = spread_out([], experiments, count)
        said = (
            f"The model cannot tell the {len(usable):,} combinations apart, so these {count:,} "
            "cover the stock evenly instead."
        )
    settings = [Setting(Use.SAMPLE, dict(candidates[place])) for place in places]
    return Proposed(_plate_of(design, settings), (said, *notes))


def _plate_of(design: Design, settings: Sequence[Setting]) -> Design:
    """For pipetting, like wells lie side by side. Controls come last."""
    names = [factor.name for factor in sorted(design.factors, key=lambda f: len(f.stock))]
    ordered = sorted(settings, key=lambda s: (s.use != Use.SAMPLE, [s.levels[n] for n in names]))
    return with_only(design, ordered, design.size)
