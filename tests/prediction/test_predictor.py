import pytest
import torch
from hypothesis import given, settings
from rdkit import Chem

from rxndesk import InputError, Predictor, parse_reaction
from rxndesk.chem.conditions import Conditions
from rxndesk.models.edits.model import EditModel
from rxndesk.prediction import runtime
from tests.spellings import REACTIONS, reactions, respell, seeds

AMIDE = "CC(=O)Cl.NCc1ccccc1"


@pytest.fixture(scope="module", params=[None, "edits", "transformer"])
def engine(request):
    return Predictor(device="cpu", engine=request.param)


@pytest.mark.parametrize(
    ("reaction", "conditions", "product"),
    [
        (AMIDE, "", "CC(=O)NCc1ccccc1"),
        ("[CH3:1][C:2](=[O:3])Cl.[NH2:4]Cc1ccccc1>>", "", "CC(=O)NCc1ccccc1"),
        ("Cc1ccc(Br)cn1.C1COCCN1", "Pd(OAc)2, XPhos, NaOtBu", "Cc1ccc(N2CCOCC2)cn1"),
        ("COC(=O)C[NH3+].[Cl-].O=C(Cl)c1ccccc1", "", "COC(=O)CNC(=O)c1ccccc1"),
        ("C[C@H](N)c1ccccc1.CC(=O)Cl", "", "C[C@H](NC(C)=O)c1ccccc1"),
        ("O=Cc1ccc(Cl)cc1", "NaBH4, MeOH", "OCc1ccc(Cl)cc1"),
        ("O=Cc1ccc(Cl)cc1", "MeMgBr, THF", "CC(O)c1ccc(Cl)cc1"),
    ],
)
def test_everyday_products(engine, reaction, conditions, product):
    prediction = engine.predict(reaction, conditions)
    assert prediction.answer.smiles == Chem.CanonSmiles(product)
    estimate = prediction.yield_estimate
    assert 0 <= estimate.low < estimate.percent < estimate.high <= 100
    assert prediction.warnings == ()


def test_candidates_are_ranked_distinct_probabilities(engine):
    products = engine.predict("Clc1ccc(Br)cn1.OB(O)c1ccccc1", "Pd(PPh3)4, K2CO3").products
    confidences = [product.confidence for product in products]
    assert len({product.smiles for product in products}) == len(products) > 1
    assert confidences == sorted(confidences, reverse=True)
    assert 0 < sum(confidences) <= 1


@pytest.mark.parametrize(
    ("conditions", "product"),
    [
        ("DEAD, PPh3, THF", "CCCCCC[C@H](C)OC(=O)c1ccccc1"),
        ("EDC, DMAP, DCM", "CCCCCC[C@@H](C)OC(=O)c1ccccc1"),
    ],
)
def test_the_reagents_decide_whether_an_alcohol_is_inverted(predictor, conditions, product):
    prediction = predictor.predict("CCCCCC[C@@H](C)O.OC(=O)c1ccccc1", conditions)
    assert prediction.answer.smiles == Chem.CanonSmiles(product)


def test_a_racemate_gives_a_racemate(predictor):
    expected = parse_reaction("C[C@H](NC(C)=O)c1ccccc1 |&1:1|").reactants[0].smiles
    assert predictor.predict("C[C@H](N)c1ccccc1.CC(=O)Cl |&1:1|").answer.smiles == expected


@pytest.mark.parametrize("mixture", ["CCCCCC.c1ccccc1>>", "O", "[Pd]", "COc1ccc(C#N)cc1.C1CCOC1"])
def test_an_inert_mixture_has_no_confident_product_and_no_yield(engine, mixture):
    prediction = engine.predict(mixture)
    assert (prediction.answer, prediction.yield_estimate) == (None, None)
    assert all(product.yield_estimate is None for product in prediction.products)
    assert prediction.warnings[0].startswith("No confident product")


@pytest.mark.parametrize(
    ("reaction", "reason"),
    [("CCCCCC.c1ccccc1>>CCCC(CC)c1ccccc1C", "implausible"), (f"{AMIDE}>>FCc1ccccc1", "fluorine")],
)
def test_a_drawn_product_that_cannot_form_has_no_yield(predictor, reaction, reason):
    prediction = predictor.predict(reaction)
    assert prediction.yield_estimate is None
    assert reason in prediction.warnings[-1]


def test_the_yield_is_for_the_drawn_product(predictor):
    coupling = "Clc1ccc(Br)cn1.OB(O)c1ccccc1", "Pd(PPh3)4, K2CO3"
    runner_up = predictor.predict(*coupling).products[1]
    drawn = predictor.predict(f"{coupling[0]}>>{runner_up.smiles}", coupling[1])
    assert drawn.yield_estimate.percent == pytest.approx(runner_up.yield_estimate.percent, abs=1e-3)
    assert drawn.warnings == ("The drawn product ranks number 2 among the predicted ones.",)


@pytest.mark.parametrize("reaction", ["CCCCCCCCCCBr>>CCCCCCCCCCCBr", "CCO>>CCO"])
def test_an_empty_set_difference_is_no_crash(predictor, reaction):
    assert "not among the predicted" in " ".join(predictor.predict(reaction).warnings)


def test_a_peptide_is_too_large_and_is_not_cut_short(predictor, peptide):
    prediction = predictor.predict(f"{peptide}.CC(=O)Cl")
    assert prediction.products == ()
    assert "too large (limit 300 atoms)" in prediction.warnings[0]
    assert prediction.reaction.reactants[0].mol.GetNumAtoms() == 477


