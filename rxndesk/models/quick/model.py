"""A yield model adapted to a user's rows: fitting it, asking it, and its file."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import fmean
from typing import Any

import msgspec
import torch
from torch import Tensor

from rxndesk.models.experiment import Experiment
from rxndesk.models.files import ModelFile
from rxndesk.models.quick.kernel import FITTING_STEPS, Kernel, first_guess, fit_kernel
from rxndesk.models.quick.points import Points, common_species, points_of
from rxndesk.models.quick.process import Process, regions_of
from rxndesk.models.readish.distribution import COVERAGE
from rxndesk.models.readish.model import YieldModel, experiment_hashes, species_hash
from rxndesk.models.scope import reaction_key
from rxndesk.models.yields import YieldEstimate, YieldKind
from rxndesk.progress import Progress, Step, silently

KIND = "quick"

_PREFIX = "quick/"
_BATCH_ROWS, _MOST_BATCHES = 1000, 6
_AT_ONCE = 128
_NORMAL_REACH = 1.645
_LEAST_REACH = 1.0
"""A plate of zeros is predicted so well that it would shrink the intervals of its few hits."""
_FEWEST_TO_NARROW = 10
"""With fewer groups to leave out than this, an interval is never made narrower than the normal."""


@dataclass(frozen=True)
class _Fit:
    mean_percent: float
    reach_known: float
    reach_new: float
    """Half of a 90% interval, in standard deviations, for a known product and for a new one."""


@dataclass(frozen=True)
class QuickModel:
    base: YieldModel
    measure: YieldKind
    process: Process
    flagged: Sequence[int]
    seen: frozenset[int]
    fit: _Fit
    version: str = ""

    @classmethod
    def load(cls, file: ModelFile, device: torch.device) -> "QuickModel":
        """The network goes to the device. The process is small, and stays on the CPU."""
        settings = dict(file.card.calibration)
        fit = msgspec.convert(settings.pop(KIND), _Fit)
        base = YieldModel.load(replace(file, card=replace(file.card, calibration=settings)), device)
        own = {k.removeprefix(_PREFIX): v for k, v in file.tensors.items()}
        kernel = Kernel(*(own[k].float() for k in ("part_weights", "value_weights", "variances")))
        points = Points(own["bits"], own["values"], own["prior"])
        process = Process(kernel, points, own["results"].float(), own["regions"])
        measure = YieldKind(file.card.configuration["measure"])
        seen = frozenset(own["seen"].tolist())
        return cls(base, measure, process, own["flagged"].tolist(), seen, fit, file.version)

    @property
    def calibration(self) -> dict[str, Any]:
        return {**self.base.tails, KIND: vars(self.fit)}

    def to_tensors(self) -> dict[str, Tensor]:
        """With the base, so that the file stands alone. Doubles are not halved on saving."""
        process = self.process
        own = {name: value.double() for name, value in vars(process.kernel).items()}
        own |= vars(process.points) | {
            "results": process.results.double(),
            "regions": process.regions,
            "flagged": torch.tensor(self.flagged, dtype=torch.int32),
            "seen": torch.tensor(sorted(self.seen), dtype=torch.int32),
        }
        return self.base.to_tensors() | {_PREFIX + name: value for name, value in own.items()}

    def estimate(
        self, experiments: Sequence[Experiment], kinds: Sequence[YieldKind] | None = None
    ) -> list[YieldEstimate]:
        """Of its own measure, whatever `kinds` says."""
        if not experiments:
            return []
        predicted = self.process.predict(self.points(experiments))
        return list(map(self._estimate, experiments, *((100 * one).tolist() for one in predicted)))

    def points(self, experiments: Sequence[Experiment]) -> Points:
        return points_of(experiments, self.base, self.measure, self.flagged)

    def _estimate(self, experiment: Experiment, mean: float, deviation: float) -> YieldEstimate:
        hashes = experiment_hashes(experiment)
        reach = self.fit.reach_known if hashes[-1] in self.seen else self.fit.reach_new
        centre = min(max(self.fit.mean_percent + mean, 0), 100)
        low, high = max(centre - reach * deviation, 0), min(centre + reach * deviation, 100)
        new = tuple(s for s in experiment.inputs if species_hash(s) not in self.seen)
        familiarity = 1 - len(new) / len(experiment.inputs)
        known = self.seen.issuperset(hashes)
        return YieldEstimate(centre, low, high, self.measure, known, familiarity, new)


def fit_quick(
    base: YieldModel,
    measure: YieldKind,
    experiments: Sequence[Experiment],
    percents: Sequence[float],
    progress: Progress = silently,
    untried: Sequence[Experiment] = (),
) -> QuickModel:
    """The same rows in the same order always give the same model.

    Where it is known what will be asked, `untried` helps to tell which species matter.
    """
    everything = [*experiments, *untried]
    flagged = common_species(everything)
    parts = []
    for done in range(0, len(everything), _AT_ONCE):
        progress(Step("Describing the reactions", done, len(everything)))
        parts.append(points_of(everything[done : done + _AT_ONCE], base, measure, flagged))
    mean_percent = fmean(percents)
    results = (torch.tensor(percents, dtype=torch.float32) - mean_percent) / 100
    groups = (len(flagged), base.network.config.width, 4)
    points = Points.joined(parts)
    start = first_guess(points, results, groups)
    process = _fit_process(start, points[: len(results)], results, groups, progress)
    fit = _Fit(mean_percent, *_reaches(process, experiments, progress))
    seen = frozenset(key for one in experiments for key in experiment_hashes(one))
    return QuickModel(base, measure, process, flagged, seen, fit)


def _fit_process(
    start: Kernel, points: Points, results: Tensor, groups: Sequence[int], progress: Progress
) -> Process:
    regions = regions_of(start, points)
    chance = torch.Generator().manual_seed(0)
    batches: list[Tensor] = []
    for rows in Process(start, points, results, regions).members:
        shuffled = rows[torch.randperm(len(rows), generator=chance)]
        batches += shuffled.chunk(-(-len(rows) // _BATCH_ROWS))
    chosen = [(points[b], results[b]) for b in batches[:: -(-len(batches) // _MOST_BATCHES)]]
    steps = iter(range(1, FITTING_STEPS + 1))

    def on_step(loss: float) -> None:
        progress(Step("Fitting", next(steps), FITTING_STEPS, {"training": loss}))

    return Process(fit_kernel(start, groups, chosen, on_step), points, results, regions)


def _reaches(
    process: Process, experiments: Sequence[Experiment], progress: Progress
) -> list[float]:
    """Calibrate by leaving out each reaction with its repeats, and then each whole product."""
    groupings = [
        torch.tensor([reaction_key(one) for one in experiments]),
        torch.tensor([experiment_hashes(one)[-1] for one in experiments]),
    ]
    by_region = []
    for region in range(len(process.members)):
        progress(Step("Calibrating", region, len(process.members)))
        by_region.append(list(process.surprises(region, groupings)))
    reaches = []
    for grouping, surprises in zip(groupings, zip(*by_region, strict=True), strict=True):
        level = min(COVERAGE * (1 + 1 / len(grouping)), 1)  # as in conformal prediction
        reach = float(torch.cat(surprises).quantile(level))
        is_few = len(grouping.unique()) < _FEWEST_TO_NARROW
        reaches.append(max(reach, _NORMAL_REACH if is_few else _LEAST_REACH))
    return reaches
