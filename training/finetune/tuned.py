"""What a way of fine-tuning gives back, before it is saved."""

from dataclasses import dataclass
from typing import Any

from torch import Tensor

from rxndesk.models.tuning import Verdict


@dataclass(frozen=True)
class Tuned:
    kind: str
    calibration: dict[str, Any]
    tensors: dict[str, Tensor]
    verdict: Verdict
    steps: int = 0
