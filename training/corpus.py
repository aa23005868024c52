"""Reading the public data sets that the shipped models are trained and scored on."""

import csv
import lzma
from collections.abc import Iterator
from pathlib import Path

CLASS_SETS = ("schneider_50k", "tpl_100")


def patent_rows(data: Path, name: str) -> Iterator[dict[str, str]]:
    """The rows of `patents/NAME.tsv.xz`."""
    return _rows(data / "patents" / f"{name}.tsv.xz")


def yield_rows(data: Path, table: str) -> list[dict[str, str]]:
    """The rows of `yields/TABLE.csv`."""
    with (data / "yields" / f"{table}.csv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def class_rows(data: Path, name: str) -> Iterator[dict[str, str]]:
    """The rows of `classes/NAME.tsv.xz`."""
    return _rows(data / "classes" / f"{name}.tsv.xz")


def _rows(path: Path) -> Iterator[dict[str, str]]:
    with lzma.open(path, "rt", encoding="utf-8") as file:
        yield from csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
