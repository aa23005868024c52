"""`rxndesk suggest`"""

from pathlib import Path

import click

from rxndesk.cli.arguments import FILE, device_option, mapping_option, now_and_then, sheet_option


@click.command()
@click.argument("candidates", metavar="CANDIDATES.csv", type=FILE)
@click.option("--count", type=click.IntRange(1), required=True, help="How many rows to choose.")
@click.option("--output", type=FILE, required=True)
@sheet_option
@mapping_option
@device_option
def suggest(
    candidates: Path, count: int, output: Path, sheet: str | None, mapping: Path | None, device: str
) -> None:
    """Choose what to run next from a table whose `yield` is blank where unmeasured."""
    from rxndesk.jobs.suggesting import suggest_rows
    from rxndesk.tables.mapping import load_mapping
    from rxndesk.tables.records import read_records

    if output.resolve() == candidates.resolve():
        raise click.UsageError(f"{output} holds the candidates. Write to another file.")
    given, progress = load_mapping(mapping) if mapping else None, now_and_then()
    reading = read_records(candidates, sheet=sheet, mapping=given, progress=progress)

    from rxndesk.prediction.predictor import Predictor

    made = suggest_rows(reading, count, output, Predictor(device=device), progress)
    for line in (*reading.notes, *made.notes, f"Wrote {made.rows:,} to {output}."):
        click.echo(line, err=True)
