"""Reading recorded reactions in the formats that they are published or kept in."""

import csv
import lzma
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from rxndesk.errors import InputError

_REACTION_COLUMNS = ("reaction", "ReactionSmiles")
_TEXT_SUFFIXES = (".xz", ".rsmi", ".txt")


@dataclass(frozen=True)
class Recorded:
    reaction: str
    source: str = ""
    has_reagents: bool = True


def read_reactions(path: Path) -> Iterator[Recorded]:
    """`.rsmi` is Lowe's format, `.txt` is USPTO_MIT's, and `.xz` holds either of those or a table
    like `patents/train.tsv.xz`. Anything else is read as `rxndesk import` reads it.
    """
    if path.suffix.lower() not in _TEXT_SUFFIXES:
        from rxndesk.tables.records import read_records

        yield from (Recorded(record.reaction.smiles) for record in read_records(path).records)
        return
    opener = lzma.open if path.suffix.lower() == ".xz" else open
    try:
        with opener(path, "rt", encoding="utf-8-sig", errors="replace") as file:
            lines = filter(str.strip, file)
            first = next(lines, "")
            lines_again = chain([first] if first else [], lines)
            yield from _bare(lines_again) if ">" in first else _table(lines_again, path)
    except (lzma.LZMAError, EOFError, csv.Error) as error:
        raise InputError(f"{path.name} is damaged: {error}.") from error


def _bare(lines: Iterator[str]) -> Iterator[Recorded]:
    """USPTO_MIT follows each reaction with its changed bonds, and Lowe with a patent number."""
    for line in lines:
        reaction, *rest = line.split()
        tail = [word for word in rest[:1] if word.startswith("|")]
        yield Recorded(" ".join([reaction, *tail]))


def _table(lines: Iterator[str], path: Path) -> Iterator[Recorded]:
    rows = csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE, restval="")
    column = next((name for name in _REACTION_COLUMNS if name in (rows.fieldnames or ())), None)
    if column is None:
        raise InputError(f"{path.name} has no reactions, and no column named reaction.")
    for row in rows:
        yield Recorded(row[column], row.get("source", ""), row.get("has_reagents") != "0")
