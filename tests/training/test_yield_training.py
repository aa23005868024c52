import msgspec
import pytest
import torch
from training.yields.export import export_yields

from rxndesk.models.experiment import Experiment
from rxndesk.models.files import load_model
from rxndesk.models.readish.model import OUTPUTS, YieldModel
from rxndesk.models.readish.network import Readish, ReadishConfig
from rxndesk.models.yields import YieldKind
from training.loop import Schedule
from training.ragged import Records, save_records
from training.yields.data import Measured, split
from training.yields.train import example, train_yields


def amidation(base, percent, carbons=1, table="ours"):
    amine = "C" * carbons + "N"
    experiment = Experiment(("CC(=O)Cl", amine, base), (f"{amine}C(C)=O",))
    return Measured(table, YieldKind.ASSAY, experiment, percent)


ROWS = [amidation("CCN(CC)CC", 90), amidation("c1ccncc1", 50), amidation("[OH-]", 10)]
SMALL = ReadishConfig(OUTPUTS, width=32, layers=2, atom_layers=1)


def test_records_come_back_as_they_were_saved(tmp_path):
    records = [example(row, SMALL.caps) for row in ROWS]
    save_records(tmp_path / "records", records)
    loaded = Records([tmp_path / "records"])[2]
    assert {k: v.tolist() for k, v in loaded.items()} == {
        k: v.tolist() for k, v in records[2].items()
    }


def test_the_network_memorises_a_small_set_and_its_file_remembers_the_molecules(tmp_path):
    save_records(tmp_path / "examples.safetensors", [example(row, SMALL.caps) for row in ROWS])
    parts = [(row, part) for row in ROWS for part in ("train", "valid")]
    (tmp_path / "rows.json").write_bytes(msgspec.json.encode(parts))
    torch.manual_seed(0)
    network = Readish(SMALL)
    train_yields(network, tmp_path, "yields", Schedule(120, 0.01, 0.0, 1, 5), lambda line: None)
    export_yields(network, tmp_path, "yields", 120, None)
    path = tmp_path / "yields.safetensors"
    model = YieldModel.load(load_model(path), torch.device("cpu"))
    estimates = model.estimate([row.experiment for row in ROWS])
    assert [e.percent for e in estimates] == pytest.approx([90, 50, 10], abs=4)
    assert all(e.known and e.kind == "assay" for e in estimates)
    assert b"CC(=O)Cl" not in path.read_bytes()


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
