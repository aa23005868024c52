"""Which models answer: the active ones, or one that was asked for by name."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import torch

from rxndesk.errors import InputError
from rxndesk.models.engines import ENGINES, TRANSFORMER
from rxndesk.models.files import ModelFile, find_model, load_model
from rxndesk.models.library import SHIPPED, Library, target_of
from rxndesk.models.loading import build
from rxndesk.models.products import ProductModel
from rxndesk.models.readish.classes import ClassModel
from rxndesk.models.scope import Scope
from rxndesk.models.tuning import Target
from rxndesk.prediction.engines import combined
from rxndesk.prediction.outcomes import Outcomes, Specialist


@dataclass(frozen=True)
class Models:
    products: ProductModel
    yields: Outcomes
    classes: Callable[[], ClassModel]
    """It is loaded when first needed."""


class Lineup:
    def __init__(self, named: str | None = None, engine: str | None = None) -> None:
        """An active model that cannot be read gives way to the shipped one, with a notice."""
        if engine not in (None, *ENGINES):
            raise InputError(f"“{engine}” is not an engine. Choose {' or '.join(ENGINES)}.")
        self.notices: list[str] = []
        self._engine = engine
        self._shipped = {target: load_model(find_model(name)) for target, name in SHIPPED.items()}
        self._named = load_model(find_model(named)) if named else None
        self._own: dict[Target, ModelFile] = {}
        for target in Target:
            try:
                if (name := Library().active(target)) and name != SHIPPED.get(target):
                    self._own[target] = load_model(find_model(name))
            except InputError as error:
                self.notices.append(f"An active model is not used. {error}")
        if self._named:
            self._take_named(self._named)

    def build(self, device: torch.device) -> Models:
        files = dict(self._own)
        products = self._products(files.pop(Target.PRODUCTS, None), device)
        own = files.pop(Target.YIELD, None)
        return Models(
            products,
            Outcomes(
                build(self._shipped[Target.YIELD], device),
                self._specialist(own, device) if own else None,
                tuple(self._specialist(file, device) for file in files.values()),
            ),
            cache(lambda: build(load_model(find_model("classes")), device)),
        )

    def _take_named(self, file: ModelFile) -> None:
        """A model of conversion or ee that is asked for by name answers in the yield's place."""
        if (target := target_of(file.card)) is None:
            build(file)  # which refuses a kind from a newer version
            raise InputError(f"“{file.name}” predicts neither products nor yields.")
        if target == Target.PRODUCTS and self._engine not in (None, file.card.kind):
            raise InputError(f"“{file.name}” is not a model for the {self._engine} engine.")
        self._own.pop(target, None)
        self._own[target if target == Target.PRODUCTS else Target.YIELD] = file

    def _products(self, own: ModelFile | None, device: torch.device) -> ProductModel:
        """A user's own model answers alone: the transformer has not learned their chemistry."""
        model: ProductModel
        if own and self._engine in (None, own.card.kind):
            model = build(own, device)
        elif self._engine == TRANSFORMER:
            model = build(load_model(find_model(TRANSFORMER)), device)
        else:
            model = build(self._shipped[Target.PRODUCTS], device)
            if self._engine is None:
                model = combined(model, find_model(TRANSFORMER), device)
        return model

    def _specialist(self, file: ModelFile, device: torch.device) -> Specialist:
        is_bounded = file.card.tuning and file is not self._named
        scope = Scope.from_tensors(file.tensors) if is_bounded else None
        return Specialist(file.name if file.card.tuning else "", build(file, device), scope)
