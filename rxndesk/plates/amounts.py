"""How much of each substance goes into each well, and how much stock that takes."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from rxndesk.chem.conditions import Item
from rxndesk.chem.quantities import SHARE
from rxndesk.chem.reaction import Component
from rxndesk.plates.design import Design, Factor, Role
from rxndesk.plates.layout import Filled, Layout
from rxndesk.plates.meanings import Meanings
from rxndesk.plates.wording import listed

EXCESS = 0.2
"""Stocks are made up this much larger, for what stays in tips and reservoirs."""

_MICROMOLES = {"nmol": 1e-3, "µmol": 1.0, "mmol": 1e3}
_MILLIGRAMS = {"µg": 1e-3, "mg": 1.0, "g": 1e3}
_MICROLITRES = {"nL": 1e-3, "µL": 1.0, "mL": 1e3}
_EQUIVALENTS = {"eq": 1.0, "mol%": 0.01}
_MOLAR = {"M": 1.0, "mM": 1e-3}


@dataclass(frozen=True)
class Dose:
    """One substance in one well. What cannot be known, or does not apply, is None."""

    factor: Factor
    name: str
    smiles: str = ""
    weight_g_mol: float | None = None
    equivalents: float | None = None
    amount_umol: float | None = None
    mass_mg: float | None = None
    stock_molar: float | None = None
    volume_ul: float | None = None
    """Of the stock solution, or of the solvent."""


@dataclass(frozen=True)
class Stock:
    total: Dose
    """For all its wells, with the excess."""
    wells: int


def doses(layout: Layout, meanings: Meanings) -> dict[str, list[Dose]]:
    return {key: _well_doses(filled, meanings) for key, filled in layout.items()}


def stocks(by_well: dict[str, list[Dose]], design: Design) -> list[Stock]:
    groups: dict[tuple[str, str, float | None], list[Dose]] = defaultdict(list)
    for dose in (dose for own in by_well.values() for dose in own):
        groups[dose.factor.name, dose.name, dose.stock_molar].append(dose)

    def total(values: Sequence[float | None]) -> float | None:
        return None if None in values else (1 + EXCESS) * sum(filter(None, values))

    found = [
        Stock(
            replace(
                group[0],
                amount_umol=total([one.amount_umol for one in group]),
                mass_mg=total([one.mass_mg for one in group]),
                volume_ul=total([one.volume_ul for one in group]),
            ),
            len(group),
        )
        for group in groups.values()
    ]
    return sorted(found, key=lambda stock: design.factors.index(stock.total.factor))


def overfull(by_well: dict[str, list[Dose]], design: Design) -> list[str]:
    """A sentence, if the stocks of some wells leave no room for solvent."""
    wells = [key for key, own in by_well.items() if _stock_ul(own, design) > design.volume_ul]
    reason = f"The stocks alone exceed {design.volume_ul:g} µL in {listed(wells)}."
    return [f"{reason} Use stronger stocks, or evaporate them."] if wells else []


def _well_doses(filled: Filled, meanings: Meanings) -> list[Dose]:
    design = meanings.design
    found: list[Dose] = []
    solvents: list[tuple[Dose, float]] = []
    for factor in (factor for factor in design.factors if factor.role != Role.PRODUCT):
        level = filled.levels[factor.name]
        meaning = meanings.of(factor, level)
        # An unknown substance is still dosed; only its mass is beyond telling.
        items = meaning.items if not meaning.problem else (None,)
        if factor.role == Role.SOLVENT:
            solvents += _solvents(factor, level, items)
        else:
            found += [_dose(factor, level, item, design.scale_umol) for item in items]
    fixed_ul = sum(dose.volume_ul or 0 for dose, _ in solvents)
    room_ul = max(0.0, design.volume_ul - fixed_ul - _stock_ul(found, design))
    parts = sum(own for dose, own in solvents if dose.volume_ul is None)
    return found + [
        dose if dose.volume_ul is not None else replace(dose, volume_ul=room_ul * own / parts)
        for dose, own in solvents
    ]


def _stock_ul(own: Sequence[Dose], design: Design) -> float:
    dissolved = (dose.volume_ul or 0 for dose in own if dose.factor.role != Role.SOLVENT)
    return 0.0 if design.evaporate_stocks else sum(dissolved)


def _solvents(
    factor: Factor, level: str, items: Sequence[Item | None]
) -> Iterator[tuple[Dose, float]]:
    """Each with its parts of the volume, unless it has a volume of its own."""
    shares = [_given(item, {SHARE: 1.0}) or 1.0 for item in items]
    for item, share in zip(items, shares, strict=True):
        name, smiles = (item.name, item.smiles) if item else (level, "")
        dose = Dose(factor, name, smiles, volume_ul=_given(item, _MICROLITRES))
        yield dose, factor.amount * share / sum(shares)


def _dose(factor: Factor, level: str, item: Item | None, scale_umol: float) -> Dose:
    weight = _weight(item.smiles) if item else None
    molar = _given(item, _MOLAR) or factor.stock_molar
    umol = _given(item, _MICROMOLES)
    if umol is None and weight and (milligrams := _given(item, _MILLIGRAMS)) is not None:
        umol = 1000 * milligrams / weight
    if umol is None and molar and (microlitres := _given(item, _MICROLITRES)) is not None:
        umol = microlitres * molar
    if umol is None:
        equivalents = _given(item, _EQUIVALENTS)
        umol = scale_umol * (factor.amount if equivalents is None else equivalents)
    return Dose(
        factor,
        item.name if item else level,
        item.smiles if item else "",
        weight,
        umol / scale_umol,
        umol,
        umol * weight / 1000 if weight else None,
        molar,
        umol / molar if molar else None,
    )


def _given(item: Item | None, units: dict[str, float]) -> float | None:
    amounts = item.amounts if item else ()
    return next((one.value * units[one.unit] for one in amounts if one.unit in units), None)


@lru_cache(maxsize=4096)
def _weight(smiles: str) -> float:
    return Component(smiles).weight_g_mol
