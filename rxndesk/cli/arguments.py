"""What several commands take or print."""

import os
import time
from collections.abc import Iterable
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING

import click

from rxndesk.progress import Progress, Step

if TYPE_CHECKING:
    from rxndesk.chem.formats import Scheme

FILE = click.Path(dir_okay=False, path_type=Path)

_SECONDS_A_LINE = 5

sheet_option = click.option("--sheet", metavar="NAME", help="Which sheet of a workbook.")
mapping_option = click.option("--mapping", type=FILE, help="A saved mapping of the columns.")
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
conditions_option = click.option(
    "--conditions", default="", help="For example: 'Pd(dppf)Cl2, K2CO3, dioxane/water 4:1, 90 C'."
)
device_option = click.option(
    "--device",
    type=click.Choice(["auto", "cuda", "mps", "cpu"]),
    default="auto",
    envvar="RXNDESK_DEVICE",
    show_default=True,
)


def choice_of(names: type[StrEnum]) -> click.Choice[str]:
    return click.Choice([name.value for name in names])


def read_schemes(argument: str) -> "tuple[Scheme, ...]":
    """The schemes in a file, or in the text itself."""
    from rxndesk.chem.formats import FILE_SUFFIXES, read_file, read_text

    named_like_a_file = "\n" not in argument and argument.lower().endswith(FILE_SUFFIXES)
    # Unlike Path.is_file, this accepts a SMILES that is longer than any file name.
    if named_like_a_file or os.path.isfile(argument):  # noqa: PTH113
        return read_file(argument)
    return read_text(argument)


def warn(sentences: Iterable[str]) -> None:
    for sentence in sentences:
        click.echo(f"Warning: {sentence}", err=True)


def now_and_then() -> Progress:
    """Progress on standard error, which a short job never shows."""
    last = 0.0

    def progress(step: Step) -> None:
        nonlocal last
        last = last or time.monotonic()
        if time.monotonic() - last > _SECONDS_A_LINE:
            last = time.monotonic()
            click.echo(step, err=True)

    return progress