def test_an_unknown_name_is_named(predictor):
    assert "Frobnol" in predictor.predict(AMIDE, "Frobnol, DCM").warnings[0]


def test_a_reagent_named_or_drawn_is_the_same_to_the_models(predictor):
    pair = "Cc1ccc(Br)cn1.OB(O)c1ccccc1"
    named = predictor.predict(pair, "Pd(OAc)2")
    for spelling in ("CC(=O)O~CC(=O)[OH]~[Pd]", "CC(=O)O[Pd]OC(C)=O"):
        assert predictor.predict(f"{pair}>{spelling}>").products == named.products


def test_solvents_among_the_reactants_are_shown_as_agents(predictor):
    prediction = predictor.predict(f"ClCCl.{AMIDE}.CCN(CC)CC")
    scheme = prediction.scheme(prediction.answer)
    assert scheme.smiles == f"{AMIDE}>ClCCl.CCN(CC)CC>CC(=O)NCc1ccccc1"


def numbers(prediction):
    return [(p.smiles, p.confidence, p.yield_estimate) for p in prediction.products]


@settings(max_examples=12)
@given(reactions, seeds)
def test_any_spelling_gives_exactly_the_same_prediction(predictor, text, seed):
    assert numbers(predictor.predict(respell(text, seed))) == numbers(predictor.predict(text))


def test_a_batch_agrees_with_one_at_a_time(predictor):
    batch = predictor.predict_many([(parse_reaction(text), Conditions()) for text in REACTIONS])
    for text, together in zip(REACTIONS, batch, strict=True):
        alone = predictor.predict(text)
        assert together.products[0].smiles == alone.products[0].smiles
        assert together.drawn.confidence == pytest.approx(alone.drawn.confidence, abs=1e-4)
        assert together.yield_estimate.percent == pytest.approx(
            alone.yield_estimate.percent, abs=1e-3
        )


def test_a_gpu_that_fails_gives_way_to_the_cpu(monkeypatch, predictor):
    # torch's meta device accepts weights and then fails to compute, as a broken driver does.
    monkeypatch.setattr(runtime, "choose_device", lambda wanted: torch.device("meta"))
    shaky = Predictor()
    first, second = shaky.predict(AMIDE), shaky.predict(AMIDE)
    assert first.warnings == ("The GPU failed, so the CPU is used from now on.",)
    assert (second.warnings, shaky.device) == ((), "CPU")
    assert first.products == predictor.predict(AMIDE).products


def test_a_gpu_that_runs_out_of_memory_says_so(monkeypatch):
    propose = EditModel.propose

    def short_of_memory(model, mixtures):
        if next(model.network.parameters()).is_meta:
            raise torch.OutOfMemoryError("CUDA out of memory.")
        return propose(model, mixtures)

    monkeypatch.setattr(runtime, "choose_device", lambda wanted: torch.device("meta"))
    monkeypatch.setattr(EditModel, "propose", short_of_memory)
    assert "ran out of memory" in Predictor().predict(AMIDE).warnings[0]


def test_a_missing_device_is_a_notice_and_an_unknown_one_an_error(monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    assert "no CUDA device" in Predictor(device="cuda").predict(AMIDE).warnings[0]
    with pytest.raises(InputError, match="“tpu” is not a device"):
        Predictor(device="tpu")


@pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no CUDA device")
def test_gpu_and_cpu_agree(predictor):
    gpu, cpu = Predictor(device="cuda").predict(AMIDE), predictor.predict(AMIDE)
    assert gpu.warnings == ()
    assert gpu.answer.confidence == pytest.approx(cpu.answer.confidence, abs=1e-3)
    assert gpu.yield_estimate.percent == pytest.approx(cpu.yield_estimate.percent, abs=0.1)


@pytest.mark.parametrize(
    ("reaction", "outcomes"),
    [
        (
            "COC(=O)c1ccc([N+](=O)[O-])cc1",
            {
                "LiOH, THF, water": "O=C(O)c1ccc([N+](=O)[O-])cc1",
                "H2, Pd/C, MeOH": "COC(=O)c1ccc(N)cc1",
            },
        ),
        ("OCc1ccc(Cl)cc1", {"MnO2, DCM": "O=Cc1ccc(Cl)cc1", "PBr3, Et2O": "Clc1ccc(CBr)cc1"}),
    ],
)
def test_reagents_decide_the_product(engine, reaction, outcomes):
    assert {c: engine.predict(reaction, c).answer.smiles for c in outcomes} == outcomes


def test_an_element_that_was_never_seen_is_named(predictor):
    assert "never shown fermium" in " ".join(predictor.predict("CC(=O)Cl.CN.[Fm]").warnings)


def test_a_reaction_is_named_only_if_it_is_of_a_known_class(predictor):
    def name(reaction, conditions):
        return predictor.predict(reaction, conditions).answer.reaction_class

    assert name("Brc1ccc(C#N)cc1.OB(O)c1cccnc1", "Pd(PPh3)4, Na2CO3, DME").startswith(
        "Bromo Suzuki"
    )
    assert name("CC(C)(C)OC(=O)N1CCC(Oc2ccccc2)CC1", "TFA, DCM") == "N-Boc deprotection"
    assert name("C=CC(=O)OCC.Ic1ccccc1", "Pd(OAc)2, Et3N, DMF") == ""
