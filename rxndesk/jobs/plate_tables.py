"""A plate as tables: its predictions, its amounts for the bench, and SURF."""

from collections import Counter
from pathlib import Path

from rxndesk.jobs.columns import COLUMNS, cells_of
from rxndesk.jobs.plates import Plate
from rxndesk.models.yields import YieldKind
from rxndesk.plates.amounts import Dose, doses, stocks
from rxndesk.plates.design import Design, Role
from rxndesk.plates.layout import lay_out
from rxndesk.plates.meanings import Meanings
from rxndesk.records import Measured
from rxndesk.tables.writing import Cell, is_workbook, write_table, write_workbook

_DOSE_COLUMNS = (
    *("factor", "role", "substance", "smiles", "weight_g_mol", "equivalents"),
    *("amount_umol", "mass_mg", "stock_molar", "volume_ul"),
)
_SURF_ROLES = {Role.SUBSTRATE: "startingmat", Role.BASE: "reagent", Role.STANDARD: "internalstd"}
_SURF_RESULTS = {YieldKind.CONVERSION: "conversion", YieldKind.EE: "product_1_ee"}


def write_screen(plate: Plate, path: Path) -> int:
    """One row for each well."""
    design, own = plate.design, ("well", "use", "reaction", "ion", "mz", "measured", "note")
    names = [factor.name for factor in design.factors]
    rows: list[list[Cell]] = []
    for key, filled in lay_out(design).items():
        well, result = plate.screen.wells[key], plate.results.get(key)
        rows.append(
            [
                design.well_name(filled.well),
                filled.use,
                *(filled.levels[name] for name in names),
                well.prediction.scheme(None).smiles if well.prediction else "",
                *cells_of(well.prediction or well.error),
                well.ion,
                _rounded(well.mz, 7),
                result.percent if isinstance(result, Measured) else None,
                filled.note,
            ]
        )
    titles = [f"{name}_input" if name.casefold() in own + COLUMNS else name for name in names]
    return write_table(path, [*own[:2], *titles, own[2], *COLUMNS, *own[3:]], rows)


def write_amounts(design: Design, path: Path) -> None:
    """A row for each substance in each well. A workbook also has the stocks to make up."""
    layout = lay_out(design)
    by_well = doses(layout, Meanings(design))
    wells = [
        [design.well_name(layout[key].well), *_dose_cells(dose)]
        for key, own in by_well.items()
        for dose in own
    ]
    if not is_workbook(path):
        write_table(path, ("well", *_DOSE_COLUMNS), wells)
        return
    totals = [[*_dose_cells(stock.total), stock.wells] for stock in stocks(by_well, design)]
    sheets = {
        "Stocks": ((*_DOSE_COLUMNS, "wells"), totals),
        "Wells": (("well", *_DOSE_COLUMNS), wells),
    }
    write_workbook(path, sheets)


def write_surf(plate: Plate, path: Path) -> None:
    """The Simple User-Friendly Reaction Format (Nippa et al. 2024): one row for each well."""
    design, layout = plate.design, lay_out(plate.design)
    rows = []
    for key, own in doses(layout, Meanings(design)).items():
        row: dict[str, Cell] = {
            "rxn_id": f"{design.name} {design.well_name(layout[key].well)}",
            "source_id": design.name,
            "temperature_deg_c": design.temperature_c,
            "time_h": design.time_h,
            "scale_mol": _rounded(design.scale_umol / 1e6),
            "concentration_mol_l": _rounded(design.scale_umol / design.volume_ul),
            **_surf_components(own),
        }
        row["product_1_smiles"] = well.product if (well := plate.screen.wells.get(key)) else ""
        if isinstance(result := plate.results.get(key), Measured):
            row[_SURF_RESULTS.get(result.kind, "product_1_yield")] = result.percent
            row["product_1_yieldtype"] = None if result.kind in _SURF_RESULTS else result.kind
        rows.append(row)
    columns = list(
        dict.fromkeys(name for row in sorted(rows, key=len, reverse=True) for name in row)
    )
    write_table(path, columns, ([row.get(name) for name in columns] for row in rows))


def _surf_components(own: list[Dose]) -> dict[str, Cell]:
    cells: dict[str, Cell] = {}
    counts: Counter[str] = Counter()
    solvent_ul = sum(dose.volume_ul or 0 for dose in own if dose.factor.role == Role.SOLVENT)
    for dose in own:
        role = _SURF_ROLES.get(dose.factor.role, dose.factor.role)
        counts[role] += 1
        prefix = f"{role}_{counts[role]}"
        cells |= {f"{prefix}_name": dose.name, f"{prefix}_smiles": dose.smiles}
        if dose.factor.role == Role.SOLVENT:
            cells[f"{prefix}_fraction"] = _rounded((dose.volume_ul or 0) / (solvent_ul or 1))
        else:
            cells[f"{prefix}_eq"] = _rounded(dose.equivalents)
    return cells


def _dose_cells(dose: Dose) -> list[Cell]:
    numbers = (getattr(dose, name) for name in _DOSE_COLUMNS[4:])
    return [dose.factor.name, dose.factor.role, dose.name, dose.smiles, *map(_rounded, numbers)]


def _rounded(value: float | None, digits: int = 5) -> float | None:
    return None if value is None else float(f"{value:.{digits}g}")
