"""`python -m training readish`"""

from pathlib import Path

import click

from rxndesk.models.readish.file import load_network
from rxndesk.models.readish.network import PRESETS, Readish
from rxndesk.models.tensors import CPU
from training.options import (
    Training,
    data_option,
    folder_option,
    preset_option,
    training_options,
    workers_option,
)
from training.readish import pretraining


@click.group()
def readish() -> None:
    """The body that the yield and class models start from."""


@readish.command()
@data_option
@folder_option
@workers_option
@preset_option(default="desk")
@click.option("--rows", type=click.IntRange(1), help="Only a sample of this many reactions.")
def prepare(data: Path, folder: Path, workers: int, preset: str, rows: int | None) -> None:
    """Find the shingles and conformers of the patent reactions that have reagents."""
    pretraining.prepare(data, folder, PRESETS[preset].shingling, rows, workers)


@readish.command()
@preset_option(default="desk")
@training_options
def pretrain(training: Training, preset: str) -> None:
    """Train or resume, and write FOLDER/pretrained.safetensors."""
    parent = training.start_from
    pretraining.pretrain(
        load_network(parent, CPU) if parent else Readish(PRESETS[preset]), training
    )
