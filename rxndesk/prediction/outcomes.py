"""The active models of yield, conversion and ee, answering as one."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from rxndesk.models.experiment import Experiment
from rxndesk.models.readish.model import YieldModel, head_of
from rxndesk.models.readish.pushes import pushes
from rxndesk.models.scope import Scope
from rxndesk.models.yields import Estimator, YieldEstimate, YieldKind


@dataclass(frozen=True)
class Specialist:
    """A fine-tuned model. It was judged on its owner's chemistry, so it answers only for that."""

    name: str
    model: Estimator
    scope: Scope | None
    """None for a model that was asked for by name, which answers for everything."""

    def estimate(
        self, experiments: Sequence[Experiment], kinds: Sequence[YieldKind] | None = None
    ) -> dict[int, YieldEstimate]:
        """By place in `experiments`."""
        rows = [
            row
            for row, experiment in enumerate(experiments)
            if (not kinds or self.model.measure in (None, kinds[row]))
            and (self.scope is None or self.scope.covers(experiment))
        ]
        estimates = _of_rows(self.model, rows, experiments, kinds)
        return {r: replace(one, model=self.name) for r, one in zip(rows, estimates, strict=True)}


@dataclass(frozen=True)
class Outcomes:
    general: YieldModel
    own: Specialist | None = None
    others: tuple[Specialist, ...] = ()

    @property
    def network(self) -> YieldModel:
        own = self.own.model if self.own else None
        return own if isinstance(own, YieldModel) else self.general

    @property
    def version(self) -> str:
        """Every model that may have had a say."""
        first = [self.own.model] if self.own else []
        general = [] if self.own and self.own.scope is None else [self.general]
        models = (*first, *general, *(other.model for other in self.others))
        return " + ".join(model.version for model in models)

    def estimate(
        self, experiments: Sequence[Experiment], kinds: Sequence[YieldKind] | None = None
    ) -> list[YieldEstimate]:
        found = self.own.estimate(experiments, kinds) if self.own else {}
        rest = [row for row in range(len(experiments)) if row not in found]
        found.update(zip(rest, _of_rows(self.general, rest, experiments, kinds), strict=True))
        for other in self.others:
            for row, estimate in other.estimate(experiments).items():
                found[row] = replace(found[row], others=(*found[row].others, estimate))
        return [found[row] for row in range(len(experiments))]

    def explained(self, experiment: Experiment, estimate: YieldEstimate) -> YieldEstimate:
        """With the shingles that move it, if a network alone gave it."""
        is_own = self.own and (estimate.model or self.own.scope is None)
        model = self.own.model if self.own and is_own else self.general
        if not isinstance(model, YieldModel):
            return estimate
        return replace(estimate, pushes=pushes(model.network, experiment, head_of(estimate.kind)))


def _of_rows(
    model: Estimator,
    rows: Sequence[int],
    experiments: Sequence[Experiment],
    kinds: Sequence[YieldKind] | None,
) -> list[YieldEstimate]:
    return model.estimate(
        [experiments[r] for r in rows], [kinds[r] for r in rows] if kinds else None
    )
