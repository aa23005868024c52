import shutil
import subprocess
import sys
from dataclasses import replace

import pytest
import torch
from click.testing import CliRunner
from safetensors.torch import load_file

from rxndesk import RxnDeskError
from rxndesk.models.edits.network import EditConfig, EditNetwork
from rxndesk.models.files import load_model
from rxndesk.models.loading import build
from rxndesk.models.tensors import CPU
from rxndesk.models.transformer.network import TransformerConfig
from tests.mapped import MIXTURES, PRODUCTS, write_lessons
from training.edits.commands import train_edits
from training.edits.examples import examples_of
from training.loop import Schedule
from training.options import Training
from training.products.mending import write_examples
from training.transformer import examples
from training.transformer.commands import transformer
from training.transformer.train import RECIPES, Recipe, train_transformer

SMALL = TransformerConfig(48, 4, 96, 1, 2)


@pytest.fixture
def folder(tmp_path):
    write_examples(write_lessons(tmp_path / "run"), "edits", examples_of, 1, 1)
    return tmp_path / "run"


def edit_network(folder, schedule, **options):
    torch.manual_seed(0)
    network = EditNetwork(EditConfig(width=32, heads=2, layers="MMA", pointer_width=32))
    train_edits(network, Training(folder, CPU, **options), schedule)
    return network


def first_choices(path):
    return [one.products[0].smiles for one in build(load_model(path)).propose(MIXTURES)]


def test_the_edit_model_memorises_a_small_set_with_stereochemistry_and_double_use(folder):
    edit_network(folder, Schedule(150, 0.02, 0.0, 1, 5))
    assert first_choices(folder / "edits.safetensors") == PRODUCTS


def test_the_transformer_memorises_canonical_products_alone_and_in_an_ensemble(folder):
    examples.prepare(folder, None, False, 1, 1)
    torch.manual_seed(0)
    recipe = Recipe(Schedule(250, 0.01, 0.0, 1, 5, averaged_share=0.1), 4096)
    train_transformer(Training(folder, CPU), SMALL, recipe)
    path, pair = folder / "transformer.safetensors", folder / "pair.safetensors"
    assert first_choices(path) == PRODUCTS
    arguments = ["ensemble", str(path), str(path), "--output", str(pair)]
    assert CliRunner().invoke(transformer, arguments).exit_code == 0
    one, two = (build(load_model(p)).score(MIXTURES[0], PRODUCTS[0]) for p in (path, pair))
    assert two == pytest.approx(one) == pytest.approx(1, abs=0.1)


def test_the_published_schedule_is_that_of_vaswani_et_al():
    for step in (100, 8000, 200_000):
        expected = 2 * 256**-0.5 * min(step**-0.5, step * 8000**-1.5)
        assert RECIPES["published"].schedule.rate(step, 0) == pytest.approx(expected, rel=0.01)


def test_a_paused_run_ends_where_an_unbroken_one_does(folder, tmp_path):
    schedule = Schedule(6, 0.02, 0.1, 2, 2, dropout=0.1, averaged_share=0.9)
    unbroken = edit_network(shutil.copytree(folder, tmp_path / "copy"), schedule)
    for _ in range(3):
        edit_network(folder, schedule, minutes=0)
    assert load_model(folder / "edits.safetensors").card.steps == 3
    resumed = edit_network(folder, schedule)
    torch.testing.assert_close(resumed.state_dict(), unbroken.state_dict(), atol=0, rtol=0)
    with pytest.raises(RxnDeskError, match="other settings"):
        edit_network(folder, replace(schedule, muon=False))


def test_a_run_with_a_deadline_ends_by_it(folder):
    edit_network(folder, Schedule(10**9), finish_in_minutes=1e-9)
    assert load_model(folder / "edits.safetensors").card.steps == 1


def test_the_flags_for_arithmetic_and_dropout_change_a_step(folder):
    examples.prepare(folder, None, True, 1, 1)

    def gradient(name, *flags):
        words = ["train", "--preset", "desk", "--minutes", "0", "--device", "cpu", "--name", name]
        result = CliRunner().invoke(transformer, [*words, "--folder", str(folder), *flags])
        assert result.exit_code == 0
        return load_file(folder / f"{name}.checkpoint")["optimiser.mean.embedding"]

    half, usual = gradient("half", "--cpu-bfloat16"), gradient("usual")
    assert 0 < (half - usual).norm() < 0.02 * usual.norm()
    assert (gradient("dropped", "--dropout", "0.5") - usual).norm() > 0.1 * usual.norm()


def test_two_processes_under_torchrun_take_the_step_that_one_does(folder, tmp_path):
    examples.prepare(folder, None, True, 2, 1)
    words = ["train", "--preset", "desk", "--minutes", "0", "--device", "cpu", "--folder"]
    alone = shutil.copytree(folder, tmp_path / "copy")
    assert CliRunner().invoke(transformer, [*words, str(alone)]).exit_code == 0
    group = ["--nproc-per-node=2", "--rdzv-backend=c10d", "--rdzv-endpoint=127.0.0.1:0"]
    launcher = [sys.executable, "-m", "torch.distributed.run", *group, "--local-addr=127.0.0.1"]
    subprocess.run([*launcher, "-m", "training", "transformer", *words, folder], check=True)
    ours, theirs = (load_file(one / "transformer.checkpoint") for one in (alone, folder))
    del ours["clock.seconds"], theirs["clock.seconds"]
    assert ours["clock.step"] == 1
    torch.testing.assert_close(theirs, ours, atol=1e-4, rtol=1e-3)
