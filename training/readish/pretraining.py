"""Pre-training by pseudo-reaction-type classification (the paper's equation 12 and appendix D)."""

import zlib
from collections.abc import Collection
from dataclasses import asdict
from functools import partial
from pathlib import Path

import numpy as np
import torch
import torch.nn.functional as F
from numpy.typing import NDArray
from torch import Tensor

from rxndesk.chem.shingles import molecule_shingles
from rxndesk.errors import InputError
from rxndesk.models.experiment import Experiment
from rxndesk.models.files import ModelCard, save_model
from rxndesk.models.readish.features import Shingling
from rxndesk.models.readish.file import PRETRAINED
from rxndesk.models.readish.model import species_hash
from rxndesk.models.readish.network import Readish
from training import cluster, runs
from training.corpus import CLASS_SETS, class_rows, patent_rows
from training.loop import Schedule
from training.options import Training
from training.ragged import Record
from training.readish.examples import Examples, experiment_in, prepare_examples, record_of
from training.readish.heads import course_of
from training.shards import in_parallel

NAME = "pretrained"
CLUSTERS = (100, 1000, 4000)
SCHEDULE = Schedule(6000, 3e-3, 0.05, dropout=0.05)
ROWS_PER_BATCH = 512

_BITS = 1024
_FLAT_SHARE = 0.5
_LLOYD_ROUNDS, _AT_ONCE = 15, 8192
_VALID_SHARE = 0.01


def prepare(data: Path, folder: Path, shingling: Shingling, rows: int | None, workers: int) -> None:
    """Any reaction with the product of a test row of the class sets is left out."""
    tests = [r["reaction"] for s in CLASS_SETS for r in class_rows(data, s) if r["split"] == "test"]
    parts = in_parallel(_products, [tests[n::workers] for n in range(workers)], workers=workers)
    texts = [row["reaction"] for row in patent_rows(data, "train") if row["has_reagents"] == "1"]
    texts.sort(key=lambda text: zlib.crc32(text.encode()))
    read = partial(_read, shingling, frozenset[int]().union(*parts))
    prepare_examples(texts[:rows], read, folder / NAME, workers)


def pretrain(network: Readish, training: Training, usual: Schedule = SCHEDULE) -> None:
    examples = Examples(training.folder / NAME, int)
    packed = examples.records.column("drfp").reshape(len(examples.rows), -1)
    bits = torch.from_numpy(np.unpackbits(packed, axis=1)).to(training.device)
    clusters = [min(count, len(bits)) for count in CLUSTERS]
    labels = torch.stack([k_means(bits, count) for count in clusters], 1)
    targets = cluster.from_first(labels).cpu().numpy()
    network = network.with_head(sum(clusters)).to(training.device)

    def loss(outputs: Tensor, truth: Tensor) -> Tensor:
        pairs = zip(outputs.split(clusters, 1), truth.T, strict=True)
        return torch.stack([F.cross_entropy(*pair, reduction="sum") for pair in pairs]).sum()

    valid = np.arange(int(_VALID_SHARE * len(targets)) + 1)
    weights = (np.arange(len(targets)) >= len(valid)).astype(np.float32)
    size = training.batch_size or ROWS_PER_BATCH
    course = course_of(
        network,
        examples.features,
        examples.sizes,
        weights,
        targets,
        loss,
        size,
        0,
        training.loaders,
    )
    validate = partial(runs.mean_loss, network, course, valid)
    ending = runs.train(network, course, training.schedule(usual), training.run(NAME), validate)
    if cluster.rank() == 0:
        body = network.with_head(0)
        data = f"{len(targets):,} US patent reactions, text-mined by D. Lowe (CC0), without labels"
        scores = {"valid": {"loss": round(validate(), 3)}}
        lineage = training.lineage(ending.steps)
        card = ModelCard(PRETRAINED, asdict(body.config), {}, data, scores=scores, **lineage)
        save_model(training.model_path(NAME), card, body.state_dict())


def drfp(experiment: Experiment) -> NDArray[np.uint8]:
    """The symmetric difference of the two sides' shingles, hashed into packed bits."""
    before, after = (
        {one.smiles for smiles in side for one in molecule_shingles(smiles)}
        for side in (experiment.inputs, experiment.products)
    )
    bits = np.zeros(_BITS, bool)
    bits[[zlib.crc32(name.encode()) % _BITS for name in before ^ after]] = True
    return np.packbits(bits)


def k_means(points: Tensor, count: int) -> Tensor:
    """Each point's cluster, by Lloyd's method, on the points' own device.

    The sums are of whole numbers, so their order cannot change the labels of a resumed run.
    """
    chosen = torch.randperm(len(points), generator=torch.Generator().manual_seed(0))[:count]
    # Centres that start on single points of many dimensions draw nearly nothing to themselves.
    centres = (points[chosen.to(points.device)] + points[:_AT_ONCE].float().mean(0)) / 2
    for _ in range(_LLOYD_ROUNDS):
        sums, parts = torch.zeros_like(centres), []
        for some in map(Tensor.float, points.split(_AT_ONCE)):
            parts.append((centres.square().sum(1) - 2 * some @ centres.T).argmin(1))
            sums.index_add_(0, parts[-1], some)
        labels = torch.cat(parts)
        sizes = labels.bincount(minlength=count)[:, None]
        centres = torch.where(sizes > 0, sums / sizes, centres)
    return labels


def _products(texts: list[str]) -> set[int]:
    found = set()
    for text in texts:
        try:
            found.add(
                species_hash(experiment_in(f"O>>{text.rpartition('>')[2].split()[0]}").products[0])
            )
        except InputError:
            continue
    return found


def _read(shingling: Shingling, left_out: Collection[int], text: str) -> tuple[int, Record] | None:
    try:
        experiment = experiment_in(text)
    except InputError:
        return None
    if (key := species_hash(experiment.products[0])) in left_out:
        return None
    return key, {**record_of(experiment, shingling, _FLAT_SHARE), "drfp": drfp(experiment)}
