"""How fast the shipped models answer."""

import statistics
import time
from itertools import islice
from pathlib import Path
from typing import Any

from rxndesk.chem.notation import MAP_NUMBER
from rxndesk.models.engines import ENGINES
from rxndesk.models.files import find_model, load_model
from rxndesk.models.loading import build
from rxndesk.tables.writing import write_table
from training.benchmarks.running import empty_home, measure
from training.corpus import patent_rows, yield_rows
from training.readish.examples import experiment_in
from training.yields.data import experiment_of

_PLATE_WELLS, _NEW_REACTIONS = 1536, 100
_TRANSFORMER_SHARE = 5


def time_products(data: Path, rows: int) -> dict[str, Any]:
    """The whole command: reading, predicting, logging and writing. One row gives its start-up."""
    texts = (row["reaction"] for row in islice(patent_rows(data, "mit_valid"), rows + 1))
    inputs = [[MAP_NUMBER.sub("]", text).rpartition(">")[0] + ">"] for text in texts]

    def seconds(count: int, engine: str | None) -> float:
        with empty_home() as home:
            write_table(home / "in.csv", ["reaction"], inputs[:count])
            files = "--input", home / "in.csv", "--output", home / "out.csv"
            options = (
                "--only",
                "products",
                "--device",
                "cpu",
                *(["--engine", engine] if engine else []),
            )
            return measure(home, "predict", *files, *options)[1]["seconds"]

    results = {}
    for engine in (None, *ENGINES):
        count = rows // _TRANSFORMER_SHARE if engine == "transformer" else rows
        start, whole = seconds(1, engine), seconds(count + 1, engine)
        rate = round(count / (whole - start), 1)
        results[engine or "default"] = {"rows": count, "start_s": start, "reactions_a_second": rate}
    return results


def time_yields(data: Path) -> dict[str, float]:
    file = load_model(find_model("yields"))
    plate = list(map(experiment_of, yield_rows(data, "buchwald_hartwig")[:_PLATE_WELLS]))
    build(file).estimate(plate)
    model, start = build(file), time.perf_counter()  # A new model remembers no reactions.
    model.estimate(plate)
    rate, times = len(plate) / (time.perf_counter() - start), []
    for row in islice(patent_rows(data, "mit_valid"), _NEW_REACTIONS):
        start = time.perf_counter()
        model.estimate([experiment_in(row["reaction"])])
        times.append(time.perf_counter() - start)
    return {
        "plate_reactions_a_second": round(rate),
        "new_reaction_median_s": round(statistics.median(times), 3),
        "new_reaction_slowest_s": round(max(times), 3),
    }
