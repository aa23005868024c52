"""`python -m training edits`"""

from dataclasses import asdict
from functools import partial
from pathlib import Path

import click
import numpy as np

from rxndesk.models.edits.model import KIND, EditModel
from rxndesk.models.edits.network import EditConfig, EditNetwork
from rxndesk.models.files import ModelCard, save_model
from rxndesk.models.tensors import CPU
from training import cluster, runs
from training.edits.examples import examples_of
from training.edits.loss import EditBatch, edit_loss
from training.loop import Course, Rows, Schedule, batches_by_size
from training.options import Training, folder_option, training_options, workers_option
from training.products import DATA
from training.products.mending import write_examples
from training.ragged import Records

SCHEDULE = Schedule(9000, 3e-3, 0.1, batches_per_step=2, dropout=0.05)
ATOMS_PER_BATCH = 2304
_KNOWN_FROM = 5
"""An element that training shows fewer times than this is new to the model."""


@click.group()
def edits() -> None:
    """The edit model, which predicts products."""


@edits.command()
@folder_option
@workers_option
@click.option("--copies", type=click.IntRange(1), default=2, show_default=True)
def prepare(folder: Path, workers: int, copies: int) -> None:
    """Turn the lessons into graphs."""
    write_examples(folder, KIND, examples_of, copies, workers)


@edits.command()
@training_options
def train(training: Training) -> None:
    """Train or resume, and write FOLDER/edits.safetensors."""
    parent = training.start_from
    network = EditModel.load(parent, CPU).network if parent else EditNetwork(EditConfig())
    train_edits(network.to(training.device), training)


def train_edits(network: EditNetwork, training: Training, usual: Schedule = SCHEDULE) -> None:
    def course(examples: Records) -> Course[EditBatch]:
        def collate(rows: Rows) -> EditBatch:
            return EditBatch.of([examples[row] for row in rows])

        budget = training.batch_size or ATOMS_PER_BATCH
        batches = batches_by_size(examples.lengths("atoms"), examples.column("weight"), budget)
        return Course(batches, collate, partial(edit_loss, network), workers=training.loaders)

    examples = Records(training.folder / KIND / "train")
    validate = runs.validation(network, training.folder / KIND / "valid", course, "atoms")
    ending = runs.train(
        network, course(examples), training.schedule(usual), training.run(KIND), validate
    )
    if cluster.rank() == 0:
        known = np.flatnonzero(np.bincount(examples.column("atoms")[:, 0]) >= _KNOWN_FROM)
        inherited = training.start_from.card.configuration if training.start_from else {}
        elements = sorted({*known.tolist(), *inherited.get("elements", ())})
        configuration = asdict(network.config) | {"elements": elements}
        card = ModelCard(KIND, configuration, {}, DATA, **training.lineage(ending.steps))
        save_model(training.model_path(KIND), card, network.state_dict())
