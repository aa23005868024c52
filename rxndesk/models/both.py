"""A fully trained network and a quick model of the same rows, which err differently, averaged."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import torch
from torch import Tensor

from rxndesk.models.experiment import Experiment
from rxndesk.models.files import ModelFile
from rxndesk.models.quick.model import QuickModel
from rxndesk.models.readish.model import YieldModel
from rxndesk.models.yields import YieldEstimate, YieldKind

KIND = "both"

_FULL = "full"


@dataclass(frozen=True)
class BothModel:
    full: YieldModel
    quick: QuickModel
    version: str = ""

    @classmethod
    def load(cls, file: ModelFile, device: torch.device) -> "BothModel":
        calibration, prefix = dict(file.card.calibration), f"{_FULL}/"
        own = {k.removeprefix(prefix): v for k, v in file.tensors.items() if k.startswith(prefix)}
        full = replace(
            file, card=replace(file.card, calibration=calibration.pop(_FULL)), tensors=own
        )
        quick = replace(file, card=replace(file.card, calibration=calibration))
        return cls(YieldModel.load(full, device), QuickModel.load(quick, device), file.version)

    @property
    def measure(self) -> YieldKind:
        return self.quick.measure

    @property
    def calibration(self) -> dict[str, Any]:
        return self.quick.calibration | {_FULL: dict(self.full.tails)}

    def to_tensors(self) -> dict[str, Tensor]:
        own = {f"{_FULL}/{name}": value for name, value in self.full.to_tensors().items()}
        return self.quick.to_tensors() | own

    def estimate(
        self, experiments: Sequence[Experiment], kinds: Sequence[YieldKind] | None = None
    ) -> list[YieldEstimate]:
        """Of its own measure, whatever `kinds` says. The ends of the intervals are averaged too."""
        pairs = zip(self.quick.estimate(experiments), self.full.estimate(experiments), strict=True)
        return [
            replace(
                one,
                percent=(one.percent + other.percent) / 2,
                low=(one.low + other.low) / 2,
                high=(one.high + other.high) / 2,
            )
            for one, other in pairs
        ]
