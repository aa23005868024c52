"""`python -m training classes`"""

import zlib
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path

import click
import numpy as np
import torch
import torch.nn.functional as F

from rxndesk.errors import InputError
from rxndesk.models.files import ModelCard, ModelFile, save_model
from rxndesk.models.products import Proposal
from rxndesk.models.readish.classes import KIND, ClassModel, change_key, change_of
from rxndesk.models.readish.features import Shingling
from rxndesk.models.readish.file import load_network
from rxndesk.models.readish.network import PRESETS, Readish
from rxndesk.models.transformer.model import explained
from training import cluster, runs
from training.corpus import CLASS_SETS, class_rows
from training.loop import Rows, Schedule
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
from training.ragged import Record
from training.readish.examples import (
    Examples,
    experiment_in,
    prepare_examples,
    record_of,
    summaries,
)
from training.readish.heads import course_of

SCHEDULE = Schedule(1500, 2e-3, 0.1, warm_up_steps=50, dropout=0.1)
ROWS_PER_BATCH = 192
DATA = {
    "schneider_50k": "The 50 classes of Schneider et al. 2015, by way of SynRXN (CC BY 4.0)",
    "tpl_100": "100 template classes of USPTO_TPL (Schwaller et al. 2021)",
}
_VALID_ONE_IN = 16
_MAPPED_ONE_IN = 10
"""Of the test rows. They show how often the app would speak; mapping them all takes long."""

_set_argument = click.argument("which", type=click.Choice(CLASS_SETS))


@dataclass(frozen=True)
class Classed:
    name: str
    part: str
    change: str | None


@click.group()
def classes() -> None:
    """ReaDISH's head that names a reaction."""


@classes.command()
@_set_argument
@data_option
@folder_option
@workers_option
@preset_option(default="desk")
def prepare(which: str, data: Path, folder: Path, workers: int, preset: str) -> None:
    """Find the shingles of a set's reactions."""
    read = partial(_read, PRESETS[preset].shingling)
    prepare_examples(list(class_rows(data, which)), read, folder / which, workers)


@classes.command()
@_set_argument
@preset_option(default="desk")
@training_options
def train(training: Training, which: str, preset: str) -> None:
    """Train or resume, and write FOLDER/WHICH.safetensors."""
    examples = Examples(training.folder / which, Classed)
    names = sorted({row.name for row in examples.rows})
    parent = training.start_from
    body = load_network(parent, training.device) if parent else Readish(PRESETS[preset])
    network = body.with_head(len(names)).to(training.device)
    course = course_of(
        network,
        examples.features,
        examples.sizes,
        np.array([row.part == "train" for row in examples.rows], np.float32),
        np.array([names.index(row.name) for row in examples.rows]),
        partial(F.cross_entropy, reduction="sum"),
        training.batch_size or ROWS_PER_BATCH,
        workers=training.loaders,
    )
    ending = runs.train(network, course, training.schedule(SCHEDULE), training.run(which))
    if ending.is_finished and cluster.rank() == 0:
        trained = (row for row in examples.rows if row.part == "train")
        changes = frozenset(change_key(row.name, row.change) for row in trained if row.change)
        model = ClassModel(network.half().float(), names, changes)
        scores = {"valid": _score(model, examples, "valid")}
        configuration = asdict(network.config) | {"classes": names}
        lineage = training.lineage(ending.steps)
        card = ModelCard(KIND, configuration, {}, DATA[which], scores=scores, **lineage)
        save_model(training.model_path(which), card, model.to_tensors())
        print_json(scores)


@classes.command()
@_set_argument
@folder_option
@device_option
@click.option("--model", default="classes", callback=model_file, show_default=True)
def score(which: str, folder: Path, device: torch.device, model: ModelFile) -> None:
    """Accuracy on the set's own test split."""
    print_json(_score(ClassModel.load(model, device), Examples(folder / which, Classed), "test"))


def _read(shingling: Shingling, row: dict[str, str]) -> tuple[Classed, Record] | None:
    try:
        experiment = experiment_in(row["reaction"])
    except InputError:
        return None
    lot, part = zlib.crc32(row["reaction"].encode()), row["split"]
    change = None
    if "class_name" in row and (part != "test" or lot % _MAPPED_ONE_IN == 0):
        change = change_of(explained(experiment.inputs, Proposal(experiment.products[0], 1.0)))
    if part == "train" and lot % _VALID_ONE_IN == 0:
        part = "valid"
    return Classed(row.get("class_name", row["class"]), part, change), record_of(
        experiment, shingling, flat_share=1
    )


@torch.inference_mode()
def _score(model: ClassModel, examples: Examples[Classed], part: str) -> dict[str, float]:
    numbers: Rows = np.flatnonzero([row.part == part for row in examples.rows])
    if not len(numbers):
        return {"rows": 0}
    rows, network = [examples.rows[number] for number in numbers], model.network
    made = summaries(network, [examples.features(number) for number in numbers])
    chances, bests = network.head(network.norm.weight.new_tensor(made)).softmax(1).max(1)
    answers = list(zip(rows, bests.tolist(), chances.tolist(), strict=True))
    right = [row.name == model.names[best] for row, best, _ in answers]
    scores = {"rows": len(rows), "accuracy": round(float(np.mean(right)), 4)}
    said = [(r.name, model.name_for(b, c, r.change)) for r, b, c in answers if r.change is not None]
    if spoken := [truth == name for truth, name in said if name]:
        scores["named"] = round(len(spoken) / len(said), 4)
        scores["right_when_named"] = round(float(np.mean(spoken)), 4)
    return scores
