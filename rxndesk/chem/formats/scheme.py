"""What a file, a paste or a drawing yields."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from rxndesk.chem.reaction import Reaction
from rxndesk.errors import InputError


@dataclass(frozen=True)
class Scheme:
    """One reaction step.

    `conditions` is the text that stood at the arrow, not yet interpreted. `notes` are sentences
    for the user about anything in the source that was not taken in.
    """

    reaction: Reaction
    conditions: str = ""
    notes: tuple[str, ...] = ()


@contextmanager
def located(place: str) -> Iterator[None]:
    """Say where in the source a refusal arose, as in "Record 3: ..."."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from error
