import lzma
from dataclasses import replace

import numpy as np
import pytest
import torch
from click.testing import CliRunner

from rxndesk.models.experiment import Experiment
from rxndesk.models.files import load_model
from rxndesk.models.loading import build
from rxndesk.models.products import Proposal
from rxndesk.models.readish.model import Standing
from rxndesk.models.readish.network import Readish, ReadishConfig
from rxndesk.models.tensors import CPU
from rxndesk.models.transformer.model import explained
from rxndesk.models.yields import YieldKind
from training.benchmarks.paper.methods import Bench
from training.benchmarks.paper.tasks import TABLES, Table, Task, figures, tasks_of
from training.classes.commands import classes
from training.loop import Schedule
from training.options import Training
from training.readish import pretraining
from training.readish.examples import Examples, prepare_examples, record_of
from training.yields.commands import yields
from training.yields.data import Measured, experiment_of, split
from training.yields.evaluate import tails_of

SMALL = ReadishConfig(width=32, hidden=32, layers=2, bond_layers=1, space_layers=1)
AMIDES = [f"CC(=O)Cl.{'C' * n}N>CCN(CC)CC>{'C' * n}NC(C)=O" for n in range(1, 7)]
ETHERS = [f"Oc1ccccc1.{'C' * n}Br>[Na+].[H-]>{'C' * n}Oc1ccccc1" for n in range(1, 7)]


def amidation(base, percent, carbons=1, table="ours"):
    amine = "C" * carbons + "N"
    experiment = Experiment(("CC(=O)Cl", amine, base), (f"{amine}C(C)=O",))
    return Measured(table, YieldKind.ASSAY, experiment, percent)


