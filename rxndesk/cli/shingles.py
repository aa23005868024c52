"""`rxndesk shingles`"""

import json
from pathlib import Path
from typing import TYPE_CHECKING

import click

from rxndesk.cli.arguments import FILE, conditions_option, json_option, read_schemes, warn
from rxndesk.errors import InputError
from rxndesk.files import replacing

if TYPE_CHECKING:
    from rxndesk.chem.formats import Scheme
    from rxndesk.chem.reaction import Reaction


@click.command()
@click.argument("reaction", metavar="REACTION_OR_FILE")
@conditions_option
@json_option
@click.option("--svg", type=FILE, help="Draw the scheme, with its shingles lit, to this file.")
@click.option("--radius", type=click.IntRange(1, 3), default=3, show_default=True)
def shingles(reaction: str, conditions: str, as_json: bool, svg: Path | None, radius: int) -> None:
    """List the substructures lost and gained. Without a product, the predicted one is used."""
    from rxndesk.chem.difference import shingle_difference
    from rxndesk.chem.pictures.illustration import illustrate
    from rxndesk.chem.pictures.scheme import scheme_svg
    from rxndesk.cli.report import shingle_fields
    from rxndesk.jobs.single import only_scheme

    scheme = only_scheme(read_schemes(reaction))
    warn(scheme.notes)
    whole = scheme.reaction if scheme.reaction.products else _completed(scheme, conditions)
    if svg:
        with replacing(svg) as draft:
            draft.write_text(scheme_svg(illustrate(whole), radius=radius), encoding="utf-8")
    fields = shingle_fields(shingle_difference(whole, radius))
    if as_json:
        click.echo(json.dumps(fields))
    elif not svg:
        for side, names in fields.items():
            for name in names:
                click.echo(f"{side:<7}{name}")


def _completed(scheme: "Scheme", conditions: str) -> "Reaction":
    from rxndesk.jobs.single import conditions_of
    from rxndesk.prediction.predictor import Predictor

    prediction = Predictor().predict(scheme.reaction, conditions_of(scheme, conditions))
    if prediction.answer is None:
        raise InputError(" ".join(["There is no product to compare with.", *prediction.warnings]))
    used = f"No product was given, so the predicted {prediction.answer.smiles} is used."
    warn([used, *prediction.warnings])
    return prediction.scheme(prediction.answer)
