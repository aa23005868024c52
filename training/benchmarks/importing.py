"""Importing a table of patent reactions, in which nearly every structure is new."""

from datetime import date, timedelta
from itertools import islice
from pathlib import Path
from typing import Any

from rxndesk.chem.notation import MAP_NUMBER
from rxndesk.tables.writing import write_table
from training.benchmarks.running import empty_home, measure
from training.corpus import patent_rows


def write_eln(data: Path, rows: int, path: Path) -> None:
    """Real reactions and yields, with made-up ids and dates."""
    measured = (r for r in patent_rows(data, "train") if 0 < float(r["yield_percent"] or 0) <= 100)
    table = (
        (
            f"EXP-{number}",
            str(date(2020, 1, 1) + timedelta(days=number // 20)),
            MAP_NUMBER.sub("]", row["reaction"]),
            row["yield_percent"],
        )
        for number, row in enumerate(islice(measured, rows))
    )
    write_table(path, ("experiment", "date", "reaction", "yield"), table)


def time_import(data: Path, rows: int) -> dict[str, Any]:
    with empty_home() as home:
        write_eln(data, rows, home / "eln.csv")
        counts, cost = measure(home, "import", home / "eln.csv", "--json")
    return {**counts, **cost}
