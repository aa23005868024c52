"""`rxndesk finetune`"""

import json
from pathlib import Path

import click
import msgspec

from rxndesk.cli.arguments import (
    FILE,
    choice_of,
    device_option,
    json_option,
    mapping_option,
    now_and_then,
    sheet_option,
)
from rxndesk.cli.models import verdict_lines
from rxndesk.errors import InputError
from rxndesk.models import wording
from rxndesk.models.library import Library
from rxndesk.models.tuning import Finding, HoldOut, Mode, Target
from rxndesk.models.yields import YieldKind
from rxndesk.store.listing import LogFilter
from training.finetune.request import Report, Request, Source, counted


@click.command()
@click.argument("file", type=FILE, required=False)
@click.option("--name", required=True, help="What to call the new model.")
@click.option("--mode", type=choice_of(Mode), default="quick", show_default=True)
@click.option("--target", type=choice_of(Target), default="yield", show_default=True)
@click.option("--measure", type=choice_of(YieldKind), help="The default is the commonest kind.")
@click.option("--hold-out", type=choice_of(HoldOut), help="The default is the first that fits.")
@click.option("--from-log", is_flag=True, help="Train on the log's results, not on a file.")
@click.option("--project", "projects", multiple=True, help="With --from-log: only this project.")
@sheet_option
@mapping_option
@click.option("--base", metavar="MODEL", help="The model to start from.")
@click.option(
    "--effort", type=click.FloatRange(0.01, 20), default=1.0, help="Scales full training's length."
)
@click.option("--activate", is_flag=True, help="Use the model from now on, if it is better.")
@device_option
@json_option
def finetune(
    file: Path | None,
    name: str,
    mode: str,
    target: str,
    measure: str | None,
    hold_out: str | None,
    from_log: bool,
    projects: tuple[str, ...],
    sheet: str | None,
    mapping: Path | None,
    base: str | None,
    effort: float,
    activate: bool,
    device: str,
    as_json: bool,
) -> None:
    """Train a model on your own results, and judge it on rows that it did not see."""
    if from_log == bool(file) or (projects and not from_log):
        raise InputError("Give either a file, or --from-log (with --project, if wanted).")
    Library().new_path(name)  # so that a refusal does not wait for torch
    from training.finetune import job

    paths = [str(path) if path else None for path in (file, mapping)]
    request = Request(
        Source(paths[0], sheet, paths[1], LogFilter(projects)),
        name,
        Target(target),
        YieldKind(measure) if measure else None,
        Mode(mode),
        HoldOut(hold_out) if hold_out else None,
        base,
        effort,
    )
    report = job.finetune(request, now_and_then(), device)
    is_better = report.tuning.verdict.finding == Finding.BETTER
    if activate and is_better:
        Library().activate(name)
    left_out = [f"Rows left out: {counted(report.left_out)}."] if report.left_out else []
    for line in (*report.notes, *left_out, _ending(name, is_better, activate)):
        click.echo(line, err=True)
    plain = "\n".join(verdict_lines(report.tuning))
    click.echo(_as_json(report, activate and is_better) if as_json else plain)


def _ending(name: str, is_better: bool, activate: bool) -> str:
    if not is_better:
        return f"Saved “{name}”. The old model stays active."
    return f"Saved “{name}”. " + (
        "It is active." if activate else "`rxndesk models activate` uses it."
    )


def _as_json(report: Report, activated: bool) -> str:
    tuning = msgspec.to_builtins(report.tuning)
    verdict = tuning.pop("verdict")
    del verdict["parity"], tuning["ancestors"]
    return json.dumps(
        {"name": report.name, "verdict": wording.headline(report.tuning.verdict)}
        | {"better": verdict.pop("finding") == Finding.BETTER, "activated": activated}
        | {"read": report.read, "left_out": report.left_out}
        | tuning
        | verdict
    )
