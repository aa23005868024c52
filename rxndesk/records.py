"""An experiment and its results, whether it comes from a user's table or from the log."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime

from rxndesk.chem.conditions import Conditions, Item, Kind
from rxndesk.chem.reaction import Reaction
from rxndesk.models.yields import YIELDS, YieldKind
from rxndesk.prediction.results import Prediction

ARCHIVE_VERSION = 1
FAILED_BELOW_PERCENT = 5


@dataclass(frozen=True)
class Measured:
    kind: YieldKind
    raw_text: str
    percent: float
    low: float | None = None
    high: float | None = None
    """With `low`, the bounds of a result such as `>95`. `percent` is then their middle."""
    assumed: bool = False
    """Whether the bounds stand for a word such as `trace`."""

    @property
    def flag(self) -> str:
        return "The result is above 100%." if self.percent > 100 else ""


@dataclass(frozen=True)
class Failed:
    """A measurement that gave no number, such as a failed injection. It is not a zero."""

    kind: YieldKind
    raw_text: str


def latest_result(measurements: Sequence[Measured], kinds: Sequence[YieldKind]) -> Measured | None:
    """Of the first of these kinds that there is. None are averaged."""
    return next((one for kind in kinds for one in reversed(measurements) if one.kind == kind), None)


@dataclass(frozen=True)
class ArchivedColumns:
    """Those of `store.schema.Entry` that mean something in another log."""

    created_utc: datetime
    input_text: str
    conditions_text: str
    reaction_smiles: str
    product_is_predicted: bool
    temperature_c: float | None
    time_h: float | None
    experiment_id: str | None
    project: str | None
    performed_on: date | None
    notebook_page: str | None
    notes: str | None
    import_key: str | None
    import_digest: str | None
    well: str | None


@dataclass(frozen=True)
class Archived:
    """A whole entry, as an export holds it. Files keep these, so a new field needs a default."""

    columns: ArchivedColumns
    measurements: tuple[Measured, ...]
    failures: tuple[Failed, ...]
    tags: tuple[str, ...]
    prediction: Prediction | None
    version: int = ARCHIVE_VERSION


@dataclass(frozen=True)
class Record:
    reaction: Reaction
    """Its agents include every reagent that was given by name. It may have no product."""
    conditions: str = ""
    """The reagents, temperature and time in the user's words."""
    temperature_c: float | None = None
    time_h: float | None = None
    measurements: tuple[Measured, ...] = ()
    product_is_predicted: bool = False
    experiment_id: str = ""
    project: str = ""
    performed_on: date | None = None
    notebook_page: str = ""
    notes: str = ""
    unknown: tuple[str, ...] = ()
    """Names in `conditions` that have no structure, and so are not among the agents."""
    warnings: tuple[str, ...] = ()
    lines: tuple[int, ...] = ()
    """Where it stands in its file, if it is from one."""
    entry_id: int | None = None
    """Its number in the log, if it is from there."""
    archived: Archived | None = None
    """If it is from one of our own exports."""

    def result(self, kinds: Sequence[YieldKind] = YIELDS) -> Measured | None:
        return latest_result(self.measurements, kinds)

    def question(self, added: Conditions) -> tuple[Reaction, Conditions]:
        """What to give `Predictor.predict_many`."""
        own = [Item(Kind.NOTE, (0, 0), "", warning=warning) for warning in self.warnings]
        if self.temperature_c is not None:
            own.append(Item(Kind.TEMPERATURE, (0, 0), "", temperature_c=self.temperature_c))
        if self.time_h is not None:
            own.append(Item(Kind.TIME, (0, 0), "", time_h=self.time_h))
        text = ", ".join(filter(None, [self.conditions, added.text]))
        return self.reaction, Conditions(text, (*own, *added.items))
