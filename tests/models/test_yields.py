import numpy as np
import pytest
import torch

from rxndesk.chem import conformers
from rxndesk.models.experiment import Experiment, typed_equivalents
from rxndesk.models.files import find_model, load_model
from rxndesk.models.readish.batch import Reactions
from rxndesk.models.readish.distribution import CENTRES, summarise, tail_beyond, target_histograms
from rxndesk.models.readish.features import WHOLE_MOLECULE, Shingling, featurise
from rxndesk.models.readish.model import YieldModel
from rxndesk.models.readish.network import PRESETS, Readish
from rxndesk.models.readish.pushes import attention_slopes, pushes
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


def summary(network, *features):
    with torch.no_grad():
        return network(Reactions.of(features))


def test_the_network_ignores_the_order_of_molecules_and_the_rest_of_its_batch(model):
    shingling = model.network.config.shingling
    turned = Experiment(AMIDE.inputs[::-1], AMIDE.products)
    other = Experiment(("CC(=O)Cl", "[Na+]", "CCCCCCCCO"), ("CCCCCCCCOC(C)=O",))
    alone = summary(model.network, featurise(AMIDE, shingling))
    together = summary(model.network, *(featurise(one, shingling) for one in (other, turned)))
    assert together[1] == pytest.approx(alone[0], abs=1e-4)


def test_the_network_sees_shape_but_not_rotation(model):
    features = featurise(AMIDE, model.network.config.shingling)
    turn = np.linalg.qr(np.random.default_rng(0).normal(size=(3, 3)))[0].astype(np.float32)

    def after(change):
        moved = {name: change(getattr(features, name)) for name in ("coordinates", "centres")}
        return summary(model.network, features._replace(**moved))

    assert after(lambda x: x @ turn + 5) == pytest.approx(after(lambda x: x), abs=1e-4)
    assert after(lambda x: 2 * x) != pytest.approx(after(lambda x: x), abs=1e-2)


def test_a_conformer_is_solid_and_repeatable_and_a_hard_molecule_is_drawn_flat(peptide):
    first = conformers.conformer("CC1CCCCC1")
    conformers.conformer.cache_clear()
    assert np.array_equal(first, conformers.conformer("CC1CCCCC1"))
    assert np.linalg.matrix_rank(first - first.mean(0), tol=0.1) == 3
    assert np.linalg.norm(first[0] - first[1]) == pytest.approx(1.52, abs=0.05)
    impossible = "C1[C@H]2C[C@H]1C2"
    for smiles in (peptide, "[Pd+2]"):
        assert np.ptp(conformers.conformer(smiles)[:, 2]) == 0
    assert np.isfinite(conformers.conformer(impossible)).all()


def test_caps_cut_every_molecule_alike():
    features = featurise(AMIDE, Shingling(per_reaction=6))
    assert np.bincount(features.tokens[:, 0]).tolist() == [2 * 3, 3]  # two each, and the whole


def test_each_strategy_takes_its_own_shingles():
    def counts(strategy):
        sides, radii = featurise(AMIDE, Shingling(strategy, 1)).tokens[:, :2].T
        return np.bincount(sides[radii != WHOLE_MOLECULE], minlength=2).tolist()

    # Lost: the acid chloride's two, and the amine's two. Gained: three about the amide.
    assert counts("difference") == [4, 3]
    assert counts("union") == [4 + 2 + 4, 5 + 4]  # A phenyl has three, and its ring.
    assert counts("reactants") == [4 + 2 + 4, 0]


def test_the_paper_preset_has_a_token_for_each_occurrence():
    config = PRESETS["paper"]
    features = featurise(Experiment(("c1ccccc1",), ("C",)), config.shingling)
    assert (features.tokens[:, 1] == 1).sum() == 6 + 1
    assert summary(Readish(config), features).shape == (1, 512)


def test_typed_amounts_become_equivalents():
    found = dict(typed_equivalents("Pd(OAc)2 (5 mol%), KOH 2 eq, THF 3 mL"))
    assert (found["[Pd+2]"], found["[K+]"], "C1CCOC1" in found) == (0.05, 2, False)


def test_a_shingles_push_is_the_slope_of_the_yield(model):
    network = model.network
    batch = Reactions.of([featurise(AMIDE, network.config.shingling)])
    slopes = attention_slopes(network, AMIDE, 0)
    strongest = int(np.abs(slopes).argmax())

    @torch.no_grad()
    def percent(nudge):
        bias = network.pair_bias(batch)
        bias[..., strongest + 1] += nudge
        summaries = network.summarise(batch, network.shingles(batch), bias)
        return model.histograms_of(summaries.numpy())[0, 0] @ CENTRES

    assert (percent(0.05) - percent(-0.05)) / 0.1 == pytest.approx(slopes[strongest], rel=0.05)


def test_a_shingle_that_is_its_whole_molecule_pushes_as_one_with_it(model):
    salt = Experiment(("O", "[K+]"), ("[OH-]",))
    found = pushes(model.network, salt, 0)
    assert {push.atoms for push in found} == {()}
    assert len({push.species for push in found}) == len(found)
    total = sum(attention_slopes(model.network, salt, 0))
    assert sum(push.points for push in found) == pytest.approx(total, abs=0.4)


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


def test_the_interval_widens_as_a_screens_molecules_become_new(predictor, data_dir):
    def width(text):
        estimate = predictor.predict(text).yield_estimate
        return estimate.high - estimate.low

    known = [row["reaction"] for row in yield_rows(data_dir, "buchwald_hartwig")[::400]]
    new = [f"CC(C)(C)CC(C)(C)CC(C)(C)C.{text}" for text in known]
    assert np.mean(list(map(width, new))) > 1.5 * np.mean(list(map(width, known)))
