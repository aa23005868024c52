"""`rxndesk screen`"""

from pathlib import Path

import click

from rxndesk.cli.arguments import FILE, choice_of, device_option, now_and_then
from rxndesk.errors import InputError
from rxndesk.models.yields import YieldKind
from rxndesk.tables.cells import NotDetected


@click.command()
@click.argument("source", metavar="DESIGN")
@click.option("--output", type=FILE, required=True, help="One row for each well: CSV or XLSX.")
@click.option("--best", is_flag=True, help="First cut all of the stock down to one plate.")
@click.option("--save-design", type=FILE, help="Write the design that was screened, as JSON.")
@click.option("--amounts", type=FILE, help="Write amounts, masses and volumes: CSV or XLSX.")
@click.option("--surf", type=FILE, help="Write the plate as SURF.")
@click.option("--results", type=FILE, help="Measured results, to join by well and log.")
@click.option("--column", metavar="NAME", help="Which column of --results.")
@click.option("--kind", type=choice_of(YieldKind), help="What --results measures.")
@click.option("--not-detected", type=choice_of(NotDetected), help="What `n.d.` means.")
@click.option(
    "--next", "following", type=FILE, help="With --results: write the next round's design."
)
@click.option("--count", type=click.IntRange(1), default=24, help="New wells in the next round.")
@click.option("--model", help="A model to use in place of the active one of its kind.")
@device_option
def screen(
    source: str,
    output: Path,
    best: bool,
    save_design: Path | None,
    amounts: Path | None,
    surf: Path | None,
    results: Path | None,
    column: str | None,
    kind: str | None,
    not_detected: str | None,
    following: Path | None,
    count: int,
    model: str | None,
    device: str,
) -> None:
    """Predict and log every well of a saved design, a plate map, or a shipped example.

    The examples are amide, buchwald and suzuki.
    """
    from rxndesk.jobs import plate_tables, plates
    from rxndesk.plates import analysis, design_file
    from rxndesk.plates.layout import lay_out
    from rxndesk.plates.maps import open_design
    from rxndesk.plates.results import HowToRead, join_results
    from rxndesk.plates.sheets import read_well_sheet
    from rxndesk.plates.stock import Wish
    from rxndesk.store.log import Log

    if (following and not results) or (best and results):
        raise InputError("--next needs --results, and --best comes before there are any.")
    path = (
        Path(source) if Path(source).exists() else design_file.examples().get(source, Path(source))
    )
    opened = open_design(path)
    design, progress, joined = opened.design, now_and_then(), None
    _say(*opened.notes)
    if results:
        how = HowToRead(
            column,
            YieldKind(kind) if kind else None,
            None,
            NotDetected(not_detected) if not_detected else None,
        )
        joined = join_results(read_well_sheet(results), design, how)
        if not joined.results:
            raise InputError(" ".join([f"{results.name} gives no results.", *joined.problems[:5]]))
        _say(*joined.notes, *joined.problems)
    if not best:
        lay_out(design)  # so that a refusal does not wait for torch

    from rxndesk.plates import rounds
    from rxndesk.prediction.predictor import Predictor

    predictor, log = Predictor(model, device), Log()
    if best:
        cut = rounds.best_of(design, predictor, progress)
        design = cut.design
        _say(*cut.notes)
    plate = plates.screen_plate(log, design, plates.number_of(log, design), predictor, progress)
    _say(
        *plate.screen.notes, *dict.fromkeys(w.error for w in plate.screen.wells.values() if w.error)
    )
    if joined:
        plate = plates.add_results(log, plate, joined.results)
        percents = {key: one.percent for key, one in plate.measured.items()}
        _say(*analysis.findings(design, lay_out(design), plate.predicted, percents))
    _say(f"Wrote {plate_tables.write_screen(plate, output):,} wells to {output}.")
    if save_design:
        design_file.save_design(design, save_design)
    if amounts:
        plate_tables.write_amounts(design, amounts)
    if surf:
        plate_tables.write_surf(plate, surf)
    if following:
        proposed = rounds.next_round(design, plate.measured, Wish(count), predictor, progress)
        design_file.save_design(proposed.design, following)
        _say(*proposed.notes, f"Wrote the next round to {following}.")


def _say(*lines: str) -> None:
    for line in lines:
        click.echo(line, err=True)
