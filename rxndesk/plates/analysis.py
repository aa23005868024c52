"""What a plate's predictions and results show."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from statistics import fmean

import numpy as np

from rxndesk.plates.design import Design, Use
from rxndesk.plates.layout import Layout

TOP_HITS = 5

_FEWEST_TO_COMPARE = 5


@dataclass(frozen=True)
class Effect:
    factor: str
    means: dict[str, float]
    """By level, highest first."""

    @property
    def span(self) -> float:
        return max(self.means.values()) - min(self.means.values())


def effects(design: Design, layout: Layout, values: Mapping[str, float]) -> list[Effect]:
    """The mean of each level, without controls. The factor that matters most comes first."""
    found = []
    for factor in design.varied:
        by_level = defaultdict(list)
        for key, value in values.items():
            if layout[key].use == Use.SAMPLE:
                by_level[layout[key].levels[factor.name]].append(value)
        means = {level: fmean(own) for level, own in by_level.items()}
        if len(means) > 1:
            found.append(Effect(factor.name, dict(sorted(means.items(), key=lambda m: -m[1]))))
    return sorted(found, key=lambda effect: -effect.span)


def rank_correlation(predicted: Mapping[str, float], measured: Mapping[str, float]) -> float | None:
    """Spearman's, with ties sharing their rank. None where there is too little to rank."""
    keys = sorted(predicted.keys() & measured.keys())
    ranks = []
    for values in (predicted, measured):
        _, places, ties = np.unique(
            [values[k] for k in keys], return_inverse=True, return_counts=True
        )
        if len(keys) < _FEWEST_TO_COMPARE or len(ties) < 2:
            return None
        ranks.append((ties.cumsum() - ties / 2)[places])
    return float(np.corrcoef(ranks)[0, 1])


def findings(
    design: Design, layout: Layout, predicted: Mapping[str, float], measured: Mapping[str, float]
) -> list[str]:
    if not measured:
        return []
    rho = rank_correlation(predicted, measured)
    first = "No rank correlation: too few wells differ."
    if rho is not None:
        error = fmean(abs(predicted[k] - measured[k]) for k in predicted.keys() & measured.keys())
        first = f"Rank correlation with the prediction: {rho:z.2f}. Mean error: {error:.0f} points."
    hits = sorted((key for key in measured if measured[key] > 0), key=lambda key: -measured[key])
    return [first] + [
        f"Hit {rank}: {design.well_name(layout[key].well)}, {measured[key]:.0f}% "
        f"({', '.join(layout[key].levels[factor.name] for factor in design.varied)})"
        for rank, key in enumerate(hits[:TOP_HITS], start=1)
    ]
