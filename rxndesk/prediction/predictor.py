"""Products, yields and warnings for reactions."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Literal

from rxndesk.chem.conditions import Conditions, parse_conditions
from rxndesk.chem.parser import parse_reaction
from rxndesk.chem.reaction import Reaction
from rxndesk.models.experiment import Experiment
from rxndesk.models.products import Mixture
from rxndesk.models.readish.model import YieldModel
from rxndesk.models.yields import YieldEstimate, YieldKind
from rxndesk.prediction.case import Case
from rxndesk.prediction.lineup import Models
from rxndesk.prediction.results import Prediction
from rxndesk.prediction.runtime import Runtime
from rxndesk.prediction.sharing import shared_proposals
from rxndesk.progress import Progress, Step, silently

YieldsFor = Literal["every product", "the answer", "nothing"]

_WELLS_AT_ONCE = 64


class Predictor:
    """Holds the loaded models. Making one takes a second or two, so keep it."""

    def __init__(
        self, model: str | None = None, device: str = "auto", engine: str | None = None
    ) -> None:
        """`model` is a model's name or file. `device` is auto, cuda, mps or cpu. `engine` is edits
        or transformer, to use one product model and not both.
        """
        self._runtime = Runtime(model, device, engine)

    @property
    def device(self) -> str:
        """The device in use, in words."""
        return self._runtime.device

    def predict(self, reaction: Reaction | str, conditions: Conditions | str = "") -> Prediction:
        """Raises InputError if the reaction cannot be read. Nothing is logged."""
        if isinstance(reaction, str):
            reaction = parse_reaction(reaction)
        if isinstance(conditions, str):
            conditions = parse_conditions(conditions)
        return self.predict_many([(reaction, conditions)], "every product")[0]

    def predict_many(
        self, reactions: Sequence[tuple[Reaction, Conditions]], yields_for: YieldsFor = "the answer"
    ) -> list[Prediction]:
        """One prediction for each reaction, in order, and faster than one at a time."""
        return self._run(lambda models: _predict(models, reactions, yields_for))

    def predict_wells(
        self,
        reactions: Sequence[tuple[Reaction, Conditions]],
        progress: Progress = silently,
        with_yields: bool = True,
    ) -> list[Prediction]:
        """As `predict_many`, for a screen, whose wells are there to be compared.

        Wells with the same substrates share one product, and all yields are of one kind.
        """
        return self._run(lambda models: _predict_wells(models, reactions, progress, with_yields))

    @property
    def yield_network(self) -> YieldModel:
        """The network under the active yield model, for quick adaptation to start from."""
        return self._runtime.run(lambda models: models.yields.network)

    def _run(self, job: Callable[[Models], list[Prediction]]) -> list[Prediction]:
        predictions = self._runtime.run(job)
        if predictions and (notice := self._runtime.take_notice()):
            predictions[0] = replace(predictions[0], warnings=(*predictions[0].warnings, notice))
        return predictions


def _predict(
    models: Models, reactions: Sequence[tuple[Reaction, Conditions]], yields_for: YieldsFor
) -> list[Prediction]:
    cases = [Case(reaction, conditions) for reaction, conditions in reactions]
    fitting = [case for case in cases if case.fits]
    proposed = models.products.propose([case.mixture for case in fitting])
    for case, proposals in zip(fitting, proposed, strict=True):
        case.take_products(proposals, models.products.score)
    if yields_for != "nothing":
        asked = [
            (case, product)
            for case in fitting
            for product in case.products_with_a_yield(runners_up=yields_for == "every product")
        ]
        estimates = models.yields.estimate([case.experiment(product) for case, product in asked])
        for (case, product), estimate in zip(asked, estimates, strict=True):
            case.take_yield(product, estimate)
    if yields_for == "every product":
        for case in fitting:
            case.explain(models.classes().name, models.yields.explained)
    return [case.finish(models.products.version, models.yields.version) for case in cases]


def _predict_wells(
    models: Models,
    reactions: Sequence[tuple[Reaction, Conditions]],
    progress: Progress,
    with_yields: bool,
) -> list[Prediction]:
    cases = []
    for done, (reaction, conditions) in enumerate(reactions):
        if done % _WELLS_AT_ONCE == 0:
            progress(Step("Reading the wells", done, len(reactions)))
        cases.append(Case(reaction, conditions))
    fitting = [case for case in cases if case.fits]
    wells = [(case.reaction, case.mixture) for case in fitting]
    asked, scores = [], dict[Reaction, float]()

    def score(reaction: Reaction, _mixture: Mixture, product: str) -> float:
        """Once for each set of substrates, in its fullest well."""
        if reaction not in scores:
            fullest = max((own for one, own in wells if one == reaction), key=len)
            scores[reaction] = models.products.score(fullest, product)
        return scores[reaction]

    for case, proposals in zip(
        fitting, shared_proposals(models.products, wells, progress), strict=True
    ):
        case.take_products(proposals, partial(score, case.reaction))
        if with_yields:
            asked += [(case, product) for product in case.products_with_a_yield(runners_up=False)]
    experiments = [case.experiment(product) for case, product in asked]
    estimates = _estimate(models, experiments, None, progress)
    for kind, _ in Counter(estimate.kind for estimate in estimates.values()).most_common(1):
        others = [one for one, estimate in estimates.items() if estimate.kind != kind]
        estimates |= _estimate(models, others, kind, progress)
    for (case, product), experiment in zip(asked, experiments, strict=True):
        case.take_yield(product, estimates[experiment])
    return [case.finish(models.products.version, models.yields.version) for case in cases]


def _estimate(
    models: Models, experiments: Sequence[Experiment], kind: YieldKind | None, progress: Progress
) -> dict[Experiment, YieldEstimate]:
    distinct = list(dict.fromkeys(experiments))
    estimates: dict[Experiment, YieldEstimate] = {}
    for start in range(0, len(distinct), _WELLS_AT_ONCE):
        progress(Step("Predicting yields", start, len(distinct)))
        batch = distinct[start : start + _WELLS_AT_ONCE]
        made = models.yields.estimate(batch, [kind] * len(batch) if kind else None)
        estimates.update(zip(batch, made, strict=True))
    return estimates
