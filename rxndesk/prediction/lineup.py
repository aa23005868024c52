"""Which models answer: the active ones, or one that was asked for by name."""

from dataclasses import dataclass

import torch

from rxndesk.errors import InputError
from rxndesk.models.files import ModelFile, find_model, load_model
from rxndesk.models.library import SHIPPED, Library, target_of
from rxndesk.models.loading import build
from rxndesk.models.products import ProductModel
from rxndesk.models.scope import Scope
from rxndesk.models.tuning import Target
from rxndesk.prediction.outcomes import Outcomes, Specialist


@dataclass(frozen=True)
class Models:
    products: ProductModel
    yields: Outcomes


class Lineup:
    def __init__(self, named: str | None = None) -> None:
        """An active model that cannot be read gives way to the shipped one, with a notice."""
        self.notices: list[str] = []
        self._shipped = {target: load_model(find_model(name)) for target, name in SHIPPED.items()}
        self._named = load_model(find_model(named)) if named else None
        self._own: dict[Target, ModelFile] = {}
        for target in Target:
            try:
                if (name := Library().active(target)) and name != SHIPPED.get(target):
                    self._own[target] = load_model(find_model(name))
            except InputError as error:
                self.notices.append(f"An active model is not used. {error}")

    def build(self, device: torch.device) -> Models:
        files = dict(self._own)
        if self._named:
            # A model of conversion or ee that is asked for by name answers in the yield's place.
            target = target_of(self._named.card)
            files.pop(target, None)
            files[target if target == Target.PRODUCTS else Target.YIELD] = self._named
        products = build(files.pop(Target.PRODUCTS, self._shipped[Target.PRODUCTS]), device)
        own = files.pop(Target.YIELD, None)
        return Models(
            products,
            Outcomes(
                build(self._shipped[Target.YIELD], device),
                self._specialist(own, device) if own else None,
                tuple(self._specialist(file, device) for file in files.values()),
            ),
        )

    def _specialist(self, file: ModelFile, device: torch.device) -> Specialist:
        is_bounded = file.card.tuning and file is not self._named
        scope = Scope.from_tensors(file.tensors) if is_bounded else None
        return Specialist(file.name if file.card.tuning else "", build(file, device), scope)
