"""Running whatever is not yet in the folder, and printing our figures beside the paper's."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import msgspec
import numpy as np

from rxndesk.files import replacing
from training.benchmarks.paper.methods import ABLATIONS, Bench, Predictions
from training.benchmarks.paper.tasks import TABLES, Figures, Task, figures, targets, tasks_of
from training.shards import in_parallel

METHODS = ("network", "process", "xgboost", "ablations")

_COLUMNS = {
    "DRFP + XGBoost": ("xgboost",),
    "Network (full)": ("network",),
    "Gaussian process (quick)": ("process",),
    "Both": ("network", "process"),
}
_ABLATED = Task(next(table for table in TABLES if table.name == "ns_acetal"), "oos")
_ABLATION_SEEDS = 3


@dataclass(frozen=True)
class Job:
    task: Task
    method: str
    seed: int = 0
    ablation: str = "whole"

    def path(self, folder: Path) -> Path:
        return folder / f"{self.task.name}-{self.method}-{self.ablation}-{self.seed}.json"


def run(bench: Bench, folder: Path, methods: Collection[str], workers: int) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    tasks = [task for table in TABLES for task in tasks_of(table)]
    jobs = [Job(task, method) for method in METHODS[:3] if method in methods for task in tasks]
    if "ablations" in methods:
        jobs += [job for name in ABLATIONS for job in _ablation_jobs(name)]
    owed = [job for job in dict.fromkeys(jobs) if not job.path(folder).exists()]
    in_parallel(partial(_run, bench, folder), owed, workers=workers)


def tables(data: Path, folder: Path) -> Iterator[str]:
    """Lines of Markdown. A cell is MAE / RMSE / R², as the mean over its splits or seeds."""

    def cell(runs: Sequence[Sequence[Job]]) -> str:
        if not all(job.path(folder).exists() for jobs in runs for job in jobs):
            return "–"
        scores = []
        for jobs in runs:
            task = jobs[0].task
            truth = targets(data, task.table.name)[task.rows(data, "test")]
            scores.append(figures(truth, np.mean([_load(job, folder) for job in jobs], 0)))
        spread = f" ± {np.std([r2 for _, _, r2 in scores]):.3f}" if len(scores) > 1 else ""
        return _text(tuple(np.mean(scores, 0))) + spread

    yield from _heading(["Table", "Split", "Count", *_COLUMNS, "Paper"])
    for split in ("random", "oos", "oos_strict"):
        for table in TABLES:
            if own := [one for one in tasks_of(table) if one.split.rstrip("_0123456789") == split]:
                cells = [cell([[Job(t, m) for m in ms] for t in own]) for ms in _COLUMNS.values()]
                paper = {"random": table.at_random, "oos": table.out_of_sample}.get(split)
                yield _line(
                    [table.name, split, str(len(own)), *cells, _text(paper) if paper else "–"]
                )
    yield ""
    yield from _heading([f"Ablation on {_ABLATED.name}", f"Mean of {_ABLATION_SEEDS} seeds"])
    for name in ABLATIONS:
        yield _line([name, cell([[job] for job in _ablation_jobs(name)])])


def _ablation_jobs(name: str) -> list[Job]:
    return [Job(_ABLATED, "network", seed, name) for seed in range(_ABLATION_SEEDS)]


def _run(bench: Bench, folder: Path, job: Job) -> None:
    network = partial(bench.network, seed=job.seed, ablation=job.ablation)
    predictions = (network if job.method == "network" else getattr(bench, job.method))(job.task)
    with replacing(job.path(folder)) as draft:
        draft.write_bytes(msgspec.json.encode(predictions.tolist()))


def _load(job: Job, folder: Path) -> Predictions:
    return np.array(msgspec.json.decode(job.path(folder).read_bytes()))


def _text(scores: Figures) -> str:
    return f"{scores[0]:.3g} / {scores[1]:.3g} / {scores[2]:.3f}"


def _heading(names: Sequence[str]) -> list[str]:
    return [_line(names), "|---" * len(names) + "|"]


def _line(cells: Sequence[str]) -> str:
    return f"| {' | '.join(cells)} |"
