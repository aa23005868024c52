"""The commands that train and score each model."""

import json
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, get_args

import click
import torch

from rxndesk.errors import RxnDeskError
from rxndesk.models.device import choose_device
from rxndesk.models.edits.model import EditModel
from rxndesk.models.edits.network import EditConfig, EditNetwork
from rxndesk.models.files import ModelFile, find_model, load_model
from rxndesk.models.loading import CPU
from rxndesk.models.readish.model import OUTPUTS, YieldModel
from rxndesk.models.readish.network import Readish, ReadishConfig
from rxndesk.prediction.predictor import Predictor
from training import cluster
from training.edits import bench
from training.edits import evaluate as edit_scores
from training.edits.export import export_edits
from training.edits.prepare import prepare as prepare_edits
from training.edits.train import train_edits
from training.loop import Schedule
from training.yields import evaluate as yield_scores
from training.yields.export import export_yields
from training.yields.train import Stage, prepared_rows, train_yields
from training.yields.train import prepare as prepare_yields

_Command = Callable[..., None]

data_option = click.option(
    "--data",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    envvar="RXNDESK_DATA",
    required=True,
    help="The folder of public data sets; also read from RXNDESK_DATA.",
)
_run_option = click.option(
    "--folder",  # torchrun would take --run for its own --run-path.
    "run",
    type=click.Path(file_okay=False, path_type=Path),
    required=True,
    help="The folder for this run's examples, checkpoint and model.",
)
_report = partial(click.echo, err=True)


def _model_file(
    _context: click.Context, _option: click.Parameter, name: str | None
) -> ModelFile | None:
    try:
        return load_model(find_model(name)) if name else None
    except RxnDeskError as error:
        raise click.BadParameter(str(error)) from error


def _device(_context: click.Context, _option: click.Parameter, name: str) -> torch.device:
    if (device := choose_device(name)) is None:
        raise click.BadParameter(f"This machine has no {name} device.")
    return device


_device_option = click.option(
    "--device", type=click.Choice(["auto", "cuda", "mps", "cpu"]), default="auto", callback=_device
)


def _training_options(steps: int) -> Callable[[_Command], _Command]:
    options = (
        _run_option,
        _device_option,
        click.option("--steps", type=click.IntRange(1), default=steps, show_default=True),
        click.option("--learning-rate", default=Schedule.learning_rate, show_default=True),
        click.option("--start-from", callback=_model_file, help="A model to go on training."),
        click.option("--minutes", default=Schedule.minutes, help="Pause after this long."),
    )

    def decorate(command: _Command) -> _Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def _lineage(parent: ModelFile | None, steps: int) -> tuple[int, str | None]:
    return (parent.card.steps + steps, parent.version) if parent else (steps, None)


def print_json(scores: Any) -> None:
    click.echo(json.dumps(scores, indent=2))


@click.group()
def edits() -> None:
    """The edit model, which predicts products."""


@edits.command("prepare")
@data_option
@_run_option
@click.option("--workers", default=2, show_default=True)
def edits_prepare(data: Path, run: Path, workers: int) -> None:
    """Turn the mapped patent reactions into examples."""
    print_json(prepare_edits(data, run, workers))


@edits.command("train")
@data_option
@_training_options(steps=9000)
def edits_train(
    data: Path,
    run: Path,
    device: torch.device,
    steps: int,
    learning_rate: float,
    start_from: ModelFile | None,
    minutes: float,
) -> None:
    """Train or resume, calibrate, and write FOLDER/edits.safetensors."""
    torch.manual_seed(0)
    network = EditModel.load(start_from, CPU).network if start_from else EditNetwork(EditConfig())
    schedule = Schedule(steps, learning_rate, minutes=minutes)
    with cluster.joined(device) as own:
        if train_edits(network.to(own), run, schedule, _report) and cluster.rank() == 0:
            path = run / "edits.safetensors"
            print_json(export_edits(network, data, *_lineage(start_from, steps), path).scores)


@edits.command("score")
@data_option
@_device_option
@click.argument("name", type=click.Choice(["mit_valid", "mit_test", "stereo_test", "human_80"]))
@click.option("--rows", type=click.IntRange(1), help="Only the first rows.")
@click.option("--model", default="edits", callback=_model_file, show_default=True)
def edits_score(
    data: Path, device: torch.device, name: str, rows: int | None, model: ModelFile
) -> None:
    """Accuracy and calibration on a set of recorded reactions."""
    print_json(
        edit_scores.score(edit_scores.attempt(EditModel.load(model, device), data, name, rows))
    )


@edits.command("bench")
@_device_option
@click.option("--model", default="edits", show_default=True)
def edits_bench(device: torch.device, model: str) -> None:
    """Accuracy on everyday bench chemistry, with each miss."""
    print_json(bench.score(Predictor(model, device.type)))


@click.group()
def yields() -> None:
    """ReaDISH, which predicts yields."""


@yields.command("prepare")
@data_option
@_run_option
def yields_prepare(data: Path, run: Path) -> None:
    """Split the measured yields, and turn the training part into examples."""
    prepare_yields(data, run, ReadishConfig(OUTPUTS).caps)


@yields.command("train")
@click.argument("stage", type=click.Choice(get_args(Stage)))
@_training_options(steps=6000)
def yields_train(
    stage: Stage,
    run: Path,
    device: torch.device,
    steps: int,
    learning_rate: float,
    start_from: ModelFile | None,
    minutes: float,
) -> None:
    """Train or resume, calibrate, and write FOLDER/STAGE.safetensors."""
    torch.manual_seed(0)
    network = (
        YieldModel.load(start_from, CPU).network if start_from else Readish(ReadishConfig(OUTPUTS))
    )
    schedule = Schedule(steps, learning_rate, weight_decay=0.1, batches_per_step=2, minutes=minutes)
    with cluster.joined(device) as own:
        if train_yields(network.to(own), run, stage, schedule, _report) and cluster.rank() == 0:
            print_json(export_yields(network, run, stage, *_lineage(start_from, steps)).scores)


@yields.command("score")
@_run_option
@_device_option
@click.option("--model", default="yields", callback=_model_file, show_default=True)
def yields_score(run: Path, device: torch.device, model: ModelFile) -> None:
    """Error and coverage on the test rows of a prepared run."""
    test, trained = prepared_rows(run, "test"), prepared_rows(run, "train")
    print_json(yield_scores.score(YieldModel.load(model, device), test, trained))
