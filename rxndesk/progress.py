"""How a long job tells where it stands, and how it is stopped."""

from collections.abc import Callable
from dataclasses import dataclass, field

from rxndesk.errors import RxnDeskError


@dataclass(frozen=True)
class Step:
    doing: str
    done: int = 0
    total: int = 0
    """0 if it is not known."""
    values: dict[str, float] = field(default_factory=dict)
    """Figures to plot while the job runs, such as losses."""

    def __str__(self) -> str:
        return f"{self.doing}: {self.done:,} of {self.total:,}" if self.total else f"{self.doing}…"


Progress = Callable[[Step], None]
"""A job calls this at least once a second. To cancel the job, raise from it."""


class Cancelled(RxnDeskError):
    def __init__(self) -> None:
        super().__init__("Cancelled.")


def silently(_step: Step) -> None:
    pass
