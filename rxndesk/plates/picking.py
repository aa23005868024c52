"""Which experiments to run next, given those that were measured."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

import numpy as np
import torch

from rxndesk.models.experiment import Experiment
from rxndesk.models.quick.model import QuickModel, fit_quick
from rxndesk.models.readish.model import YieldModel
from rxndesk.models.yields import YieldEstimate, YieldKind
from rxndesk.plates.wording import counted
from rxndesk.prediction.wording import interval_text
from rxndesk.progress import Progress, silently

EXPLORING_SHARE = 1 / 6

_OPTIMISM = 1.5
"""In standard deviations."""
_SHORTLIST = 1000
_LEAST_SPREAD_PERCENT = 2


class Purpose(StrEnum):
    EXPLOIT = "exploit"
    EXPLORE = "explore"
    COVER = "cover"


@dataclass(frozen=True)
class Pick:
    place: int
    """Among the untried."""
    purpose: Purpose
    reason: str
    estimate: YieldEstimate | None = None


@dataclass(frozen=True)
class Picks:
    picks: list[Pick]
    notes: list[str]


def pick_next(
    base: YieldModel,
    kind: YieldKind,
    measured: Sequence[tuple[Experiment, float]],
    untried: Sequence[Experiment],
    count: int,
    progress: Progress = silently,
    model: QuickModel | None = None,
) -> Picks:
    """Mostly the best predictions, and then those that could be better still.

    `model` is one that has been fitted to `measured` already.
    """
    notes = []
    if len(untried) < count:
        notes.append(
            f"You asked for {count:,}, but the untried options number only {len(untried):,}."
        )
    count, tried = min(count, len(untried)), [one for one, _ in measured]
    percents = [min(max(percent, 0), 100) for _, percent in measured]
    if not count:
        return Picks([], notes)
    if not percents or max(percents) - min(percents) < _LEAST_SPREAD_PERCENT:
        found = (
            f"Every result so far is about {max(percents):.0f}%"
            if percents
            else "Nothing is measured"
        )
        notes.append(
            f"{found}, so there is nothing to follow. These are spread as widely as can be."
        )
        reason = "Covers reagents that have been tried least."
        return Picks(
            [Pick(p, Purpose.COVER, reason) for p in spread_out(tried, untried, count)], notes
        )
    model = model or fit_quick(base, kind, tried, percents, progress, untried)
    estimates, best = model.estimate(untried), max(percents)
    exploit, explore = _choose(model, untried, count)
    picks = [
        Pick(place, purpose, _reason(purpose, estimates[place], best), estimates[place])
        for purpose, places in ((Purpose.EXPLOIT, exploit), (Purpose.EXPLORE, explore))
        for place in places
    ]
    return Picks(picks, notes)


def spread_out(tried: Sequence[Experiment], untried: Sequence[Experiment], count: int) -> list[int]:
    """Each in turn has the species that have been used least, against how often they occur."""
    occurs = Counter(smiles for one in untried for smiles in one.inputs)
    places = {smiles: place for place, smiles in enumerate(occurs)}
    holders: list[list[int]] = [[] for _ in places]
    for row, one in enumerate(untried):
        for smiles in one.inputs:
            holders[places[smiles]].append(row)
    sizes = np.array([len(one.inputs) for one in untried])
    # The jitter keeps ties from walking through the options in their listed order.
    worn = np.random.default_rng(0).random(len(untried)) * 1e-6

    def use(experiment: Experiment) -> None:
        for smiles in filter(places.__contains__, experiment.inputs):
            worn[holders[places[smiles]]] += 1 / occurs[smiles]

    for one in tried:
        use(one)
    chosen = []
    for _ in range(count):
        chosen.append(int((worn / sizes).argmin()))
        use(untried[chosen[-1]])
        worn[chosen[-1]] = np.inf
    return chosen


def _choose(
    model: QuickModel, untried: Sequence[Experiment], count: int
) -> tuple[list[int], list[int]]:
    """An explorer counts on what the picks before it will reveal, so explorers differ."""
    points = model.points(untried)
    means, deviations = model.process.predict(points)
    # An option that the model cannot tell from a better one waits until there are no others.
    order = means.argsort(descending=True, stable=True).tolist()
    distinct = set({untried[place]: place for place in reversed(order)}.values())
    order.sort(key=lambda place: place not in distinct)
    exploit = order[: count - round(EXPLORING_SHARE * count)]
    hopes = (means + _OPTIMISM * deviations).index_fill(0, torch.tensor(exploit), -torch.inf)
    hopeful = hopes.argsort(descending=True, stable=True)[: len(untried) - len(exploit)]
    foreseen = exploit[:_SHORTLIST]
    rows = torch.cat([torch.tensor(foreseen), hopeful[: max(_SHORTLIST, count - len(exploit))]])
    covariance, means = model.process.covariance(points[rows]), means[rows]
    explore: list[int] = []
    for turn in range(len(foreseen) + count - len(exploit)):
        row = turn
        if turn >= len(foreseen):
            row = int((means + _OPTIMISM * covariance.diagonal().clamp(min=0).sqrt()).argmax())
            explore.append(int(rows[row]))
        shared = covariance[row] / (covariance[row, row] + model.process.kernel.noise).sqrt()
        covariance.addr_(shared, shared, alpha=-1)
        means[row] = -torch.inf
    return exploit, explore


def _reason(purpose: Purpose, estimate: YieldEstimate, best: float) -> str:
    def against_best(percent: float) -> str:
        gap = round(percent) - round(best)
        side = "above" if gap > 0 else "below"
        return (
            f"{counted(abs(gap), 'point')} {side} the best so far"
            if gap
            else "level with the best so far"
        )

    predicted = f"predicted {estimate.percent:.0f}%"
    if purpose == Purpose.EXPLOIT:
        return (
            f"Exploit: {predicted} ({interval_text(estimate)}), {against_best(estimate.percent)}."
        )
    hope = f"it could reach {estimate.high:.0f}%, {against_best(estimate.high)}"
    return f"Explore: {predicted}, but {hope}."
