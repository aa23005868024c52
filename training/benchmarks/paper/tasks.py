"""The tables and splits, the paper's figures for them, and the rows of each."""

import random
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from rxndesk.models.experiment import Experiment
from training.corpus import yield_rows
from training.loop import Rows
from training.yields.data import experiment_of

Figures = tuple[float, float, float]
"""MAE, RMSE and R²."""

_VALID_SHARE = 0.15


@dataclass(frozen=True)
class Table:
    name: str
    random_splits: int
    most_steps: int
    """Of the trial."""
    at_random: Figures
    """Table 8 of the paper, or for the ELN set, Table 9."""
    out_of_sample: Figures | None = None


TABLES = (
    Table("buchwald_hartwig", 1, 2300, (2.98, 4.36, 0.976), (16.29, 21.76, 0.480)),
    Table("suzuki_miyaura", 1, 2700, (6.09, 9.55, 0.886), (14.22, 18.05, 0.549)),
    Table("ns_acetal", 3, 550, (0.14, 0.20, 0.916), (0.226, 0.327, 0.790)),
    Table("c_heteroatom", 3, 850, (0.87, 1.94, 0.763), (2.02, 3.42, 0.409)),
    Table("nicolit", 3, 650, (15.36, 21.89, 0.539), (15.09, 21.91, 0.574)),
    Table("az_eln", 3, 200, (20.82, 25.99, 0.230)),
)


@dataclass(frozen=True)
class Task:
    table: Table
    split: str

    @property
    def name(self) -> str:
        return f"{self.table.name}-{self.split}"

    def rows(self, data: Path, part: str) -> Rows:
        return np.flatnonzero([row[self.split] == part for row in raw_rows(data, self.table.name)])

    def validation(self, data: Path, seed: int) -> Rows:
        """Training rows taken at random, whatever the split. Holding out whole components, as the
        test does, leaves only one or two to judge by, and stops training before it has begun.
        """
        rows = self.rows(data, "train")
        return np.sort(random.Random(seed).sample(list(rows), round(_VALID_SHARE * len(rows))))


def tasks_of(table: Table) -> list[Task]:
    splits = [f"random_{number}" for number in range(table.random_splits)]
    splits += ["oos"] * bool(table.out_of_sample)
    splits += ["oos_strict"] * (table.name == "suzuki_miyaura")
    return [Task(table, split) for split in splits]


@cache
def raw_rows(data: Path, table: str) -> list[dict[str, str]]:
    return yield_rows(data, table)


@cache
def experiments(data: Path, table: str) -> list[Experiment]:
    return list(map(experiment_of, raw_rows(data, table)))


def targets(data: Path, table: str) -> NDArray[np.float64]:
    return np.array([float(row["target"]) for row in raw_rows(data, table)])


def figures(truth: NDArray[np.float64], predicted: NDArray[np.float64]) -> Figures:
    errors = predicted - truth
    square = float(np.mean(errors**2))
    return float(np.abs(errors).mean()), square**0.5, 1 - square / float(truth.var())
