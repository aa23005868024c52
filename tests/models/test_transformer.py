import shutil
from dataclasses import replace

import pytest
import torch
from rdkit import Chem

from rxndesk import InputError, Predictor
from rxndesk.models.combined import Blend, CombinedModel
from rxndesk.models.files import find_model, load_model
from rxndesk.models.library import Library
from rxndesk.models.loading import build
from rxndesk.models.tensors import CPU
from rxndesk.models.transformer.network import PRESETS, Transformer, TransformerConfig, padded
from rxndesk.models.transformer.search import search
from rxndesk.models.transformer.spelling import spell_source
from rxndesk.models.transformer.tokens import PADDING, Vocabulary, tokenise
from tests.mapped import MIXTURES, PRODUCTS, write_lessons
from training.loop import Schedule
from training.options import Training
from training.transformer import examples
from training.transformer.train import Recipe, train_transformer

AMIDE, SULFIDE = MIXTURES[0], MIXTURES[4]


@pytest.fixture(scope="module", params=[(0, False), (1, True)], ids=["paper", "desk"])
def path(tmp_path_factory, request):
    folder = write_lessons(tmp_path_factory.mktemp("transformer"))
    examples.prepare(folder, None, True, 1, 1)
    torch.manual_seed(0)
    config = TransformerConfig(48, 4, 96, 1, 2, *request.param)
    train_transformer(Training(folder, CPU), config, Recipe(Schedule(110, 0.02, 0.0, 1, 5), 4096))
    return folder / "transformer.safetensors"


@pytest.fixture(scope="module")
def model(path):
    return build(load_model(path))


def encoded(model, *mixtures):
    tokens = [model.ensemble.vocabulary.encode(spell_source(one).text) for one in mixtures]
    return model.ensemble.networks[0].encode(padded(tokens))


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


def test_the_paper_preset_has_twelve_million_weights():
    network = Transformer(PRESETS["paper"], Vocabulary(map(str, range(500))))
    assert round(sum(weight.numel() for weight in network.parameters()) / 1e6) == 12


def test_a_product_is_spelt_as_a_copy_of_its_source():
    origins = [("CC(=O)Cl", atom) for atom in range(3)] + [("NCc1ccccc1", a) for a in range(8)]
    source = spell_source(("CC(=O)Cl", "CCN(CC)CC", "NCc1ccccc1"), {"NCc1ccccc1": 5}, ["CCN(CC)CC"])
    assert source.text == "c1ccc(CN)cc1.CC(=O)Cl>CCN(CC)CC"
    assert source.spell("CC(=O)NCc1ccccc1", origins) == "c1ccc(CN%50)cc1.CC%50(=O)"


@torch.inference_mode()
def test_the_cached_search_gives_the_probabilities_of_a_plain_pass(model):
    network, memory = model.ensemble.networks[0], encoded(model, AMIDE, SULFIDE)
    found = search([network], [memory], 3, depth=50)
    for row in range(2):
        beams = padded([beam[beam != PADDING].tolist() for beam in found.tokens[row]])
        plain = network(memory.select(torch.tensor([row] * 3)), beams).sum(1)
        cached = found.log_probabilities[row] + (1 - found.no_reaction[row]).log()
        assert cached == pytest.approx(plain, abs=1e-3)
        assert len(set(map(tuple, beams.tolist()))) == 3


def test_it_predicts_alike_alone_and_in_a_batch_and_says_what_changed(model):
    together, alone = (model.propose(some)[0].products[0] for some in (MIXTURES, [AMIDE]))
    assert together.confidence == pytest.approx(alone.confidence, abs=1e-4)
    assert (alone.change, alone.partners) == ("Forms C–N; breaks C–Cl.", ("CC(=O)Cl", "CN"))


def test_it_scores_any_product_as_its_search_would(model):
    found = model.consider([AMIDE])[0].products[0].confidence
    assert model.score(AMIDE, PRODUCTS[0]) == pytest.approx(found, abs=0.01)
    assert 0 < model.score(AMIDE, "CC(=O)CN") < 0.01
    assert model.score(AMIDE, "CNC(C)=S") == 0


@torch.inference_mode()
def test_the_search_can_be_barred_from_an_element(model):
    networks, vocabulary = model.ensemble.networks, model.ensemble.vocabulary
    allowed = torch.tensor([[token != "N" for token in vocabulary.tokens]])
    found = (search(networks, [encoded(model, AMIDE)], 2, one) for one in (None, allowed))
    assert ["N" in vocabulary.decode(one.tokens[0, 0].tolist()) for one in found] == [True, False]


@pytest.mark.parametrize(
    ("odd", "reason"),
    [("[Og]", "never shown [Og]"), (Chem.CanonSmiles("C(C)(C)" * 90), "too long")],
    ids=["token", "length"],
)
def test_what_it_cannot_read_gets_a_reason_and_spoils_nothing_else(model, odd, reason):
    refused, answered = model.propose([(*AMIDE, odd), AMIDE])
    assert (refused.products, reason in refused.caveat) == ((), True)
    assert answered.products[0].smiles == PRODUCTS[0]


def test_it_is_asked_only_where_the_edit_model_is_unsure(model):
    edits = build(load_model(find_model("edits")))
    both = CombinedModel(edits, lambda: model, Blend(sure=1, edits=0, transformer=1))
    assert [one.products[0].smiles for one in both.propose(MIXTURES[:4])] == PRODUCTS[:4]
    assert both.propose([AMIDE]) != edits.propose([AMIDE])
    assert replace(both, blend=Blend(sure=0)).propose([AMIDE]) == edits.propose([AMIDE])


def test_an_imported_transformer_answers_alone_once_it_is_active(path):
    Library().activate(name := Library().add(path))
    prediction = Predictor(device="cpu").predict("CC(=O)Cl.CN.ClCCl")
    assert (prediction.answer.smiles, prediction.answer.partners) == (PRODUCTS[0], (0, 1))
    assert prediction.product_model == Library().entry(name).version
    with pytest.raises(InputError, match="not a model for the edits engine"):
        Predictor(name, engine="edits")


def test_a_damaged_shard_is_named(path, tmp_path):
    copy = shutil.copy(path, tmp_path)
    (tmp_path / f"{path.name}.1").write_bytes(b"")
    with pytest.raises(InputError, match=r"safetensors\.1 is damaged"):
        load_model(tmp_path / copy)
