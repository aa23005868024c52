"""What a fine-tuned model's card says of its making. Files hold it: a new field needs a default."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from rxndesk.models.yields import YieldKind


class Target(StrEnum):
    """What a model predicts. One model can be active for each."""

    YIELD = "yield"
    CONVERSION = "conversion"
    SELECTIVITY = "selectivity"
    PRODUCTS = "products"

    @classmethod
    def of(cls, measure: YieldKind | None) -> "Target":
        apart = {
            None: cls.PRODUCTS,
            YieldKind.CONVERSION: cls.CONVERSION,
            YieldKind.EE: cls.SELECTIVITY,
        }
        return apart.get(measure, cls.YIELD)


class Mode(StrEnum):
    QUICK = "quick"
    FULL = "full"
    BOTH = "both"


class HoldOut(StrEnum):
    """What sets the test rows apart. The first that the data allows is the default."""

    DATE = "date"
    PROJECT = "project"
    PRODUCT = "product"
    RANDOM = "random"


class Finding(StrEnum):
    BETTER = "better"
    NO_BETTER_THAN_OLD = "no better than the old model"
    NO_BETTER_THAN_AVERAGE = "no better than the average"
    FORGETS = "forgets common chemistry"


@dataclass(frozen=True)
class Score:
    error: float
    """The mean absolute error in points or, for products, the percentage of wrong first choices."""
    r2: float | None = None
    coverage: float | None = None
    """The percentage of measurements inside their 90% interval."""


@dataclass(frozen=True)
class Verdict:
    finding: Finding
    hold_out: HoldOut
    held_out: str
    """The test rows, in words."""
    test_rows: int
    new: Score
    old: Score | None = None
    old_model: str | None = None
    average: Score | None = None
    retained: float | None = None
    """For products: the percentage of common reactions whose predicted product has not changed."""
    notes: tuple[str, ...] = ()
    parity: tuple[tuple[float, float], ...] = ()
    """Measured and predicted values of some test rows."""


@dataclass(frozen=True)
class Tuning:
    mode: Mode
    measure: YieldKind | None
    """None for a model of products."""
    rows: int
    created: datetime
    verdict: Verdict
    ancestors: tuple[str, ...] = ()
    """The parent's own lineage, nearest first, so that it is known without the parent's file."""
