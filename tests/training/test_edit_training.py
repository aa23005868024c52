import shutil
import subprocess
import sys
from functools import reduce

import pytest
import torch
from rdkit import Chem
from safetensors.torch import load_file

from rxndesk import parse_reaction
from rxndesk.chem.edits import apply_edits
from rxndesk.chem.normal_form import species
from rxndesk.models.edits.model import EditModel
from rxndesk.models.edits.network import EditConfig, EditNetwork
from rxndesk.models.products import Calibration, Proposal, Proposals
from training.edits.evaluate import Attempt, fit_calibration, score
from training.edits.labels import UnusableRow, label_reaction
from training.edits.prepare import write_shard
from training.edits.train import train_edits
from training.loop import Schedule

MAPPED = [
    "[CH3:1][C:2](=[O:3])Cl.[NH2:4][CH3:5]>ClCCl>[CH3:1][C:2](=[O:3])[NH:4][CH3:5]",
    "[CH3:1][CH2:2][N+:3](=O)[O-]>[H][H].[Pd]>[CH3:1][CH2:2][NH2:3]",
    "[CH3:1][CH:2]=[O:3].Br[Mg][CH3:4]>>[CH3:1][CH:2]([OH:3])[CH3:4]",
    "[CH3:1][NH3+:2].[Cl-].[CH3:3]I>>[CH3:1][NH:2][CH3:3]",
    "[CH3:1][CH2:2][C@H:3]([CH3:4])Br.[CH3:5][S-:6]>>[CH3:1][CH2:2][C@@H:3]([CH3:4])[S:6][CH3:5]",
    "[CH3:1][C:2]#[C:3][CH2:4][OH:5]>[H][H]>[CH3:1]/[CH:2]=[CH:3]\\[CH2:4][OH:5]",
    "[cH:1]1[cH:2][cH:3][cH:4][cH:5][n:6]1.O[OH:7]>>[cH:1]1[cH:2][cH:3][cH:4][cH:5][n+:6]1[O-:7]",
]
SMALL = EditConfig(width=32, heads=2, layers="MMA", pointer_width=32)


def product_of(text):
    return parse_reaction(text).products[0].smiles


@pytest.fixture
def run(tmp_path):
    (tmp_path / "run" / "examples").mkdir(parents=True)
    rows = [{"reaction": text, "source": "", "has_reagents": "1"} for text in MAPPED]
    write_shard(rows, tmp_path / "run" / "examples" / "000.safetensors")
    return tmp_path / "run"


def trained(run, steps, falling_share=0.6):
    torch.manual_seed(0)
    network = EditNetwork(SMALL)
    schedule = Schedule(steps, 0.02, 0.0, 1, 5, falling_share)
    train_edits(network, run, schedule, lambda line: None)
    return network


@pytest.mark.parametrize("text", MAPPED)
def test_replaying_the_labels_rebuilds_the_product(text):
    labelled = label_reaction(text)
    mixture = reduce(Chem.CombineMols, labelled.partners)
    assert apply_edits(mixture, labelled.edits, labelled.flips).smiles == product_of(text)


@pytest.mark.parametrize(
    ("text", "reason"),
    [("[CH3:1]I.O>>[CH3:1]O", "incomplete"), ("[CH3:1][NH2:2].Cl>>[CH3:1][NH2:2].Cl", "nothing")],
)
def test_unusable_rows_say_why(text, reason):
    with pytest.raises(UnusableRow, match=reason):
        label_reaction(text)


def test_the_network_memorises_a_small_set_with_its_stereochemistry(run):
    model = EditModel(trained(run, 150), Calibration(), "")
    proposed = model.propose([species(parse_reaction(text).inputs) for text in MAPPED])
    assert [one.products[0].smiles for one in proposed] == list(map(product_of, MAPPED))


def test_a_reactant_that_is_given_once_can_be_used_twice(tmp_path):
    twice = (
        "[NH2:1][CH3:2].Br[CH2:3][C:4]#[N:5].Br[CH2:6][C:7]#[N:8]"
        ">>[CH3:2][N:1]([CH2:3][C:4]#[N:5])[CH2:6][C:7]#[N:8]"
    )
    (tmp_path / "examples").mkdir()
    rows = [{"reaction": twice, "source": "", "has_reagents": "1"}]
    write_shard(rows, tmp_path / "examples" / "000.safetensors")
    model = EditModel(trained(tmp_path, 80), Calibration(), "")
    (proposed,) = model.propose([species(parse_reaction("CN.BrCC#N").inputs)])
    assert proposed.products[0].smiles == product_of(twice)


def test_a_resumed_run_ends_where_an_unbroken_one_does(run, tmp_path):
    unbroken = trained(shutil.copytree(run, tmp_path / "copy"), 8, falling_share=0.01)
    trained(run, 4, falling_share=0.01)
    resumed = trained(run, 8, falling_share=0.01)
    torch.testing.assert_close(resumed.state_dict(), unbroken.state_dict(), atol=0, rtol=0)


def test_two_processes_under_torchrun_take_the_step_that_one_does(run, tmp_path):
    def checkpoint(folder, *launcher):
        options = ["--folder", folder, "--data", folder, "--minutes", "0", "--device", "cpu"]
        command = [sys.executable, *launcher, "-m", "training", "edits", "train", *options]
        subprocess.run(command, check=True, timeout=200)
        return load_file(folder / "checkpoint.safetensors")

    alone = checkpoint(shutil.copytree(run, tmp_path / "copy"))
    group = ["--nproc-per-node=2", "--rdzv-backend=c10d", "--rdzv-endpoint=127.0.0.1:0"]
    shared = checkpoint(run, "-m", "torch.distributed.run", *group, "--local-addr=127.0.0.1")
    assert alone["step"] == 1
    torch.testing.assert_close(shared, alone, atol=1e-4, rtol=1e-3)


def attempts(confidence, right, wrong):
    proposals = Proposals((Proposal("C", confidence, (), ""),), 0.0)
    return [Attempt(proposals, 0)] * right + [Attempt(proposals, 1000)] * wrong


def test_scores_by_hand():
    scores = score(attempts(0.95, 3, 1) + attempts(0.25, 1, 3))
    assert (scores["top_1"], scores["confidence_auc"]) == (0.5, 0.75)
    assert scores["calibration_error"] == pytest.approx(0.1)


def test_calibration_brings_confidence_to_the_observed_rate():
    overconfident = attempts(0.99, 8, 2) + attempts(0.7, 4, 6)
    calibration = fit_calibration(overconfident)
    ends = (overconfident[0], overconfident[-1])
    tops = [calibration.apply(one.proposals.products, 0).products[0] for one in ends]
    assert [top.confidence for top in tops] == pytest.approx([0.8, 0.4], abs=0.01)
