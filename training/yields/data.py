"""The measured yields that the shipped model learns from, and their split."""

import hashlib
import zlib
from collections import defaultdict
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from rxndesk.chem.parser import parse_reaction
from rxndesk.errors import InputError
from rxndesk.models.experiment import Experiment, equivalents_of
from rxndesk.models.yields import YieldKind
from training.corpus import patent_rows, yield_rows
from training.readish.examples import experiment_in

PATENTS = "patents"

# `ns_acetal` (a free energy) and `c_heteroatom` (an area ratio) are not yields, and stay out.
TABLES = {
    YieldKind.ISOLATED: (PATENTS, "az_eln", "nicolit", "surf_borylation", "surf_minisci"),
    YieldKind.ASSAY: (
        *("bms_ni_borylation", "buchwald_hartwig", "denmark_roche_buchwald", "doyle_amidation"),
        *("doyle_ch_arylation", "doyle_ni_suzuki_ligands", "macmillan_decarboxylative"),
        *("nielsen_deoxyfluorination", "ord_cu_cn_informers", "ord_n_alkylation"),
        *("ord_pd_cn_informers", "ord_pfizer_suzuki", "ord_photoredox_cn_informers"),
        *("ord_sulfonamide_flow", "shields_ch_arylation"),
    ),
    YieldKind.AREA: (
        *("hitea_buchwald", "hitea_hydrogenation_hetero", "hitea_hydrogenation_homo"),
        *("hitea_ullmann", "suzuki_miyaura"),
    ),
}

Part = Literal["train", "valid", "test"]
Recorded = tuple[str, YieldKind, dict[str, str]]
"""A table's name and kind, and one of its rows."""

_FEWEST_PRODUCTS_TO_HOLD_OUT = 10
_MOLES = {
    "substrate_1": "halide_mol",
    "substrate_2": "amine_mol",
    "ligand": "ligand_mol",
    "base": "base_mol",
}
"""The columns of amounts, which `az_eln` alone has."""


@dataclass(frozen=True)
class Measured:
    table: str
    kind: YieldKind
    experiment: Experiment
    percent: float


def recorded_yields(data: Path, patent_count: int | None = None) -> list[Recorded]:
    """All the tables' rows, and the patents' or a sample of them."""
    patents = sorted(_patent_yields(data), key=lambda row: zlib.crc32(row["reaction"].encode()))
    return [
        (table, kind, row)
        for kind, tables in TABLES.items()
        for table in tables
        for row in (patents[:patent_count] if table == PATENTS else yield_rows(data, table))
    ]


def measured(recorded: Recorded) -> Measured | None:
    table, kind, row = recorded
    try:
        return Measured(table, kind, experiment_of(row), float(row["target"]))
    except InputError:
        if table != PATENTS:  # Only text-mined rows have garbled structures.
            raise
    return None


def split(rows: list[Measured]) -> list[Part]:
    """Hold out a fifth of the products, then a tenth of the other reactions; half of each is test.

    Repeats of a reaction stay together. A table of a few products keeps them all in training.
    """
    products = defaultdict(set)
    for row in rows:
        products[row.table].add(row.experiment.products)
    kept = set().union(*(p for p in products.values() if len(p) < _FEWEST_PRODUCTS_TO_HOLD_OUT))
    parts: dict[int, Part] = {0: "test", 1: "valid"}

    def part_of(experiment: Experiment) -> Part:
        by_product = parts.get(_lot(experiment.products, 10))
        if by_product and experiment.products not in kept:
            return by_product
        return parts.get(_lot(experiment.inputs + experiment.products, 20), "train")

    return [part_of(row.experiment) for row in rows]


def _lot(texts: tuple[str, ...], lots: int) -> int:
    return int.from_bytes(hashlib.sha256(" ".join(texts).encode()).digest()[:8]) % lots


def _patent_yields(data: Path) -> list[dict[str, str]]:
    return [
        {"reaction": row["reaction"], "target": row["yield_percent"]}
        for row in patent_rows(data, "train")
        if row["has_reagents"] == "1" and 0 < float(row["yield_percent"] or 0) <= 100
    ]


def experiment_of(row: dict[str, str]) -> Experiment:
    moles = {role: _number(row, column) for role, column in _MOLES.items() if row.get(role)}
    scale = moles.get("substrate_1")
    amounts = [
        (component, amount / scale)
        for role, amount in moles.items()
        if scale and amount
        for component in parse_reaction(row[role]).inputs
    ]
    return replace(
        experiment_in(row["reaction"]),
        temperature_c=_number(row, "temperature_c"),
        time_h=_number(row, "time_h"),
        equivalents=equivalents_of(amounts),
    )


def _number(row: dict[str, str], column: str) -> float | None:
    return float(cell) if (cell := row.get(column)) else None
