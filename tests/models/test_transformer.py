from dataclasses import replace

import pytest
import torch
from rdkit import Chem

from rxndesk.models.files import find_model, load_model
from rxndesk.models.loading import build
from rxndesk.models.transformer.network import padded
from rxndesk.models.transformer.search import search
from rxndesk.models.transformer.spelling import spell_source
from rxndesk.models.transformer.tokens import PADDING, tokenise

AMIDE = ("CC(=O)Cl", "CCN(CC)CC", "NCc1ccccc1")
SUZUKI = ("Brc1cccnc1", "O=C([O-])[O-]", "OB(O)c1ccc(F)cc1", "[K+]", "[Pd]")


@pytest.fixture(scope="module")
def model():
    return build(load_model(find_model("transformer")))


def test_tokens_are_whole_atoms():
    assert tokenise("Cl[C@@H]%10Br>[Na+].B") == [
        "Cl",
        "[C@@H]",
        "%10",
        "Br",
        ">",
        "[Na+]",
        ".",
        "B",
    ]


def test_it_is_of_the_papers_size(model):
    assert round(sum(w.numel() for w in model.ensemble.networks[0].parameters()) / 1e6) == 12


def test_a_product_is_spelt_in_the_order_of_its_source():
    origins = [("CC(=O)Cl", 0), ("CC(=O)Cl", 1), ("CC(=O)Cl", 2)]
    origins += [("NCc1ccccc1", atom) for atom in range(8)]
    source = spell_source(AMIDE, {"NCc1ccccc1": 5}, reagents=["CCN(CC)CC"])
    assert source.text == "c1ccc(CN)cc1.CC(=O)Cl>CCN(CC)CC"
    assert source.spell("CC(=O)NCc1ccccc1", origins) == "c1ccc(CNC(C)=O)cc1"


@torch.inference_mode()
def test_the_cached_search_gives_the_probabilities_of_a_plain_pass(model):
    network, vocabulary = model.ensemble.networks[0], model.ensemble.vocabulary
    memory = network.encode(
        padded([vocabulary.encode(spell_source(m).text) for m in (AMIDE, SUZUKI)])
    )
    found = search([network], [memory], 3, depth=30)
    for row in range(2):
        beams = padded([beam[beam != PADDING].tolist() for beam in found.tokens[row]])
        plain = network(memory.select(torch.tensor([row] * 3)), beams).sum(1)
        cached = found.log_probabilities[row] + (1 - found.no_reaction[row]).log()
        assert cached == pytest.approx(plain, abs=1e-3)
        assert len(set(map(tuple, beams.tolist()))) == 3


def test_it_predicts_alike_alone_and_in_a_batch_and_says_what_changed(model):
    together, [alone] = model.propose([SUZUKI, AMIDE]), model.propose([AMIDE])
    assert [p.products[0].smiles for p in together] == ["Fc1ccc(-c2cccnc2)cc1", "CC(=O)NCc1ccccc1"]
    assert together[1].products[0].confidence == pytest.approx(
        alone.products[0].confidence, abs=1e-4
    )
    best = alone.products[0]
    assert (best.change, best.partners) == ("Forms C–N; breaks C–Cl.", ("CC(=O)Cl", "NCc1ccccc1"))


def test_it_scores_any_product_as_its_search_would(model):
    [opinion] = model.consider([AMIDE])
    assert model.score(AMIDE, "CC(=O)NCc1ccccc1") == pytest.approx(
        opinion.products[0].confidence, abs=0.02
    )
    assert 0 < model.score(AMIDE, "CC(=O)c1ccccc1CN") < 1e-3
    assert model.score(AMIDE, "CC(=S)NCc1ccccc1") == 0


@torch.inference_mode()
def test_the_search_can_be_barred_from_an_element(model):
    network, vocabulary = model.ensemble.networks[0], model.ensemble.vocabulary
    memory = network.encode(padded([vocabulary.encode(spell_source(SUZUKI).text)]))
    allowed = torch.tensor([[token != "F" for token in vocabulary.tokens]])
    free, barred = (search([network], [memory], 2, one).tokens[0, 0] for one in (None, allowed))
    assert "F" in vocabulary.decode(free.tolist())
    assert "F" not in vocabulary.decode(barred.tolist())


def test_reagents_can_be_set_apart(model):
    [told] = replace(model, reagents={SUZUKI: SUZUKI[1:2] + SUZUKI[3:]}).propose([SUZUKI])
    assert told.products[0].smiles == "Fc1ccc(-c2cccnc2)cc1"


@pytest.mark.parametrize(
    ("odd", "reason"),
    [("[Og]", "never shown [Og]"), (Chem.CanonSmiles("C(C)(C)" * 90), "too long")],
    ids=["token", "length"],
)
def test_what_it_cannot_read_gets_a_reason_and_spoils_nothing_else(model, odd, reason):
    refused, answered = model.propose([(*AMIDE, odd), AMIDE])
    assert (refused.products, reason in refused.caveat) == ((), True)
    assert answered.products[0].smiles == "CC(=O)NCc1ccccc1"
