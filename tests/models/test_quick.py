import random

import numpy as np
import pytest
import torch

from rxndesk.models.files import find_model, load_model
from rxndesk.models.loading import build
from rxndesk.models.quick import process
from rxndesk.models.quick.kernel import first_guess
from rxndesk.models.quick.model import fit_quick
from rxndesk.models.quick.points import Points
from rxndesk.models.quick.process import Process, regions_of
from rxndesk.models.tensors import CPU
from rxndesk.models.yields import YieldKind
from training.corpus import yield_rows
from training.yields.data import experiment_of


@pytest.fixture
def points():
    torch.manual_seed(0)
    bits = torch.randint(0, 256, (6, 4, 128), dtype=torch.uint8)[torch.arange(90) % 6]
    return Points(bits, torch.randn(90, 3).half(), torch.zeros(90).half())


def fitted(points, results):
    kernel = first_guess(points, results, (1, 1, 1))
    return Process(kernel, points, results, regions_of(kernel, points))


def test_leaving_a_group_out_needs_no_refit(points):
    results, groups = points.values[:, 0].float() / 5, torch.arange(90) // 10
    whole = fitted(points, results)
    [surprises] = whole.surprises(0, [groups])
    rest = Process(whole.kernel, points[10:], results[10:], whole.regions[10:])
    means, deviations = rest.predict(points[:10])
    expected = ((results[:10] - means) / deviations).abs()
    assert sorted(surprises[:10].tolist()) == pytest.approx(sorted(expected.tolist()), abs=1e-3)


def test_regions_are_bounded_and_predict_nearly_as_one_process_does(points, monkeypatch):
    results = points.values[:, 0].float() / 5
    exact, _ = fitted(points, results).predict(points)
    monkeypatch.setattr(process, "REGION_ROWS", 30)
    split = fitted(points, results)
    assert sorted(map(len, split.members)) == [22, 22, 23, 23]
    assert torch.corrcoef(torch.stack([exact, split.predict(points)[0]]))[0, 1] > 0.95


def test_quick_mode_beats_the_average_on_ligands_that_it_never_saw(data_dir):
    rows = yield_rows(data_dir, "doyle_ni_suzuki_ligands")
    new = random.Random(0).sample(sorted({row["ligand"] for row in rows}), 30)
    known, asked = ([row for row in rows if (row["ligand"] in new) == side] for side in (0, 1))
    percents, truth = (np.array([float(row["target"]) for row in part]) for part in (known, asked))
    base = build(load_model(find_model("patents")), CPU)
    model = fit_quick(base, YieldKind.ASSAY, list(map(experiment_of, known)), percents.tolist())
    predicted = [one.percent for one in model.estimate(list(map(experiment_of, asked)))]
    assert np.mean((predicted - truth) ** 2) < 0.75 * np.mean((percents.mean() - truth) ** 2)
