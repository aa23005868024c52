"""The covariance of two experiments' results, and fitting it by marginal likelihood.

    k(x, y) = signal · Matérn₃⁄₂(√d) + offset + trust · prior(x) · prior(y)
    d = Σ part_weights · Tanimoto distance + Σ value_weights · (x − y)²

Results are in hundreds of percent, about their mean.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import torch
from torch import Tensor

from rxndesk.models.adam import adam_step
from rxndesk.models.quick.points import PARTS, Points, tanimoto_distances

FITTING_STEPS = 60

_LEARNING_RATE, _BETAS = 0.2, (0.8, 0.95)
_LEAST_NOISE = 0.015**2
_FIRST_VARIANCES = (2.0, 0.5, 2.0, 0.15)
"""As multiples of the results' own variance."""
_LEAST_VARIANCE = 0.05**2
_FIRST_PART_WEIGHT, _FIRST_GROUP_WEIGHTS = 0.1, (0.1, 0.02, 0.1)
_GROUP_SPREAD, _OWN_SPREAD = 2.0, 1.0
"""Of the log-normal priors."""
_FREEDOMS = (0.3, 1.0, 1.0)
"""How far a value's weight may stray from its group's. The flags' weights are kept close: a new
species has no flag, and would be mistaken for any whose weight had fallen to nothing."""
_ROWS_TO_TRUST = 300
"""With fewer rows the priors tighten: weights fitted to one small plate rank worse than none."""


@dataclass(frozen=True)
class Kernel:
    part_weights: Tensor
    value_weights: Tensor
    variances: Tensor
    """Signal, offset, trust and noise."""

    @property
    def noise(self) -> Tensor:
        return self.variances[3] + _LEAST_NOISE

    def distances(self, first: Points, second: Points, parts: Iterable[Tensor] = ()) -> Tensor:
        """d, [first, second]. `parts` are the Tanimoto distances, if they are at hand."""
        x, y = (one.values.float() * self.value_weights.sqrt() for one in (first, second))
        total = torch.addmm(x.square().sum(1, keepdim=True) + y.square().sum(1), x, y.T, alpha=-2)
        parts = parts or (tanimoto_distances(first, second, part) for part in PARTS)
        for weight, distances in zip(self.part_weights, parts, strict=True):
            total = total.addcmul(distances, weight)
        return total.clamp(min=1e-9)

    def between(self, first: Points, second: Points, parts: Iterable[Tensor] = ()) -> Tensor:
        signal, offset, trust, _ = self.variances
        r = (3 * self.distances(first, second, parts)).sqrt()
        linear: Tensor = torch.outer(trust * first.prior.float(), second.prior.float()) + offset
        return linear.addcmul((1 + r) * (-r).exp(), signal)

    def own_variance(self, points: Points) -> Tensor:
        signal, offset, trust, _ = self.variances
        return points.prior.float().square().mul(trust).add(signal + offset + self.noise)


def first_guess(points: Points, results: Tensor, groups: Sequence[int]) -> Kernel:
    """`groups` are the widths of the kinds of value. A kind's say does not grow with its width."""
    spreads = points.values.float().var(0, correction=0).split(list(groups))
    weights = [
        torch.full_like(own, weight / max(float(own.sum()), 0.5))
        for own, weight in zip(spreads, _FIRST_GROUP_WEIGHTS, strict=True)
    ]
    variances = torch.tensor(_FIRST_VARIANCES) * max(
        float(results.square().mean()), _LEAST_VARIANCE
    )
    return Kernel(torch.full((len(PARTS),), _FIRST_PART_WEIGHT), torch.cat(weights), variances)


def fit_kernel(
    start: Kernel,
    groups: Sequence[int],
    batches: Sequence[tuple[Points, Tensor]],
    on_step: Callable[[float], None],
) -> Kernel:
    """Each step takes one batch of points with their results. `on_step` is told its loss."""
    sizes = (len(PARTS), len(groups), len(start.variances), len(start.value_weights))
    logs = torch.zeros(sum(sizes), requires_grad=True)
    spreads = torch.tensor([_GROUP_SPREAD] * sum(sizes[:3]) + [_OWN_SPREAD] * sizes[3])
    spreads *= min(sum(len(points) for points, _ in batches) / _ROWS_TO_TRUST, 1) ** 0.5
    widths = torch.tensor(groups)
    freedoms = torch.tensor(_FREEDOMS).repeat_interleave(widths)

    def current() -> Kernel:
        parts, by_group, variances, own = logs.exp().split(sizes)
        values = by_group.repeat_interleave(widths) * own**freedoms
        return Kernel(
            start.part_weights * parts, start.value_weights * values, start.variances * variances
        )

    parts = [[tanimoto_distances(points, points, part) for part in PARTS] for points, _ in batches]
    mean, square = torch.zeros(2, len(logs))
    for step in range(FITTING_STEPS):
        place, kernel = step % len(batches), current()
        points, results = batches[place]
        covariance = kernel.between(points, points, parts[place])
        loss, slope = _loss_and_slope(covariance.detach(), float(kernel.noise.detach()), results)
        penalty = (logs / spreads).square().sum() / 2 / len(batches)
        stand_in = (slope * covariance).sum() + slope.trace() * kernel.noise + penalty
        (gradient,) = torch.autograd.grad(stand_in, logs)
        rate = _LEARNING_RATE * (1 + math.cos(math.pi * step / FITTING_STEPS)) / 2
        adam_step([logs.detach()], [gradient], [mean], [square], rate, step + 1, _BETAS)
        on_step(loss / len(points))
    with torch.no_grad():
        return current()


def factorise(covariance: Tensor, noise: float) -> Tensor:
    """The Cholesky factor. The noise is far larger than single precision's rounding."""
    noisy = covariance.clone()
    noisy.diagonal().add_(noise)
    factor: Tensor = torch.linalg.cholesky(noisy)
    return factor


def _loss_and_slope(covariance: Tensor, noise: float, results: Tensor) -> tuple[float, Tensor]:
    """−log p(results), and its derivative by the covariance (Rasmussen & Williams, 5.9)."""
    factor = factorise(covariance, noise)
    inverse = torch.cholesky_inverse(factor)
    weights = inverse @ results
    loss = results @ weights / 2 + factor.diagonal().log().sum()
    return float(loss), (inverse - torch.outer(weights, weights)) / 2
