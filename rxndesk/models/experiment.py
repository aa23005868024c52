"""A reaction as the yield models are asked about it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from rxndesk.chem.conditions import MAX_LENGTH, parse_conditions
from rxndesk.chem.normal_form import species
from rxndesk.chem.reaction import Component

Equivalents = tuple[tuple[str, float], ...]

_EQUIVALENTS_PER_UNIT = {"eq": 1.0, "mol%": 0.01}
_DOSE = re.compile(r"(?i)\d ?(eq|mol|%)")


@dataclass(frozen=True)
class Experiment:
    """Species in normal form, and the conditions that are known."""

    inputs: tuple[str, ...]
    products: tuple[str, ...]
    temperature_c: float | None = None
    time_h: float | None = None
    equivalents: Equivalents = ()

    @property
    def conditions(self) -> NDArray[np.float32]:
        """Whether the temperature is known, its scaled value, and the same for time."""
        values = np.zeros(4, np.float32)
        if self.temperature_c is not None:
            values[:2] = 1, np.clip((self.temperature_c - 70) / 50, -2, 2)
        if self.time_h is not None:
            values[2:] = 1, np.log(np.clip(self.time_h, 0.2, 100) / 12) / 2
        return values


def equivalents_of(amounts: Iterable[tuple[Component, float]]) -> Equivalents:
    """Each species of a salt or a complex has the amount of the whole."""
    found = {name: value for one, value in amounts if value > 0 for name in species([one])}
    return tuple(sorted(found.items()))


def typed_equivalents(conditions: str) -> Equivalents:
    """Masses and volumes are left out, since they mean nothing without the scale."""
    if len(conditions) > MAX_LENGTH or not _DOSE.search(conditions):
        return ()
    return equivalents_of(
        (item.component, amount.value * _EQUIVALENTS_PER_UNIT[amount.unit])
        for item in parse_conditions(conditions).items
        for amount in item.amounts
        if item.component and amount.unit in _EQUIVALENTS_PER_UNIT
    )
