"""A log entry as lists show it. It needs no database, so the window can import it cheaply."""

from dataclasses import dataclass
from datetime import datetime


@dataclass(frozen=True)
class Listed:
    id: int
    created: datetime
    reaction_smiles: str
    conditions: str
    product_smiles: str | None
    confidence: float | None
    yield_percent: float | None
