"""Featurised reactions on disk, each beside a row that says what is known of it."""

import zlib
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Generic, TypeVar

import msgspec
import numpy as np
import torch
from numpy.typing import NDArray

from rxndesk.chem.normal_form import main_species, species
from rxndesk.chem.parser import parse_reaction
from rxndesk.errors import InputError
from rxndesk.models.experiment import Experiment
from rxndesk.models.readish.batch import Reactions
from rxndesk.models.readish.features import Features, Shingling, featurise
from rxndesk.models.readish.network import Readish
from rxndesk.prediction.case import atom_count
from training.ragged import Record, Records, save_records
from training.shards import write_shards

Raw = TypeVar("Raw")
Row = TypeVar("Row")

MOST_ATOMS = 300

_SHARD_ROWS = 1000
_AT_ONCE = 256


def experiment_in(text: str) -> Experiment:
    reaction = parse_reaction(text)
    if not reaction.products:
        raise InputError("The reaction has no product.")
    experiment = Experiment(species(reaction.inputs), (main_species(reaction.products),))
    if atom_count(experiment.inputs + experiment.products) > MOST_ATOMS:
        raise InputError("The reaction is too large.")
    return experiment


def record_of(experiment: Experiment, shingling: Shingling, flat_share: float = 0) -> Record:
    """A share of reactions is drawn flat, as a molecule without a conformer is in use."""
    is_flat = zlib.crc32(repr(experiment).encode()) / 2**32 < flat_share
    return featurise(experiment, shingling, is_flat)._asdict()


def prepare_examples(
    raws: Sequence[Raw],
    read: Callable[[Raw], tuple[Row, Record] | None],
    folder: Path,
    workers: int,
) -> None:
    """`read` gives None for a row to leave out."""
    write_shards(partial(_write, read), raws, folder / "*.safetensors", _SHARD_ROWS, workers)


def _write(
    read: Callable[[Raw], tuple[Row, Record] | None], raws: Sequence[Raw], path: Path
) -> None:
    if found := [one for one in map(read, raws) if one]:
        path.with_suffix(".json").write_bytes(msgspec.json.encode([row for row, _ in found]))
        save_records(path, [record for _, record in found])


class Examples(Generic[Row]):
    def __init__(self, folder: Path, kind: type[Row]) -> None:
        self.records = Records(folder)
        decoder = msgspec.json.Decoder(list[kind])  # type: ignore[valid-type]
        texts = (path.with_suffix(".json").read_bytes() for path in self.records.paths)
        self.rows: list[Row] = [row for text in texts for row in decoder.decode(text)]
        self.sizes = self.records.lengths("tokens")

    def features(self, row: int) -> Features:
        record = self.records[row]
        return Features(*(record[name] for name in Features._fields))


@torch.inference_mode()
def summaries(network: Readish, features: Sequence[Features]) -> NDArray[np.float32]:
    """[reactions, width], in single precision as the app works them out."""
    made = np.zeros((len(features), network.config.width), np.float32)
    order = np.argsort([len(one.tokens) for one in features])
    for rows in (order[start : start + _AT_ONCE] for start in range(0, len(order), _AT_ONCE)):
        made[rows] = network(Reactions.of([features[row] for row in rows])).cpu().numpy()
    return made
