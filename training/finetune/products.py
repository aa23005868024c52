"""Fine-tuning the edit model on unmapped reactions, without forgetting what it knew."""

import copy
from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from math import ceil

import numpy as np
from torch import Tensor

from rxndesk.chem.reaction import without_stereo
from rxndesk.models.edits.model import KIND, EditModel
from rxndesk.models.edits.network import EditNetwork
from rxndesk.models.experiment import Experiment
from rxndesk.models.products import Mixture, ProductModel
from rxndesk.models.tensors import device_of, moved
from rxndesk.models.tuning import Finding, Score, Verdict
from rxndesk.progress import Progress, Step
from training import loop
from training.edits.examples import example
from training.edits.loss import EditBatch, drift_loss, edit_loss
from training.finetune.data import Row
from training.finetune.explain import Explanation, likeliest_edits
from training.finetune.holdout import Split
from training.finetune.meter import Meter
from training.finetune.rehearsal import made_up_mixtures
from training.finetune.tuned import Tuned
from training.finetune.verdict import beats
from training.ragged import Record

_EPOCHS, _FEWEST_STEPS, _MOST_STEPS = 6, 60, 600
_OWN_A_STEP, _REHEARSED_A_STEP = 8, 24
_MOST_REHEARSED, _CHECKED = 3000, 200
_LEARNING_RATE = 3e-4
_SURE = 0.8
_LEAST_RETAINED = 95
_AT_ONCE = 16


def tune_products(
    base: EditModel,
    old: ProductModel,
    rows: Sequence[Row],
    explained: Mapping[Experiment, Explanation],
    split: Split,
    effort: float,
    progress: Progress,
) -> Tuned:
    """A row that has no explanation teaches nothing, but is tested like any other."""
    examples = {key: _example(one) for key, one in explained.items()}

    def examples_of(some: Sequence[Row]) -> list[Record]:
        distinct = dict.fromkeys(row.experiment for row in some)
        return [examples[one] for one in distinct if one in examples]

    def steps_for(some: Sequence[Row]) -> int:
        steps = _EPOCHS * len(examples_of(some)) / _OWN_A_STEP
        return ceil(effort * min(max(steps, _FEWEST_STEPS), _MOST_STEPS))

    parts = split.parts(rows)
    meter = Meter(progress, steps_for(rows) + sum(steps_for(trained) for trained, _ in parts))
    count = min(_REHEARSED_A_STEP * steps_for(rows), _MOST_REHEARSED)
    rehearsed = _rehearsal(base.network, count, progress)

    def fit(some: Sequence[Row], doing: str) -> EditModel:
        network = _train(base.network, examples_of(some), rehearsed, steps_for(some), doing, meter)
        return replace(base, network=network)

    tested = [row for _, own in parts for row in own]
    wrong = np.concatenate(
        [_wrong(fit(trained, "Training"), own, progress) for trained, own in parts]
    )
    wrong_before = _wrong(old, tested, progress)
    model = fit(rows, "Training on all rows")
    retained = _retained(base, model, progress)
    finding = Finding.BETTER if beats(wrong, wrong_before, tested) else Finding.NO_BETTER_THAN_OLD
    verdict = Verdict(
        Finding.FORGETS if retained < _LEAST_RETAINED else finding,
        split.hold_out,
        split.words,
        len(tested),
        Score(round(100 * float(wrong.mean()), 1)),
        old=Score(round(100 * float(wrong_before.mean()), 1)),
        old_model=old.version,
        retained=retained,
    )
    return Tuned(
        KIND, asdict(base.calibration), model.network.state_dict(), verdict, steps_for(rows)
    )


def _example(one: Explanation) -> Record:
    return example(one.mixture, one.edits, [(*site, flip) for site, flip in one.flips.items()])


def _rehearsal(parent: EditNetwork, count: int, progress: Progress) -> list[Record]:
    """Made-up mixtures with the parent's own edits, smallest first."""
    mixtures = sorted(made_up_mixtures(count, seed=0), key=lambda one: len("".join(one)))
    records: list[Record] = []
    for mixture, found in zip(mixtures, likeliest_edits(parent, mixtures, 1), strict=True):
        if len(records) % _AT_ONCE == 0:
            progress(Step("Noting what the model knows", len(records), count))
        records.append(example(mixture, found[0] if found else []))
    return records


def _train(
    parent: EditNetwork,
    own: Sequence[Record],
    rehearsed: Sequence[Record],
    steps: int,
    doing: str,
    meter: Meter,
) -> EditNetwork:
    network = copy.deepcopy(parent)
    chance = np.random.default_rng(0)
    stride = max(len(rehearsed) // 4, 1)

    def collate(rows: loop.Rows) -> EditBatch:
        return EditBatch.of([own[row] for row in rows])

    def loss(batch: EditBatch) -> Tensor:
        # Mixtures of like size need little padding.
        start = chance.integers(len(rehearsed) - stride + 1)
        known = [rehearsed[row] for row in start + chance.integers(stride, size=_REHEARSED_A_STEP)]
        drift = drift_loss(network, parent, moved(EditBatch.of(known), device_of(network)))
        return edit_loss(network, batch) + drift

    if not own:
        return network
    ones = np.ones(len(own), np.int32)
    batches = loop.batches_by_size(ones, ones.astype(np.float32), _OWN_A_STEP)
    schedule = loop.Schedule(steps, _LEARNING_RATE, 0.0, 1, ceil(steps / 10))
    for taken in loop.steps(network, loop.Course(batches, collate, loss), schedule):
        meter.tick(doing, {"training": float(taken.loss)})
    return network.half().float()


def _first_choices(
    model: ProductModel, mixtures: Sequence[Mixture], progress: Progress
) -> list[tuple[str, float]]:
    choices = []
    for start in range(0, len(mixtures), _AT_ONCE):
        progress(Step("Testing", start, len(mixtures)))
        for proposals in model.propose(mixtures[start : start + _AT_ONCE]):
            top = [(without_stereo(one.smiles), one.confidence) for one in proposals.products[:1]]
            choices += top or [("", 0.0)]
    return choices


def _wrong(model: ProductModel, rows: Sequence[Row], progress: Progress) -> np.ndarray:
    choices = _first_choices(model, [row.experiment.inputs for row in rows], progress)
    truths = (without_stereo(row.experiment.products[0]) for row in rows)
    return np.array(
        [made != truth for (made, _), truth in zip(choices, truths, strict=True)], float
    )


def _retained(parent: EditModel, model: EditModel, progress: Progress) -> float:
    """The percentage of the parent's sure answers that stand, on mixtures not rehearsed."""
    mixtures = made_up_mixtures(_CHECKED, seed=1)
    before, after = (_first_choices(one, mixtures, progress) for one in (parent, model))
    same = [
        old == new for (old, sure), (new, _) in zip(before, after, strict=True) if sure >= _SURE
    ]
    return round(100 * float(np.mean(same)), 1)
