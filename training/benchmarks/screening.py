"""The cost of screening plates, of suggesting a round, and of a long batch."""

import time
from dataclasses import replace
from itertools import pairwise, product
from pathlib import Path
from typing import Any

import numpy as np

from rxndesk.chem.notation import MAP_NUMBER
from rxndesk.chem.reagents import ReagentBook, Role
from rxndesk.jobs.plates import screen_plate
from rxndesk.models.yields import YieldKind
from rxndesk.plates.design import Along, Design
from rxndesk.plates.design_file import examples, save_design
from rxndesk.plates.editing import with_factor
from rxndesk.plates.layout import lay_out
from rxndesk.plates.maps import open_design
from rxndesk.plates.rounds import next_round
from rxndesk.plates.stock import Wish
from rxndesk.prediction.predictor import Predictor
from rxndesk.records import Measured
from rxndesk.store.log import Log
from rxndesk.tables.writing import write_table
from training.benchmarks.running import empty_home, measure
from training.corpus import patent_rows

_GROUPS = ("C", "OC", "F", "C(F)(F)F", "C#N", "C(=O)OC", "S(C)(=O)=O", "C(=O)N2CCOCC2")
_RINGS = ("c1ccc({})cc1", "c1cccc({})c1", "c1ccc({})nc1")


def time_plates() -> dict[str, Any]:
    """Both screens as whole commands from a cold start, and one as an open window runs it."""
    designs = {"1,536 conditions": _conditions(), "384 products": _library()}
    results: dict[str, Any] = {}
    for name, design in designs.items():
        with empty_home() as home:
            save_design(design, home / "plate.json")
            _, results[name] = measure(
                home, "screen", home / "plate.json", "--output", home / "o.csv"
            )
    design, predictor = _conditions(), Predictor(device="cpu")
    with empty_home() as home:
        log = Log(home / "log.sqlite")
        start = time.monotonic()
        screen_plate(log, design, None, predictor)
        results["1,536 conditions, models loaded"] = {"seconds": round(time.monotonic() - start, 1)}
    chance = np.random.default_rng(0)
    keys = chance.choice(list(lay_out(design)), 96, replace=False)
    measured = {str(key): Measured(YieldKind.AREA, "", 100 * chance.random()) for key in keys}
    start = time.monotonic()
    next_round(design, measured, Wish(), predictor)
    return results | {"suggesting, once screened": {"seconds": round(time.monotonic() - start, 1)}}


def time_batch(data: Path, rows: int) -> dict[str, Any]:
    """On the shortest patent reactions, shuffled. The log's own times give the rate as it goes."""
    texts = sorted(
        (MAP_NUMBER.sub("]", row["reaction"]) for row in patent_rows(data, "train")), key=len
    )
    order = np.random.default_rng(0).permutation(rows)
    with empty_home() as home:
        write_table(home / "in.csv", ["reaction"], ([texts[place]] for place in order))
        del texts
        _, cost = measure(home, "predict", "--input", home / "in.csv", "--output", home / "o.csv")
        times = [entry.created_utc.timestamp() for entry in Log(home / "log.sqlite").entries()]
    ends = np.linspace(0, len(times) - 1, 6).astype(int)
    rates = [round((b - a) / (times[b] - times[a]), 1) for a, b in pairwise(ends)]
    return {"rows": rows, **cost, "rows_per_s_by_fifth": rates}


def _conditions() -> Design:
    """48 ligands × 4 solvents × 8 bases."""
    shelf = ReagentBook((), Path()).reagents
    ligands, solvents, bases = (
        tuple(one.name for one in shelf if one.role == role)[:count]
        for role, count in ((Role.LIGAND, 48), (Role.SOLVENT, 4), (Role.BASE, 8))
    )
    design = replace(open_design(examples()["buchwald"]).design, size=1536, wells={})
    return _with_levels(design, {"Ligand": ligands, "Solvent": solvents, "Base": bases})


def _library() -> Design:
    """24 aryl bromides × 16 boronic acids."""
    aryls = [ring.format(group) for ring, group in product(_RINGS, _GROUPS)]
    design = replace(open_design(examples()["suzuki"]).design, size=384)
    constant = {factor.name: factor.levels[:1] for factor in design.varied}
    halides, acids = tuple(f"Br{a}" for a in aryls), tuple(f"OB(O){a}" for a in aryls[:16])
    design = _with_levels(design, constant | {"Aryl halide": halides, "Boronate": acids})
    for place, along in enumerate((Along.COLUMNS, Along.ROWS)):
        design = with_factor(design, place, replace(design.factors[place], along=along))
    return design


def _with_levels(design: Design, levels: dict[str, tuple[str, ...]]) -> Design:
    factors = (replace(f, levels=levels.get(f.name, f.levels), spare=()) for f in design.factors)
    return replace(design, factors=tuple(factors))
