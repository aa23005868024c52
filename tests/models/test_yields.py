import numpy as np
import pytest
import torch

from rxndesk.models.files import find_model, load_model
from rxndesk.models.readish.distribution import CENTRES, summarise, tail_beyond, target_histograms
from rxndesk.models.readish.features import Caps, Experiment, featurise
from rxndesk.models.readish.model import YieldModel
from training.corpus import yield_rows

AMIDE = Experiment(("CC(=O)Cl", "NCc1ccccc1"), ("CC(=O)NCc1ccccc1",))


@pytest.fixture(scope="module")
def model():
    return YieldModel.load(load_model(find_model("yields")), torch.device("cpu"))


def test_a_histogram_gives_its_mean_and_interval():
    uniform = np.full(len(CENTRES), 1 / len(CENTRES))
    assert summarise(uniform, 0.05) == pytest.approx((50, 2.75, 97.25))
    assert tail_beyond(uniform, 2.75) == pytest.approx(0.05)
    assert target_histograms(np.array([62.0]))[0] @ CENTRES == pytest.approx(62, abs=0.1)


def test_the_network_itself_ignores_the_order_of_atoms_and_molecules(model):
    shuffled = Experiment(("c1cc(CN)ccc1", "ClC(C)=O"), ("c1ccccc1CNC(C)=O",))
    first, second = model.histograms([AMIDE, shuffled])
    assert first == pytest.approx(second, abs=1e-5)


def test_caps_cut_every_molecule_alike():
    features = featurise(AMIDE, Caps(per_reaction=6))
    assert np.bincount(features.tokens[:, 0]).tolist() == [2 * 3, 3]  # two each, and the whole


def test_a_new_molecule_is_named(model):
    odd = "FC(F)(F)c1nc(CN)c(I)s1"
    [estimate] = model.estimate([Experiment(("CC(=O)Cl", odd), AMIDE.products)])
    assert (estimate.new_species, estimate.familiarity, estimate.known) == ((odd,), 0.5, False)


def test_a_known_screen_is_predicted_in_its_own_measure(predictor, data_dir):
    rows = yield_rows(data_dir, "buchwald_hartwig")[::200]
    estimates = [predictor.predict(row["reaction"]).yield_estimate for row in rows]
    assert {estimate.kind for estimate in estimates} == {"assay"}
    pairs = [(e.percent, float(row["target"])) for e, row in zip(estimates, rows, strict=True)]
    assert np.corrcoef(np.array(pairs).T)[0, 1] > 0.6