def write(path, header, rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(lzma.compress("\n".join(map("\t".join, [header.split(), *rows])).encode()))


def run(group, *words):
    result = CliRunner().invoke(group, list(map(str, words)), catch_exceptions=False)
    assert result.exit_code == 0, result.output


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Public data in miniature, and a body that was pre-trained on it."""
    folder = tmp_path_factory.mktemp("readish")
    write(
        folder / "patents/train.tsv.xz",
        "reaction has_reagents",
        [(r, "1") for r in AMIDES + ETHERS],
    )
    named = [(r, "1", "Amide", "train") for r in AMIDES[:-1]] + [(AMIDES[-1], "1", "Amide", "test")]
    named += [(r, "2", "Ether", "train") for r in ETHERS]
    write(folder / "classes/schneider_50k.tsv.xz", "reaction class class_name split", named)
    write(folder / "classes/tpl_100.tsv.xz", "reaction class split", [(ETHERS[0], "2", "test")])
    pretraining.prepare(folder, folder, SMALL.shingling, None, 1)
    torch.manual_seed(0)
    pretraining.pretrain(Readish(SMALL), Training(folder, CPU), Schedule(5, warm_up_steps=1))
    return folder


def test_pretraining_leaves_out_the_class_sets_test_rows_and_ships_no_head(folder):
    assert len(Examples(folder / "pretrained", int).rows) == len(AMIDES + ETHERS) - 2
    assert not [
        name for name in load_model(folder / "pretrained.safetensors").tensors if "head" in name
    ]


def test_clusters_of_drfp_part_two_kinds_of_reaction():
    made = [pretraining.drfp(experiment_of({"reaction": text})) for text in AMIDES[2:] + ETHERS[2:]]
    labels = pretraining.k_means(torch.from_numpy(np.unpackbits(made, axis=1)), 2).tolist()
    assert sorted([labels[:4], labels[4:]]) == [[0] * 4, [1] * 4]


def test_a_class_head_names_what_it_learned_and_nothing_else(folder):
    run(classes, "prepare", "schneider_50k", "--data", folder, "--folder", folder, "--workers", 1)
    start = "--start-from", folder / "pretrained.safetensors", "--learning-rate", 0.03
    run(
        classes,
        "train",
        "schneider_50k",
        "--folder",
        folder,
        "--steps",
        50,
        "--device",
        "cpu",
        *start,
    )
    model = build(load_model(folder / "schneider_50k.safetensors"))

    def name(text):
        one = experiment_of({"reaction": text})
        return model.name(one.inputs, explained(one.inputs, Proposal(one.products[0], 1.0)))

    assert list(map(name, [AMIDES[-1], ETHERS[2], "CC(=O)Cl.CCS>>CCSC(C)=O"])) == [
        "Amide",
        "Ether",
        "",
    ]


def test_a_yield_head_learns_from_reagents_temperature_and_amounts(folder):
    plain = amidation("[F-]", 10)
    hot = replace(plain, experiment=replace(plain.experiment, temperature_c=120.0), percent=40)
    more = replace(plain.experiment, equivalents=(("[F-]", 10.0),))
    rows = [amidation("CCN(CC)CC", 90), plain, hot, replace(plain, experiment=more, percent=65)]
    assert split(rows) == ["train"] * len(rows)
    prepare_examples(
        rows, lambda r: (r, record_of(r.experiment, SMALL.shingling)), folder / "yields", 1
    )
    start = "--start-from", folder / "pretrained.safetensors", "--learning-rate", 0.02
    run(yields, "train", "yields", "--folder", folder, "--steps", 220, "--device", "cpu", *start)
    estimates = build(load_model(path := folder / "yields.safetensors")).estimate(
        [r.experiment for r in rows]
    )
    assert [estimates[row].percent for row in (0, 2, 3)] == pytest.approx([90, 40, 65], abs=7)
    assert all(one.known and one.kind == "assay" for one in estimates)
    assert b"CC(=O)Cl" not in path.read_bytes()


def test_moles_become_equivalents_of_the_limiting_substrate():
    row = {"reaction": "CBr.CN>[K+].[OH-]>CNC", "substrate_1": "CBr", "base": "[K+].[OH-]"}
    found = experiment_of(row | {"halide_mol": "0.002", "base_mol": "0.005"}).equivalents
    assert dict(found) == {"CBr": 1, "[K+]": 2.5, "[OH-]": 2.5}


def test_benchmark_figures_by_hand():
    assert figures(np.array([0.0, 4.0]), np.array([1.0, 3.0])) == (1, 1, 0.75)


def test_the_benchmark_learns_a_table_and_never_reads_its_test_results(folder, tmp_path):
    bases = {"CCN(CC)CC": 80, "c1ccncc1": 20}
    rows = [(amide.replace("CCN(CC)CC", base), bases[base]) for amide in AMIDES for base in bases]
    task = Task(Table("amides", 1, 40, (0, 0, 0)), "random_0")

    def predicted(name, test_result):
        lines = [
            f"{n},{text},{test_result},test" if n < 2 else f"{n},{text},{percent},train"
            for n, (text, percent) in enumerate(rows)
        ]
        (path := tmp_path / name / "yields/amides.csv").parent.mkdir(parents=True)
        path.write_text("\n".join(["row,reaction,target,random_0", *lines]))
        return Bench(tmp_path / name, folder / "pretrained.safetensors", None, CPU).network(task)

    first = predicted("low", 0)
    assert first == pytest.approx([80, 20], abs=15)
    assert predicted("high", 100).tolist() == first.tolist()


def test_no_benchmark_validates_on_a_test_row(data_dir):
    for task in (task for table in TABLES for task in tasks_of(table)):
        valid = set(task.validation(data_dir, 0))
        assert valid
        assert valid < set(task.rows(data_dir, "train"))


def test_the_split_holds_out_whole_products_and_keeps_repeats_together():
    bases = [f"[{mass}OH-]" for mass in range(16, 46)]
    rows = [amidation(base, 50, n) for n in range(1, 40) for base in bases]
    parts = split(rows + rows)
    assert parts[: len(rows)] == parts[len(rows) :]
    by_product = [
        set(parts[start : start + len(bases)]) for start in range(0, len(rows), len(bases))
    ]
    assert {"test"} in by_product
    assert {"valid"} in by_product
    assert {"train", "valid", "test"} in by_product


def test_calibration_leaves_a_tenth_outside_and_is_never_bolder_for_new_components():
    known, familiar, new = Standing
    honest = np.linspace(0, 0.5, 10_001)
    easier = tails_of({known: honest[:5], familiar: honest / 2, new: honest})
    assert easier == pytest.approx({known: 0.05, familiar: 0.025, new: 0.025}, abs=1e-4)
    harder = tails_of({familiar: honest, new: honest / 5})
    assert harder == pytest.approx({familiar: 0.05, new: 0.01}, abs=1e-4)
