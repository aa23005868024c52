"""The options that the training commands share."""

import json
import math
import os
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial, wraps
from pathlib import Path
from typing import Any

import click
import torch

from rxndesk.models.device import choose_device
from rxndesk.models.files import ModelFile, find_model, load_model
from training import cluster
from training.loop import Schedule
from training.precision import fast_arithmetic
from training.runs import Run

Command = Callable[..., None]

data_option = click.option(
    "--data",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    envvar="RXNDESK_DATA",
    required=True,
    help="The folder of public data sets; also read from RXNDESK_DATA.",
)
folder_option = click.option(
    "--folder",  # torchrun would take --run for its own --run-path.
    type=click.Path(file_okay=False, path_type=Path),
    required=True,
    help="The folder for examples, checkpoints and models.",
)
workers_option = click.option(
    "--workers", type=click.IntRange(1), default=os.cpu_count(), help="Processes to use."
)
preset_option = partial(
    click.option, "--preset", type=click.Choice(["desk", "paper"]), show_default=True
)
report = partial(click.echo, err=True)


def model_file(_context: click.Context, _option: click.Parameter, name: str | None) -> Any:
    return load_model(find_model(name)) if name else None


def _device(_context: click.Context, _option: click.Parameter, name: str) -> torch.device:
    if (device := choose_device(name)) is None:
        raise click.BadParameter(f"This machine has no {name} device.")
    return device


device_option = click.option(
    "--device", type=click.Choice(["auto", "cuda", "mps", "cpu"]), default="auto", callback=_device
)


def print_json(scores: Any) -> None:
    click.echo(json.dumps(scores, indent=2))


@dataclass(frozen=True)
class Training:
    """What every `train` command is told."""

    folder: Path
    device: torch.device
    start_from: ModelFile | None = None
    name: str | None = None
    steps: int | None = None
    learning_rate: float | None = None
    dropout: float | None = None
    batches_per_step: int | None = None
    batch_size: int | None = None
    finish_in_minutes: float | None = None
    minutes: float = math.inf
    loaders: int = 0

    def schedule(self, usual: Schedule) -> Schedule:
        names = ("steps", "learning_rate", "dropout", "batches_per_step", "finish_in_minutes")
        chosen = {name: value for name in names if (value := getattr(self, name)) is not None}
        return replace(usual, **chosen)

    def run(self, usual_name: str) -> Run:
        return Run(self.model_path(usual_name).with_suffix(".checkpoint"), report, self.minutes)

    def model_path(self, usual_name: str) -> Path:
        return self.folder / f"{self.name or usual_name}.safetensors"

    def lineage(self, steps: int) -> dict[str, Any]:
        """The fields of a model card."""
        parent = self.start_from
        return {
            "steps": steps + (parent.card.steps if parent else 0),
            "parent": parent.version if parent else None,
        }


_TRAINING_OPTIONS = (
    folder_option,
    device_option,
    click.option("--start-from", callback=model_file, help="A model to go on training."),
    click.option("--name", help="For the checkpoint and the model file."),
    click.option("--steps", type=click.IntRange(1)),
    click.option("--learning-rate", type=click.FloatRange(0, min_open=True)),
    click.option("--dropout", type=click.FloatRange(0, 1), help="0 suits a run of few epochs."),
    click.option("--batches-per-step", type=click.IntRange(1), help="At least one a process."),
    click.option("--batch-size", type=click.IntRange(1), help="In atoms, tokens or reactions."),
    click.option(
        "--finish-in-minutes",
        type=click.FloatRange(0, min_open=True),
        help="Hurry the schedule to end by then.",
    ),
    click.option("--minutes", default=math.inf, help="Pause after this long."),
    click.option("--loaders", type=click.IntRange(0), default=0, help="Processes to make batches."),
    click.option("--cpu-bfloat16", is_flag=True, help="Mixed precision, for a CPU that has it."),
)


def training_options(command: Command) -> Command:
    """Give a command these options as one `Training`, inside torchrun's group if there is one."""

    @wraps(command)
    def with_training(cpu_bfloat16: bool, **given: Any) -> None:
        training = Training(**{name: given.pop(name) for name in Training.__dataclass_fields__})
        torch.manual_seed(0)
        with cluster.joined(training.device) as device, fast_arithmetic(cpu_bfloat16):
            command(replace(training, device=device), **given)

    decorated: Command = with_training
    for option in reversed(_TRAINING_OPTIONS):
        decorated = option(decorated)
    return decorated
