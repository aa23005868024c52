"""Calibrating the yield model's interval, and scoring it on rows that it never saw."""

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.stats import spearmanr

from rxndesk.models.readish.distribution import COVERAGE, Floats, tail_beyond
from rxndesk.models.readish.model import (
    Memory,
    Standing,
    YieldModel,
    calibration_group,
    experiment_hashes,
    head_of,
)
from rxndesk.models.readish.network import Readish
from rxndesk.models.yields import YIELDS, YieldEstimate
from training.loop import Rows
from training.readish.examples import summaries
from training.yields.data import Measured
from training.yields.train import Prepared

Scores = dict[str, dict[str, float]]

_FEWEST_ROWS = 50
_SMALLEST_SCREEN = 8


def calibrated(
    network: Readish, prepared: Prepared, tables: Collection[str], before: Memory
) -> YieldModel:
    """Split-conformal, with the weights rounded as a file holds them: the widest tails that leave
    90% of the validation rows inside.
    """
    seen = defaultdict(set, {table: set(hashes) for table, hashes in before.tables.items()})
    for row in map(prepared.rows.__getitem__, prepared.part("train", tables)):
        seen[row.kind, row.table].update(experiment_hashes(row.experiment))
    memory = Memory({table: frozenset(hashes) for table, hashes in seen.items()})
    model = YieldModel(network.half().float().eval(), memory, {}, "")
    valid, found = prepared.part("valid", tables), defaultdict(list)
    for number, histograms in zip(valid, _histograms(model, prepared, valid), strict=True):
        row = prepared.rows[number]
        tail = tail_beyond(histograms[head_of(row.kind)], row.percent)
        found[row.kind, memory.standing(row.experiment, row.kind)].append(tail)
    tails = {
        calibration_group(kind, standing): tail
        for kind in YIELDS
        for standing, tail in tails_of({one: found[kind, one] for one in Standing}).items()
    }
    return replace(model, tails=tails)


def tails_of(found: Mapping[Standing, Sequence[float]]) -> dict[Standing, float]:
    """From the tail beyond each row's result. New components never get the narrower cut: a plate
    table has few of them, and those may be easy by chance.
    """
    tails = {
        standing: float(np.quantile(own, 1 - COVERAGE, method="lower"))
        if len(own) >= _FEWEST_ROWS
        else (1 - COVERAGE) / 2
        for standing, own in found.items()
    }
    return tails | {Standing.NEW: min(tails[Standing.NEW], tails[Standing.FAMILIAR])}


@dataclass(frozen=True)
class _Answer:
    row: Measured
    estimate: YieldEstimate
    standing: Standing
    average: float
    """Of the training rows of its table, or of its kind if the model never saw that table."""

    @property
    def truth(self) -> float:
        return min(max(self.row.percent, 0), 100)


def score(model: YieldModel, prepared: Prepared, rows: Rows, by_table: bool = False) -> Scores:
    """For each calibration group or table: the error beside a constant guess's, the coverage, and
    the mean rank correlation among the rows of one table that make one product.
    """
    trained = defaultdict(list)
    for number in prepared.part("train", [table for _, table in model.memory.tables]):
        row = prepared.rows[number]
        for name in (row.table, row.kind, ""):
            trained[name].append(min(max(row.percent, 0), 100))
    average = {name: float(np.mean(percents)) for name, percents in trained.items()}
    chosen = [prepared.rows[number] for number in rows]
    # A model is asked for a kind that it knows, as the app asks it.
    kinds = [row.kind if row.kind in average else YIELDS[0] for row in chosen]
    experiments = [row.experiment for row in chosen]
    estimates = model.estimates_from(experiments, _histograms(model, prepared, rows), kinds)
    answers = [
        _Answer(
            row,
            estimate,
            model.memory.standing(row.experiment, row.kind),
            average.get(row.table, average.get(row.kind, average[""])),
        )
        for row, estimate in zip(chosen, estimates, strict=True)
    ]
    if by_table:
        groups = _grouped(answers, lambda one: one.row.table)
    else:
        groups = _grouped(answers, lambda one: calibration_group(one.row.kind, one.standing))
        new = (one for one in answers if one.standing != Standing.KNOWN)
        groups["all but known reactions"] = list(new)
    return {name: _scores(own) for name, own in sorted(groups.items()) if own}


def _scores(answers: Sequence[_Answer]) -> dict[str, float]:
    columns: dict[str, list[float]] = {
        "error": [abs(one.truth - one.estimate.percent) for one in answers],
        "error_of_average": [abs(one.truth - one.average) for one in answers],
        "coverage": [100 * (one.estimate.low <= one.truth <= one.estimate.high) for one in answers],
        "width": [one.estimate.high - one.estimate.low for one in answers],
    }
    scores = {"rows": len(answers)} | {k: round(float(np.mean(v)), 1) for k, v in columns.items()}
    screens = _grouped(answers, lambda one: f"{one.row.table} {one.row.experiment.products}")
    pairs = ([(one.truth, one.estimate.percent) for one in own] for own in screens.values())
    varied = [own for own in pairs if len(own) >= _SMALLEST_SCREEN and np.ptp(own, 0).all()]
    if varied:
        correlation = np.mean([spearmanr(own).statistic for own in varied])
        scores |= {"screens": len(varied), "rank_correlation": round(float(correlation), 2)}
    return scores


def _grouped(answers: Sequence[_Answer], key: Callable[[_Answer], str]) -> dict[str, list[_Answer]]:
    groups = defaultdict(list)
    for answer in answers:
        groups[key(answer)].append(answer)
    return groups


def _histograms(model: YieldModel, prepared: Prepared, rows: Rows) -> Floats:
    return model.histograms_of(summaries(model.network, [prepared.features(row) for row in rows]))
