"""A design from a plate map that was made elsewhere."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

from rxndesk.chem.conditions import parse_conditions
from rxndesk.chem.parser import parse_component
from rxndesk.chem.reagents import ReagentBook
from rxndesk.errors import InputError
from rxndesk.plates.design import NONE, USUAL_AMOUNTS, Design, Factor, Role, Setting, Use
from rxndesk.plates.design_file import decode_design
from rxndesk.plates.sheets import WellSheet, well_sheet
from rxndesk.plates.wells import SHAPES, Well, is_on
from rxndesk.plates.wording import listed, some_of
from rxndesk.tables.cells import bare_number, is_missing, tidy, with_unit
from rxndesk.tables.grids import read_content
from rxndesk.tables.headers import read_header, words_of
from rxndesk.tables.mapping import UNITS, Column, Field, Notation, quoted
from rxndesk.tables.substances import is_smiles

_ROLES = {
    Field.REACTANT: Role.SUBSTRATE,
    Field.PRODUCT: Role.PRODUCT,
    Field.CATALYST: Role.CATALYST,
    Field.LIGAND: Role.LIGAND,
    Field.BASE: Role.BASE,
    Field.REAGENT: Role.REAGENT,
    Field.SOLVENT: Role.SOLVENT,
}

_AMOUNT = re.compile(r" amount$")

Cells = dict[Well, dict[str, str]]


@dataclass(frozen=True)
class Opened:
    design: Design
    notes: tuple[str, ...] = ()


def open_design(path: Path) -> Opened:
    """A saved design, or a plate map as a long table or as grids."""
    content = read_content(path)
    if isinstance(content, str) and (path.suffix.lower() == ".json" or content.lstrip()[:1] == "{"):
        return Opened(decode_design(content, path.name))
    return _from_map(well_sheet(content, path.name), path.stem)


def _from_map(sheet: WellSheet, name: str) -> Opened:
    cells, notes = _cells(sheet)
    columns = [_column(title, sheet.is_grid) for title in sheet.columns]
    groups: dict[str, list[Column]] = defaultdict(list)
    for column in (column for column in columns if _role(column)):
        groups[column.group or column.name].append(column)
    found = [_factor(group, own, cells) for group, own in groups.items()]
    found = [(factor, levels) for factor, levels in found if set(factor.levels) - {NONE}]
    if not found:
        raise InputError(
            f"{name} names no substrate, catalyst, ligand, base, additive or solvent. It has "
            f"{quoted(sheet.columns)}."
        )
    filled = [well for well in sorted(cells) if any(own[well] != NONE for _, own in found)]
    size = min((n for n in SHAPES if all(is_on(w, n, w.plate) for w in cells)), default=max(SHAPES))
    wells = {
        well.key: Setting(Use.SAMPLE, {f.name: own[well] for f, own in found if f.levels[1:]})
        for well in filled
    }
    factors = [replace(f, levels=tuple(dict.fromkeys(own[w] for w in filled))) for f, own in found]
    dosed = _with_amounts(factors, columns, cells)
    factors = list({one.name: one for one in (*factors, *dosed.values())}.values())
    temperature_c, time_h = (_plate_wide(field, columns, cells) for field in UNITS)
    design = Design(name, size, max(well.plate for well in filled), temperature_c, time_h)
    design = replace(design, factorial=False, factors=tuple(factors), wells=wells)
    unused = [c.name for c in columns if not (_role(c) or c.field in UNITS or c.name in dosed)]
    if unused := [title for title in unused if any(own.get(title) for own in cells.values())]:
        notes.append(f"Columns not used: {quoted(unused)}.")
    others = " Those that the map does not give" if dosed else " They"
    return Opened(design, (*notes, f"Check the scale and the amounts.{others} are defaults."))


def _cells(sheet: WellSheet) -> tuple[Cells, list[str]]:
    cells: Cells = defaultdict(dict)
    twice, notes = set(), []
    for one in sheet.mentions:
        if one.problem or one.well is None or not is_on(one.well, max(SHAPES), one.well.plate):
            notes.append(
                one.problem or f"Line {one.line} is left out: “{one.name[:40]}” is no well."
            )
        elif cells[one.well].keys() & one.cells.keys():
            twice.add(one.well)
        else:
            cells[one.well] |= {title: tidy(cell) for title, cell in one.cells.items()}
    if twice:
        notes.append(f"Given twice, and so left empty: {listed([w.key for w in sorted(twice)])}.")
    return {w: own for w, own in cells.items() if w not in twice}, [some_of(notes)] * bool(notes)


def _column(title: str, is_grid: bool) -> Column:
    """A grid is of some substance, even if its title does not say of which kind."""
    column = read_header(title)
    if is_grid and not _role(column) and column.field in (Field.IGNORED, Field.COMPONENT):
        return replace(column, field=Field.REAGENT, group=column.group or "reagent")
    return column


def _role(column: Column) -> Role | None:
    words = words_of(column.name)
    if words.startswith(("internalstd", "internal st")) and column.notation:
        return Role.STANDARD
    return (
        Role.ADDITIVE
        if column.field == Field.REAGENT and "additive" in words
        else _ROLES.get(column.field)
    )


def _factor(group: str, columns: list[Column], cells: Cells) -> tuple[Factor, dict[Well, str]]:
    """Where a level has both a name and a SMILES, it goes by the name."""
    drawn = next((c.name for c in columns if c.notation == Notation.SMILES), None)
    named = [column.name for column in columns if column.name != drawn]
    pairs = {
        well: (next(filter(None, (_said(own, n) for n in named)), ""), _said(own, drawn))
        for well, own in cells.items()
    }
    spelt = _one_spelling(name for name, _ in pairs.values())
    pairs = {well: (spelt[name], _canonical(smiles)) for well, (name, smiles) in pairs.items()}
    meanings = Counter(name for name, _ in set(pairs.values()))
    levels, structures = {}, {}
    for well, (name, smiles) in pairs.items():
        is_valid = bool(smiles) and is_smiles(smiles)
        levels[well] = (name if name and not (is_valid and meanings[name] > 1) else smiles) or NONE
        if is_valid:
            structures[levels[well]] = smiles
    role = _role(columns[0]) or Role.REAGENT
    distinct = tuple(dict.fromkeys(levels.values()))
    amount = USUAL_AMOUNTS.get(role, 1.0)
    return Factor(group.capitalize(), role, distinct, amount=amount, structures=structures), levels


def _one_spelling(names: Iterable[str]) -> dict[str, str]:
    """`XPHOS` and `X-Phos` are one level, which goes by the spelling that comes first."""
    book, first = ReagentBook.load(), dict[object, str]()
    return {name: first.setdefault(book.find(name) or name, name) for name in dict.fromkeys(names)}


@lru_cache(maxsize=4096)
def _canonical(smiles: str) -> str:
    return parse_component(smiles).smiles if is_smiles(smiles) else smiles


def _with_amounts(factors: list[Factor], columns: list[Column], cells: Cells) -> dict[str, Factor]:
    """The factors that have one amount all over the map, by the column that gives it.

    An amount without a unit is taken relative to the limiting substrate's.
    """
    given = {}
    for column in columns:
        texts = {_said(own, column.name) for own in cells.values()} - {""}
        amount, *others = {bare_number(text) for text in texts} or {None}
        group = _AMOUNT.sub("", column.group).capitalize()
        factor = next((f for f in factors if f.name == group and f.role != Role.SOLVENT), None)
        is_amount = column.field == Field.EQUIVALENTS or _AMOUNT.search(column.group)
        if factor and is_amount and amount and amount > 0 and not others:
            given[column] = replace(factor, amount=amount)
    relative = [
        f.amount
        for c, f in given.items()
        if c.field != Field.EQUIVALENTS and f.role == Role.SUBSTRATE
    ]
    return {
        c.name: f if c.field == Field.EQUIVALENTS else replace(f, amount=f.amount / min(relative))
        for c, f in given.items()
        if relative or c.field == Field.EQUIVALENTS
    }


def _said(cells: dict[str, str], title: str | None) -> str:
    text = cells.get(title, "") if title is not None else ""
    return "" if is_missing(text[:40]) else text


def _plate_wide(field: Field, columns: list[Column], cells: Cells) -> float | None:
    def values() -> Iterator[float | None]:
        for column in (column for column in columns if column.field == field):
            for text in {_said(own, column.name) for own in cells.values()} - {""}:
                said = parse_conditions(with_unit(text, column.unit or UNITS[field][0]))
                yield said.temperature_c if field == Field.TEMPERATURE else said.time_h

    if len(found := set(values())) > 1:
        raise InputError(
            f"The map has {len(found)} values of {field}, and a design has one. Split it."
        )
    return found.pop() if found else None
