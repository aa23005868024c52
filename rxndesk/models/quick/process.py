"""A Gaussian process. Many rows are split into regions, each with an exact process of its own."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

import torch
from torch import Tensor

from rxndesk.models.quick.kernel import Kernel, factorise
from rxndesk.models.quick.points import Points

REGION_ROWS = 4000
"""Time grows as the cube of a region's size, and only in step with the number of regions."""

_FACTORS_KEPT = 3
_AT_ONCE = 500


class Process:
    def __init__(self, kernel: Kernel, points: Points, results: Tensor, regions: Tensor) -> None:
        self.kernel, self.points, self.results, self.regions = kernel, points, results, regions
        self.members = [(regions == number).nonzero().ravel() for number in regions.unique()]
        self._solved = lru_cache(_FACTORS_KEPT)(self._solve)

    def predict(self, points: Points) -> tuple[Tensor, Tensor]:
        """The mean and standard deviation of a new measurement at each point."""
        means, variances = torch.zeros(len(points)), self.kernel.own_variance(points)
        nearest = self._nearest_regions(points)
        for region in nearest.unique().tolist():
            known, factor, weights = self._solved(region)
            for rows in (nearest == region).nonzero().ravel().split(_AT_ONCE):
                between = self.kernel.between(known, points[rows])
                means[rows] = weights @ between
                explained = torch.linalg.solve_triangular(factor, between, upper=False)
                variances[rows] -= explained.square().sum(0)
        return means, variances.clamp(min=self.kernel.noise).sqrt()

    def covariance(self, points: Points) -> Tensor:
        """Of the true results, given the rows of the first point's region. [points, points]"""
        known, factor, _ = self._solved(int(self._nearest_regions(points[:1])))
        between = self.kernel.between(known, points)
        explained: Tensor = torch.linalg.solve_triangular(factor, between, upper=False)
        return self.kernel.between(points, points) - explained.T @ explained

    def surprises(self, region: int, groupings: Sequence[Tensor]) -> Iterator[Tensor]:
        """For each grouping of all rows: this region's errors, in standard deviations, if each
        group in turn had been left out. That needs no refitting (Rasmussen & Williams, 5.12).
        """
        _, factor, weights = self._solved(region)
        inverse = torch.cholesky_inverse(factor)
        for grouping in groupings:
            labels, order = grouping[self.members[region]].sort()
            found = []
            for rows in order.split(labels.unique_consecutive(return_counts=True)[1].tolist()):
                covariance = inverse[rows][:, rows].double().inverse()
                found.append(covariance @ weights[rows].double() / covariance.diagonal().sqrt())
            yield torch.cat(found).nan_to_num(0).abs()

    def _solve(self, region: int) -> tuple[Points, Tensor, Tensor]:
        rows = self.members[region]
        points = self.points[rows]
        blocks = [self.kernel.between(self.points[some], points) for some in rows.split(_AT_ONCE)]
        factor = factorise(torch.cat(blocks), float(self.kernel.noise))
        return points, factor, torch.cholesky_solve(self.results[rows, None], factor).ravel()

    def _nearest_regions(self, points: Points) -> Tensor:
        if len(self.members) == 1:
            return torch.zeros(len(points), dtype=torch.long)
        nearest = []
        for some in torch.arange(len(points)).split(_AT_ONCE):
            gaps = [self.kernel.distances(points[some], self.points[own]) for own in self.members]
            nearest.append(torch.stack([gap.amin(1) for gap in gaps]).argmin(0))
        return torch.cat(nearest)


def regions_of(kernel: Kernel, points: Points) -> Tensor:
    """A region's number for each row. Sets are halved between two rows that lie far apart."""
    regions = torch.zeros(len(points), dtype=torch.long)
    waiting, number = [torch.arange(len(points))], 0
    while waiting:
        if len(rows := waiting.pop()) <= REGION_ROWS:
            regions[rows], number = number, number + 1
            continue
        own = points[rows]
        from_first = kernel.distances(own, own[:1])
        from_one_end = kernel.distances(own, own[from_first.argmax(0)])
        from_the_other = kernel.distances(own, own[from_one_end.argmax(0)])
        waiting += rows[(from_one_end - from_the_other).ravel().argsort(stable=True)].chunk(2)
    return regions
