"""`python -m training transformer`"""

from dataclasses import replace
from pathlib import Path

import click

from rxndesk.errors import InputError
from rxndesk.models.files import ModelFile, find_model, load_model, save_model
from rxndesk.models.tensors import CPU
from rxndesk.models.transformer.file import SHARD_BYTES, Ensemble
from rxndesk.models.transformer.network import PRESETS
from training.options import (
    Training,
    folder_option,
    model_file,
    preset_option,
    training_options,
    workers_option,
)
from training.transformer.train import RECIPES, Spelling, train_transformer


@click.group()
def transformer() -> None:
    """The Molecular Transformer, which predicts products."""


@transformer.command()
@folder_option
@workers_option
@click.option("--copies", type=click.IntRange(1), default=6, show_default=True)
@click.option("--canonical", is_flag=True, help="Write products as the paper does.")
@click.option("--like", callback=model_file, help="Spell as this model does, to train it further.")
def prepare(
    folder: Path, workers: int, copies: int, canonical: bool, like: ModelFile | None
) -> None:
    """Tokenise the lessons: once as canonical SMILES, and then as random ones."""
    from training.transformer import examples

    spelling = Spelling.of(Ensemble.load(like, CPU)) if like else None
    examples.prepare(folder, spelling, not canonical, copies, workers)


@transformer.command()
@preset_option(type=click.Choice(list(PRESETS)), default="paper")
@click.option("--recipe", type=click.Choice(list(RECIPES)), help="By default, the device's own.")
@training_options
def train(training: Training, preset: str, recipe: str | None) -> None:
    """Train or resume, and write FOLDER/transformer.safetensors with its shards."""
    usual = "cpu" if training.device == CPU else "gpu"
    train_transformer(training, PRESETS[preset], RECIPES[recipe or usual])


@transformer.command()
@click.argument("models", nargs=-1, required=True)
@click.option("--output", type=click.Path(dir_okay=False, path_type=Path), required=True)
def ensemble(models: tuple[str, ...], output: Path) -> None:
    """Join models into one, which then needs calibrating."""
    files = [load_model(find_model(name)) for name in models]
    first, *others = members = [Ensemble.load(file, CPU) for file in files]
    for other in others:
        if (other.networks[0].config, Spelling.of(other)) != (
            first.networks[0].config,
            Spelling.of(first),
        ):
            raise InputError("The members of an ensemble must have one size and one spelling.")
    joined = replace(first, networks=[network for one in members for network in one.networks])
    card = replace(files[0].card, configuration=joined.configuration, calibration={}, scores={})
    save_model(output, card, joined.to_tensors(), SHARD_BYTES)
