"""`python -m training products`"""

from collections.abc import Sequence
from dataclasses import asdict, replace
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Any

import click
import torch

from rxndesk.chem.edit_reading import UnusableRow
from rxndesk.errors import InputError
from rxndesk.models.combined import Blend, CombinedModel
from rxndesk.models.engines import ENGINES
from rxndesk.models.files import find_model, load_model, save_model
from rxndesk.models.loading import build
from rxndesk.models.products import Calibration, Mixture
from rxndesk.models.transformer.file import SHARD_BYTES
from rxndesk.models.transformer.model import TransformerModel
from rxndesk.prediction.engines import BLEND, combined
from training.corpus import patent_rows
from training.options import data_option, device_option, folder_option, print_json, workers_option
from training.products import calibrate as fitting
from training.products import evaluate
from training.products.evaluate import Attempt, Question
from training.products.labels import label_reaction
from training.products.prepare import prepare as prepare_lessons
from training.products.sources import read_reactions
from training.shards import in_parallel

SETS = ("mit_valid", "mit_test", "stereo_test", "human_80")

_file = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.group()
def products() -> None:
    """What the two product models share: their lessons, calibration and scores."""


@products.command()
@click.argument("files", nargs=-1, required=True, type=_file)
@click.option("--valid", type=_file, help="Reactions on which to report a validation loss.")
@folder_option
@workers_option
def prepare(files: Sequence[Path], valid: Path | None, folder: Path, workers: int) -> None:
    """Turn recorded reactions into lessons: USPTO_MIT, Lowe's files, or any table of ours."""
    rows = list(chain.from_iterable(map(read_reactions, files)))
    if valid:
        prepare_lessons(list(read_reactions(valid)), folder, "valid", 1)
    print_json(prepare_lessons(rows, folder, "train", workers))


@products.command()
@click.argument("path", type=_file)
@click.option("--beside", type=_file, help="The edit model that this transformer will back up.")
@click.option("--sure", default=0.9, show_default=True, help="Where that model answers alone.")
@data_option
@device_option
def calibrate(
    path: Path, beside: Path | None, sure: float, data: Path, device: torch.device
) -> None:
    """Fit a model's confidence on mit_valid, and write that and its scores into its card."""
    file = load_model(path)
    model = replace(_bare(build(file, device)), calibration=Calibration())
    questions = [evaluate.question_of(row["reaction"]) for row in patent_rows(data, "mit_valid")]
    questions = [question for question in questions if question.mixture]
    mixtures = [question.mixture for question in questions]
    raw = model.propose(mixtures)
    calibration = fitting.fit_calibration(questions, raw)
    answers = [fitting.recalibrated(one, calibration) for one in raw]
    fitted: dict[str, Any] = asdict(calibration)
    scores = {"mit_valid": evaluate.score(list(map(Attempt.of, questions, answers)))}
    if beside:
        both = CombinedModel(build(load_model(beside), device), lambda: model, Blend(sure))
        answers = both.edits.propose(mixtures)
        opinions = both.opinions(mixtures, answers)
        blend = fitting.fit_blend(
            sure, [(questions[r], answers[r], o) for r, o in opinions.items()]
        )
        for row, opinion in opinions.items():
            answers[row] = blend.apply(answers[row], opinion)
        fitted[BLEND] = asdict(blend)
        scores["mit_valid, combined"] = evaluate.score(list(map(Attempt.of, questions, answers)))
    card = replace(file.card, calibration=fitted, scores=scores)
    save_model(path, card, file.tensors, SHARD_BYTES if card.shards else None)
    print_json(scores)


@products.command()
@click.argument("name", type=click.Choice(SETS))
@click.option("--model", "models", multiple=True, help="One, or an edit model and a transformer.")
@click.option("--separated", is_flag=True, help="Tell the transformer which species are reagents.")
@click.option("--rows", type=click.IntRange(1), help="Only the first rows.")
@click.option("--workers", type=click.IntRange(1), default=1, help="Processes to use.")
@data_option
@device_option
def score(
    name: str,
    models: Sequence[str],
    separated: bool,
    rows: int | None,
    workers: int,
    data: Path,
    device: torch.device,
) -> None:
    """Accuracy and calibration on recorded reactions; by default, of the app's default answer."""
    texts = [row["reaction"] for row in islice(patent_rows(data, name), rows)]
    paths = [find_model(model) for model in models or ENGINES]
    job = partial(_attempts, paths, device, name == "stereo_test", separated)
    parts = in_parallel(job, [texts[start::workers] for start in range(workers)], workers=workers)
    print_json(evaluate.score(list(chain.from_iterable(parts))))


@products.command()
@device_option
@click.option("--engine", type=click.Choice(ENGINES))
def bench(device: torch.device, engine: str | None) -> None:
    """Accuracy on everyday bench chemistry, with each miss."""
    from rxndesk.prediction.predictor import Predictor
    from training.products.bench import score as score_bench

    print_json(score_bench(Predictor(device=device.type, engine=engine)))


def _bare(model: Any) -> Any:
    return replace(model, explains=False) if isinstance(model, TransformerModel) else model


def _attempts(
    paths: Sequence[Path],
    device: torch.device,
    with_stereo: bool,
    separated: bool,
    texts: list[str],
) -> list[Attempt]:
    model = _bare(build(load_model(paths[0]), device))
    questions = [evaluate.question_of(text, with_stereo) for text in texts]
    if separated and not isinstance(model, TransformerModel):
        raise InputError("Only the transformer alone can be told which species are reagents.")
    if separated:
        model = replace(model, reagents=dict(map(_reagents, questions, texts)))
    return evaluate.attempt(combined(model, paths[1], device) if paths[1:] else model, questions)


def _reagents(question: Question, text: str) -> tuple[Mixture, Sequence[str]]:
    try:
        return question.mixture, label_reaction(text).spectators
    except (UnusableRow, InputError):
        return question.mixture, ()
