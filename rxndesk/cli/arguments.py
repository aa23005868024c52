"""What several commands take or print."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from rxndesk.chem.formats import Scheme

FILE = click.Path(dir_okay=False, path_type=Path)

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
conditions_option = click.option(
    "--conditions", default="", help="For example: 'Pd(dppf)Cl2, K2CO3, dioxane/water 4:1, 90 C'."
)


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
