"""Changes to a design. Each gives a new one, so undoing is keeping the old."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from math import ceil

from rxndesk.plates.design import USUAL_AMOUNTS, Along, Design, Factor, Role, Setting, Use
from rxndesk.plates.wells import SHAPES, Well


def with_new_factor(design: Design, role: Role) -> Design:
    """Named after its role, on the first side of the plate that is still free."""
    taken = {factor.name.casefold() for factor in design.factors}
    names = (f"{role.capitalize()} {n}".removesuffix(" 1") for n in range(1, len(taken) + 2))
    name = next(name for name in names if name.casefold() not in taken)
    used = {factor.along for factor in design.varied}
    along = next((a for a in (Along.COLUMNS, Along.ROWS) if a not in used), Along.BLOCKS)
    factor = Factor(name, role, along=along, amount=USUAL_AMOUNTS.get(role, 1.0))
    return replace(design, factors=(*design.factors, factor))


def with_factor(design: Design, place: int, new: Factor) -> Design:
    """Wells that were set by hand follow the factor's new name, and a level's new spelling."""
    old = design.factors[place]
    pairs = zip(old.levels, new.levels, strict=False) if len(old.levels) == len(new.levels) else ()
    respelled = {was: now for was, now in pairs if was not in new.stock and now not in old.levels}

    def follow(setting: Setting) -> Setting:
        levels = dict(setting.levels)
        if (level := levels.pop(old.name, None)) is not None:
            levels[new.name] = respelled.get(level, level)
        return replace(setting, levels=levels)

    factors = (*design.factors[:place], new, *design.factors[place + 1 :])
    wells = {key: follow(setting) for key, setting in design.wells.items()}
    return replace(design, factors=factors, wells=wells)


def without_factor(design: Design, place: int) -> Design:
    name = design.factors[place].name
    wells = {
        key: replace(setting, levels={n: v for n, v in setting.levels.items() if n != name})
        for key, setting in design.wells.items()
    }
    return replace(
        design, factors=design.factors[:place] + design.factors[place + 1 :], wells=wells
    )


def with_wells(
    design: Design,
    wells: Iterable[Well],
    use: Use | None = None,
    levels: Mapping[str, str] | None = None,
    note: str | None = None,
) -> Design:
    """Set what is given in each of these wells, and leave the rest as it is."""
    settings = dict(design.wells)
    for well in wells:
        old = settings.get(well.key, Setting())
        refilled = Use.SAMPLE if levels and old.use == Use.EMPTY else old.use
        new_levels = {**old.levels, **(levels or {})}
        settings[well.key] = Setting(
            use or refilled, new_levels, old.note if note is None else note
        )
    return replace(design, wells=settings)


def with_wells_reset(design: Design, wells: Iterable[Well]) -> Design:
    keys = {well.key for well in wells}
    return replace(design, wells={k: v for k, v in design.wells.items() if k not in keys})


def with_only(design: Design, settings: Sequence[Setting], size: int) -> Design:
    """These wells and no others, a row at a time. Levels that none of them use become spare."""
    columns = SHAPES[size][1]
    factors = []
    for factor in design.factors:
        used = dict.fromkeys(one.levels[factor.name] for one in settings)
        levels = tuple(sorted(used, key=lambda level: place_in_stock(factor, level)))
        spare = tuple(level for level in factor.stock if level not in used)
        factors.append(replace(factor, levels=levels, spare=spare))
    varied = [factor.name for factor in factors if len(factor.levels) > 1]
    wells = {
        Well(number // size + 1, *divmod(number % size, columns)).key: replace(
            setting, levels={name: setting.levels[name] for name in varied}
        )
        for number, setting in enumerate(settings)
    }
    plates = max(1, ceil(len(settings) / size))
    listed = replace(design, factorial=False, repeats=1, wells={})
    return replace(listed, size=size, plates=plates, factors=tuple(factors), wells=wells)


def place_in_stock(factor: Factor, level: str) -> int:
    stock = factor.stock
    return stock.index(level) if level in stock else len(stock)
