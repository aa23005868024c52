"""`rxndesk predict`"""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

import click

from rxndesk.cli.arguments import (
    FILE,
    conditions_option,
    device_option,
    json_option,
    mapping_option,
    now_and_then,
    read_schemes,
    sheet_option,
    warn,
)
from rxndesk.errors import InputError
from rxndesk.models.engines import ENGINES

if TYPE_CHECKING:
    from rxndesk.jobs.columns import Only
    from rxndesk.prediction.predictor import Predictor


@click.command()
@click.argument("reaction", metavar="[REACTION_OR_FILE]", required=False)
@conditions_option
@json_option
@click.option(
    "--input",
    "table",
    type=FILE,
    help="Any table that `import` reads.",
)
@click.option("--output", type=FILE, help="The CSV file to write for --input.")
@sheet_option
@mapping_option
@click.option("--only", type=click.Choice(["products", "yield"]), help="Fill only these columns.")
@click.option("--model", help="A model to use in place of the active one of its kind.")
@click.option("--engine", type=click.Choice(ENGINES), help="One product model, not both.")
@click.option(
    "--processes",
    type=click.IntRange(1, 64),
    help="For --input on the CPU. By default, up to four for a long table.",
)
@device_option
def predict(
    reaction: str | None,
    conditions: str,
    as_json: bool,
    table: Path | None,
    output: Path | None,
    sheet: str | None,
    mapping: Path | None,
    only: "Only",
    model: str | None,
    engine: str | None,
    processes: int | None,
    device: str,
) -> None:
    """Predict and log one reaction, or every row of a table."""

    def load() -> "Predictor":
        """Called once the input is read, so that a refusal does not wait for torch."""
        from rxndesk.prediction.predictor import Predictor

        return Predictor(model, device, engine)

    if reaction is not None and not (table or output or only):
        _predict_schemes(reaction, conditions, as_json, load)
    elif reaction is None and table and output:
        from rxndesk.jobs.batch import predict_table, read_questions
        from rxndesk.plates.wording import counted
        from rxndesk.tables.mapping import load_mapping

        questions = read_questions(table, sheet, load_mapping(mapping) if mapping else None)
        from rxndesk.prediction.crew import crew_for

        with crew_for(len(questions.table.rows), model, device, engine, processes) as crew:
            tally = predict_table(
                crew, questions, output, conditions=conditions, only=only, progress=now_and_then()
            )
        rows = counted(tally.rows, "row")
        click.echo(f"Wrote {rows} to {output}; {tally.failed:,} with an error.", err=True)
    else:
        raise InputError(
            "Give either a reaction, or --input and --output (with --only, if wanted)."
        )


def _predict_schemes(
    argument: str, typed: str, as_json: bool, load: Callable[[], "Predictor"]
) -> None:
    from rxndesk.cli.report import as_json_text, as_plain_text
    from rxndesk.jobs.single import conditions_of, predict_and_log

    asked = [(scheme, conditions_of(scheme, typed)) for scheme in read_schemes(argument)]
    predictor = load()
    for scheme, conditions in asked:
        prediction, _ = predict_and_log(predictor, scheme, conditions)
        click.echo(as_json_text(prediction) if as_json else as_plain_text(prediction))
        warn(prediction.warnings)
