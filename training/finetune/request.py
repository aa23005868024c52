"""What the wizard and the command line ask for, and what they are told."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from rxndesk.models.tuning import HoldOut, Mode, Target, Tuning
from rxndesk.models.yields import YieldKind
from rxndesk.store.listing import LogFilter


@dataclass(frozen=True)
class Source:
    """A file or, without one, the entries of the log that pass the filter."""

    file: str | None = None
    sheet: str | None = None
    mapping: str | None = None
    """The file of a saved column mapping."""
    log: LogFilter = field(default_factory=LogFilter)


@dataclass(frozen=True)
class Request:
    source: Source
    name: str
    target: Target = Target.YIELD
    measure: YieldKind | None = None
    """The kind of yield, where the rows have several. The default is the commonest."""
    mode: Mode = Mode.QUICK
    """Products are always learned in full."""
    hold_out: HoldOut | None = None
    base: str | None = None
    """The model to start from. The default is the shipped one."""
    effort: float = 1.0
    """Scales the length of full training."""


@dataclass(frozen=True)
class Report:
    name: str
    tuning: Tuning
    read: int
    left_out: dict[str, int]
    """How many rows were not used, by reason."""
    notes: tuple[str, ...]


def counted(reasons: Mapping[str, int]) -> str:
    ranked = sorted(reasons, key=lambda reason: -reasons[reason])
    return "; ".join(f"{reasons[reason]:,} ({reason})" for reason in ranked)
