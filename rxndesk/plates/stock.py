"""The combinations of a design's stock, as the models see them."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import product
from math import prod

from rxndesk.plates.design import NONE, Design, Role
from rxndesk.plates.layout import Levels, lay_out, plates_needed
from rxndesk.plates.screening import Screened
from rxndesk.plates.wording import counted, some_of

MOST_OPTIONS = 6000


@dataclass(frozen=True)
class Wish:
    """What the next round is to be like."""

    count: int = 24
    temperature_c: float | None = None
    """For the whole plate. None keeps the last round's."""
    fixed: dict[str, str] = field(default_factory=dict)
    """Factors that are to have one level all over the plate."""
    repeat_best: bool = True


def combinations(design: Design) -> tuple[list[Levels], list[str]]:
    """With notes. A given product goes with its own substrates, and the others are predicted."""
    free = [factor for factor in design.factors if factor.role != Role.PRODUCT]
    stocks = [sorted(factor.stock) or [NONE] for factor in free]
    notes = []
    if (total := prod(map(len, stocks))) > MOST_OPTIONS:
        chance = random.Random(0)
        rows = list(dict.fromkeys(tuple(map(chance.choice, stocks)) for _ in range(MOST_OPTIONS)))
        notes.append(f"Of {total:,} combinations, {len(rows):,} taken at random were weighed.")
    else:
        rows = list(product(*stocks))
    options = [dict(zip((factor.name for factor in free), row, strict=True)) for row in rows]
    substrates = [factor.name for factor in free if factor.role == Role.SUBSTRATE]
    for name in (factor.name for factor in design.factors if factor.role == Role.PRODUCT):
        laid = lay_out(design) if plates_needed(design) <= design.plates else {}
        wells = [*(one.levels for one in design.earlier), *(one.levels for one in laid.values())]
        given = {tuple(one.get(s) for s in substrates): one.get(name, NONE) for one in wells}
        for option in options:
            option[name] = given.get(tuple(option[s] for s in substrates), NONE)
    return list(options), notes


def why_left_out(wells: Sequence[Screened]) -> list[str]:
    """A note, if some of these combinations have no predicted yield."""
    count = sum(well.experiment is None for well in wells)
    errors = list(dict.fromkeys(well.error for well in wells if well.error))
    why = some_of(errors) or "They have no confident product."
    return [f"{counted(count, 'combination')} could not be weighed. {why}"] if count else []
