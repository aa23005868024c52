"""What any yield model gives."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import TYPE_CHECKING, Protocol

if TYPE_CHECKING:
    from rxndesk.models.experiment import Experiment


class YieldKind(StrEnum):
    """Ways to measure an outcome. They lie on different scales, and are never pooled."""

    ISOLATED = "isolated"
    ASSAY = "assay"
    AREA = "area"
    CONVERSION = "conversion"
    EE = "ee"


YIELDS = (YieldKind.ISOLATED, YieldKind.ASSAY, YieldKind.AREA)
"""The most telling first. The network has a head for each; only a user's own model predicts the
other kinds."""


@dataclass(frozen=True)
class Push:
    """How far a shingle moves a predicted yield."""

    species: str
    atoms: tuple[int, ...]
    """None for the molecule as a whole."""
    points: float


@dataclass(frozen=True)
class YieldEstimate:
    percent: float
    low: float
    high: float
    """With `low`, a 90% interval."""
    kind: YieldKind
    known: bool
    """Whether one training table had this product and all of these inputs."""
    familiarity: float
    """The share of the input species that occur anywhere in the training data."""
    new_species: tuple[str, ...]
    model: str = ""
    """The name of the fine-tuned model that gave it, if one did."""
    others: "tuple[YieldEstimate, ...]" = ()
    """Conversion and ee, where the user has an active model of them for such a reaction."""
    pushes: tuple[Push, ...] = ()


class Estimator(Protocol):
    @property
    def version(self) -> str: ...

    @property
    def measure(self) -> YieldKind | None:
        """The one kind that a fine-tuned model predicts."""

    def estimate(
        self, experiments: "Sequence[Experiment]", kinds: Sequence[YieldKind] | None = None
    ) -> list[YieldEstimate]: ...
