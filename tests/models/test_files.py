from dataclasses import replace

import pytest
import torch
from safetensors.torch import load_file, save_file

from rxndesk import InputError, Predictor
from rxndesk.models.files import find_model, load_model, save_model


@pytest.fixture
def shipped():
    return load_model(find_model("yields"))


@pytest.mark.parametrize("name", ["edits", "yields"])
def test_shipped_weights_are_half_precision(name):
    kinds = {t.dtype for t in load_file(find_model(name)).values() if t.is_floating_point()}
    assert kinds == {torch.float16}


def test_the_yield_model_never_saw_what_is_not_a_yield(shipped):
    tables = {name.rpartition("/")[2] for name in shipped.tensors if name.startswith("seen/")}
    assert "buchwald_hartwig" in tables
    assert not tables & {"ns_acetal", "c_heteroatom"}


def test_a_model_in_the_data_folder_is_used_by_name(shipped, home):
    (home / "models").mkdir(parents=True, exist_ok=True)
    save_model(home / "models" / "ours.safetensors", shipped.card, shipped.tensors)
    prediction = Predictor("ours").predict("CC(=O)Cl.CN")
    assert prediction.yield_model.startswith("ours@")
    assert prediction.product_model.startswith("edits@")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format_version": 2}, "newer version"),
        ({"normal_form_version": 0}, "version 0 of the normal form"),
        ({"kind": "oracle"}, "kind of model"),
        ({"configuration": {"outputs": 5}}, "does not fit its card"),
    ],
)
def test_a_model_that_cannot_be_run_is_refused(shipped, tmp_path, change, message):
    path = tmp_path / "other.safetensors"
    save_model(path, replace(shipped.card, **change), shipped.tensors)
    with pytest.raises(InputError, match=message):
        Predictor(str(path))


def test_a_damaged_or_foreign_file_is_refused_by_name(tmp_path):
    (tmp_path / "cut.safetensors").write_bytes(find_model("yields").read_bytes()[:-100])
    save_file({"x": torch.zeros(1)}, tmp_path / "foreign.safetensors")
    for name in ("cut", "foreign"):
        with pytest.raises(InputError, match=f"{name}.safetensors is damaged"):
            load_model(tmp_path / f"{name}.safetensors")
