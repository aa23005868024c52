"""`rxndesk import`"""

import json
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING

import click

from rxndesk.cli.arguments import FILE, json_option, mapping_option, now_and_then, sheet_option

if TYPE_CHECKING:
    from rxndesk.tables.records import Reading

_HELD_SHOWN = 10


@click.command("import")
@click.argument("file", type=FILE)
@click.option("--dry-run", is_flag=True, help="Count, and write nothing to the log.")
@sheet_option
@mapping_option
@click.option("--save-mapping", type=FILE, help="Write the mapping that was used, to edit or keep.")
@click.option("--held", "held_file", type=FILE, help="Write the held rows, with line and reason.")
@click.option("--scale", type=click.Choice(["percent", "fraction"]), help="Of every result column.")
@click.option("--not-detected", type=click.Choice(["zero", "missing"]), help="What `n.d.` means.")
@click.option("--dates", type=click.Choice(["day-first", "month-first"]), help="For 01/02/2024.")
@click.option("--keep-unknown", is_flag=True, help="Keep unknown reagents as text; hold no row.")
@click.option("--predict-products", is_flag=True, help="Predict the products that are not given.")
@json_option
def import_table(
    file: Path,
    dry_run: bool,
    sheet: str | None,
    mapping: Path | None,
    save_mapping: Path | None,
    held_file: Path | None,
    scale: str | None,
    not_detected: str | None,
    dates: str | None,
    keep_unknown: bool,
    predict_products: bool,
    as_json: bool,
) -> None:
    """Add the experiments in a CSV, TSV, Excel or RDF file to the log."""
    from rxndesk.jobs.import_products import with_predicted_products
    from rxndesk.jobs.importing import export_held, import_records
    from rxndesk.store.log import Log
    from rxndesk.tables import mapping as mappings
    from rxndesk.tables.cells import NotDetected, Scale
    from rxndesk.tables.dates import DateOrder
    from rxndesk.tables.opening import open_table
    from rxndesk.tables.records import choose_mapping, interpret

    for output in filter(None, (held_file, save_mapping)):
        if output.resolve() == file.resolve():
            raise click.UsageError(f"{output} is the file to import. Write to another.")
    given = mappings.load_mapping(mapping) if mapping else None
    table = open_table(file, sheet, given)
    found, notes = choose_mapping(table, given)
    chosen = mappings.Mapping(
        tuple(replace(one, scale=Scale(scale)) if scale else one for one in found.columns),
        NotDetected(not_detected) if not_detected else found.not_detected,
        DateOrder(dates) if dates else found.date_order,
        keep_unknown or found.keep_unknown,
    )
    if save_mapping:  # First, since a guess that is refused is the one to edit.
        mappings.save_mapping(chosen, save_mapping)
    reading = interpret(table, chosen, progress := now_and_then())
    if predict_products:
        from rxndesk.prediction.predictor import Predictor

        reading.records = with_predicted_products(reading.records, Predictor(), progress)
    if held_file:
        export_held(reading, held_file)
    report = import_records(Log(), reading, file, dry_run=dry_run)
    for line in (*notes, *report.notes, *_held(reading), *_advice(reading, predict_products)):
        click.echo(line, err=True)
    if number := report.import_id:
        click.echo(f"To undo this: rxndesk log undo {number}", err=True)
    counts = {"read": report.counts.read} | asdict(report.counts)
    click.echo(json.dumps(counts) if as_json else f"{report.counts}{' (dry run)' * dry_run}")


def _held(reading: "Reading") -> list[str]:
    """Each reason once, at its first line."""
    first = {problem.reason: problem for problem in reversed(reading.held)}
    shown = sorted(first.values(), key=lambda problem: problem.line)[:_HELD_SHOWN]
    more = len(reading.held) - len(shown)
    rest = [f"Held rows not shown: {more:,}. --held FILE writes them all."] if more else []
    return [f"Held: {problem}" for problem in shown] + rest


def _advice(reading: "Reading", predicted: bool) -> list[str]:
    from rxndesk.tables.settling import ambiguous_date, says_not_detected

    mapping, table = reading.mapping, reading.table
    advice = {
        "Define a name with: rxndesk reagents add NAME SMILES": bool(reading.unknown),
        "Say what “n.d.” means with --not-detected zero or --not-detected missing.": (
            not mapping.not_detected and says_not_detected(mapping, table)
        ),
        "Say how dates are written with --dates day-first or --dates month-first.": (
            not mapping.date_order and bool(ambiguous_date(mapping, table))
        ),
        "To fill in predicted products, import again with --predict-products.": (
            not predicted and any(not record.reaction.products for record in reading.records)
        ),
    }
    return [sentence for sentence, applies in advice.items() if applies]
