"""`python -m training yields`"""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

import click
import numpy as np
import torch

from rxndesk.models.files import ModelCard, ModelFile, save_model
from rxndesk.models.readish.file import load_network
from rxndesk.models.readish.model import KIND, OUTPUTS, Memory, YieldModel
from rxndesk.models.readish.network import PRESETS, Readish
from training import cluster
from training.options import (
    Training,
    data_option,
    device_option,
    folder_option,
    model_file,
    preset_option,
    print_json,
    training_options,
    workers_option,
)
from training.yields import evaluate
from training.yields.data import PATENTS
from training.yields.train import SCHEDULES, Prepared, train_yields
from training.yields.train import prepare as prepare_yields


@click.group()
def yields() -> None:
    """ReaDISH's yield head."""


@yields.command()
@data_option
@folder_option
@workers_option
@preset_option(default="desk")
@click.option("--patent-rows", type=click.IntRange(1), help="Only a sample of the patent yields.")
def prepare(data: Path, folder: Path, workers: int, preset: str, patent_rows: int | None) -> None:
    """Find the shingles and conformers of every reaction with a measured yield."""
    prepare_yields(data, folder, PRESETS[preset].shingling, workers, patent_rows)


@yields.command()
@click.argument("stage", type=click.Choice(list(SCHEDULES)))
@click.option("--without", multiple=True, help="A table to leave out whole, to score on later.")
@preset_option(default="desk")
@training_options
def train(training: Training, stage: str, without: Sequence[str], preset: str) -> None:
    """Train or resume, calibrate, and write FOLDER/STAGE.safetensors."""
    parent = training.start_from
    network = load_network(parent, training.device) if parent else Readish(PRESETS[preset])
    if not parent or parent.card.kind != KIND:
        network = network.with_head(OUTPUTS).to(training.device)
    prepared = Prepared(training.folder)
    tables = [PATENTS] if stage == PATENTS else sorted(set(prepared.tables.tolist()) - set(without))
    ending = train_yields(network, prepared, tables, training, SCHEDULES[stage], stage)
    if ending.is_finished and cluster.rank() == 0:
        before = Memory.from_tensors(parent.tensors if parent else {})
        model = evaluate.calibrated(network, prepared, tables, before)
        scores = {"valid": evaluate.score(model, prepared, prepared.part("valid", tables))}
        data = f"{len(prepared.part('train', tables)):,} measured yields from: {', '.join(tables)}"
        lineage = training.lineage(ending.steps)
        card = ModelCard(
            KIND, asdict(network.config), dict(model.tails), data, scores=scores, **lineage
        )
        save_model(training.model_path(stage), card, model.to_tensors())
        print_json(scores)


@yields.command()
@folder_option
@device_option
@click.option("--model", default="yields", callback=model_file, show_default=True)
def score(folder: Path, device: torch.device, model: ModelFile) -> None:
    """On the test rows of the model's own tables, and on the whole of any table it never saw."""
    loaded, prepared = YieldModel.load(model, device), Prepared(folder)
    seen = [table for _, table in loaded.memory.tables]
    unseen = np.flatnonzero(~np.isin(prepared.tables, seen))
    scores = {"test rows": evaluate.score(loaded, prepared, prepared.part("test", seen))}
    if len(unseen):
        scores["unseen tables"] = evaluate.score(loaded, prepared, unseen, by_table=True)
    print_json(scores)
