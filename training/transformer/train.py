"""Training from tokenised examples. This needs no RDKit, so it runs on a bare GPU machine."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np
from torch import Tensor

from rxndesk.errors import RxnDeskError
from rxndesk.models.files import ModelCard, save_model
from rxndesk.models.tensors import CPU
from rxndesk.models.transformer.file import KIND, SHARD_BYTES, Ensemble
from rxndesk.models.transformer.network import Transformer, TransformerConfig, padded
from rxndesk.models.transformer.tokens import Vocabulary
from training import cluster, runs
from training.loop import Course, Rows, Schedule, batches_by_size
from training.options import Training
from training.precision import mixed_precision
from training.products import DATA
from training.ragged import Records


class Recipe(NamedTuple):
    schedule: Schedule
    tokens_per_batch: int
    """Of sources and targets together."""


RECIPES = {
    # Its peak rate is 2 / √(256 × 8000). A batch of 4,096 source tokens has about 2,000 more.
    "published": Recipe(
        Schedule(500_000, 1.4e-3, 0, 4, 8000, 0, dropout=0.1, muon=False, averaged_share=0.4), 6144
    ),
    "gpu": Recipe(Schedule(40_000, 2e-3, 0.1, 1, 300, 0.7, 0.1, averaged_share=0.05), 56_000),
    "cpu": Recipe(Schedule(20_000, 3e-3, 0.05, 2, 150, averaged_share=0.05), 4096),
}

_SOURCE_BUCKET = 8


@dataclass(frozen=True)
class Spelling:
    """How a folder's examples are written."""

    tokens: list[str]
    is_aligned: bool

    @classmethod
    def of(cls, ensemble: Ensemble) -> "Spelling":
        return cls(ensemble.vocabulary.tokens, ensemble.is_aligned)

    @classmethod
    def load(cls, folder: Path) -> "Spelling":
        return msgspec.json.decode((folder / KIND / "spelling.json").read_bytes(), type=cls)

    def save(self, folder: Path) -> None:
        (folder / KIND).mkdir(parents=True, exist_ok=True)
        (folder / KIND / "spelling.json").write_bytes(msgspec.json.encode(self))


class _Batch(NamedTuple):
    sources: Tensor
    targets: Tensor


def train_transformer(training: Training, config: TransformerConfig, recipe: Recipe) -> None:
    examples = Records(training.folder / KIND / "train")
    ensemble = _first_weights(training, config)
    network = ensemble.networks[0].to(training.device)

    def loss(batch: _Batch) -> Tensor:
        """Without label smoothing, which the paper found to spoil the confidence."""
        with mixed_precision(network):
            log_probabilities: Tensor = network(network.encode(batch.sources), batch.targets)
        return -log_probabilities.sum()

    def course(examples: Records) -> Course[_Batch]:
        sources, targets = (examples.lengths(name) + 1 for name in ("source", "target"))

        def collate(rows: Rows) -> _Batch:
            chosen = [examples[row] for row in rows]
            return _Batch(*(padded([one[name] for one in chosen]) for name in ("source", "target")))

        # Rows must be alike in both lengths, or a third of each batch is padding. A mixture that
        # does nothing has no target, and sorts as if it had a usual one.
        usual = np.where(
            targets > 1, targets, sources * np.resize([4, 5, 6, 7, 8], len(sources)) // 10
        )
        buckets = sources // _SOURCE_BUCKET
        order = 1000 * buckets + np.where(buckets % 2, -usual, usual)
        budget = training.batch_size or recipe.tokens_per_batch
        batches = batches_by_size(sources + usual, examples.column("weight"), budget, order)
        return Course(batches, collate, loss, lambda r: int(targets[r].sum()), training.loaders)

    validate = runs.validation(network, training.folder / KIND / "valid", course, "source")
    schedule = training.schedule(recipe.schedule)
    ending = runs.train(network, course(examples), schedule, training.run(KIND), validate)
    if cluster.rank() == 0:
        card = ModelCard(KIND, ensemble.configuration, {}, DATA, **training.lineage(ending.steps))
        save_model(training.model_path(KIND), card, ensemble.to_tensors(), SHARD_BYTES)


def _first_weights(training: Training, config: TransformerConfig) -> Ensemble:
    spelling = Spelling.load(training.folder)
    if training.start_from is None:
        vocabulary = Vocabulary(spelling.tokens)
        return Ensemble([Transformer(config, vocabulary)], vocabulary, spelling.is_aligned)
    parent = Ensemble.load(training.start_from, CPU)
    if Spelling.of(parent) != spelling or len(parent.networks) > 1:
        raise RxnDeskError("To go on training a single model, prepare the examples `--like` it.")
    return parent
