import random
from pathlib import Path

import pytest

from rxndesk.models.experiment import Experiment
from rxndesk.models.files import find_model, load_model
from rxndesk.models.library import Library
from rxndesk.models.loading import build
from rxndesk.models.tuning import Mode, Target
from rxndesk.progress import Cancelled
from tests.cli.running import json_of, rxndesk
from tests.eln import BORONIC_ACID, experiments, write_rows
from training.finetune.job import finetune
from training.finetune.request import Request, Source

NEW_SUBSTRATE = f"Brc1ccc(Cl)cc1.{BORONIC_ACID}>>Clc1ccc(-c2ccsc2)cc1"
BEST, WORST = "Pd(OAc)2, XPhos, K3PO4", "Pd(OAc)2, PPh3, Et3N"


def tuned(rows, name="ours", *options):
    return json_of("finetune", write_rows(Path("eln.csv"), rows), "--name", name, *options)


def predicted(conditions, *options, reaction=NEW_SUBSTRATE):
    return json_of("predict", reaction, "--conditions", conditions, *options)


@pytest.mark.parametrize("mode", ["quick", "full"])
def test_a_model_learns_the_groups_rule_and_is_judged_on_its_latest_rows(mode):
    verdict = tuned(experiments(), "ours", "--mode", mode, "--effort", 0.5)
    assert (verdict["better"], verdict["hold_out"], verdict["test_rows"]) == (True, "date", 24)
    assert verdict["new"]["error"] < verdict["average"]["error"] / 2 < verdict["old"]["error"]
    assert Library().active(Target.YIELD) == "yields"
    best, worst = (predicted(one, "--model", "ours")["yield"] for one in (BEST, WORST))
    assert worst["percent"] < 30 < 65 < best["percent"]  # The rule gives 10 and 90.
    assert best["low"] < best["percent"] < best["high"]


def test_an_active_model_answers_for_its_own_chemistry_until_it_is_rolled_back():
    boc = "CC(C)(C)OC(=O)N1CCOCC1"
    shipped, elsewhere = predicted(WORST)["yield"], predicted("TFA", reaction=boc)["yield"]
    assert tuned(experiments(), "ours", "--activate")["activated"]
    assert predicted(WORST)["yield"]["percent"] < 25 < shipped["percent"]
    assert predicted("TFA", reaction=boc)["yield"] == elsewhere
    rxndesk("models", "roll-back")
    assert predicted(WORST)["yield"] == shipped


def test_shuffled_yields_are_no_better_and_the_old_model_stays():
    rows = experiments()
    shuffled = random.Random(0).sample([row["yield"] for row in rows], len(rows))
    rows = [row | {"yield": percent} for row, percent in zip(rows, shuffled, strict=True)]
    verdict = tuned(rows, "noise", "--activate")
    assert (verdict["verdict"], verdict["activated"]) == ("No better than the average", False)
    assert "cannot be activated" in rxndesk("models", "activate", "noise", status=1).stderr
    assert Library().active(Target.YIELD) == "yields"


def test_scale_and_row_order_do_not_change_the_model():
    rows = experiments()[:48]
    tuned(rows, "percent")
    tuned([row | {"yield": round(row["yield"] / 100, 3)} for row in reversed(rows)], "fraction")
    first, second = (load_model(find_model(name)).tensors for name in ("percent", "fraction"))
    assert all(first[name].equal(second[name]) for name in first)


def test_ee_is_predicted_beside_the_yield_and_never_in_its_place():
    rows = [{("ee" if k == "yield" else k): v for k, v in row.items()} for row in experiments()]
    assert tuned(rows, "ee", "--target", "selectivity", "--activate")["old"] is None
    answer = predicted(WORST)
    [ee] = answer["other_outcomes"]
    assert (answer["yield"]["kind"], ee["kind"], ee["percent"] < 25) == ("isolated", "ee", True)


def test_the_log_can_be_filtered_and_a_project_held_out():
    rows = [row | {"project": "ABCDE"[n // 24]} for n, row in enumerate(experiments())]
    rxndesk("import", write_rows(Path("eln.csv"), rows))
    only = (part for name in "ABC" for part in ("--project", name))
    verdict = json_of("finetune", "--from-log", *only, "--hold-out", "project", "--name", "ours")
    assert (verdict["rows"], verdict["held_out"]) == (72, "projects A, B, C, in 3 turns")


def test_a_model_travels_as_one_file_and_damage_is_refused_by_name(monkeypatch):
    tuned(experiments()[:48])
    before = predicted(BEST, "--model", "ours")["yield"]
    assert "could be worked out" in rxndesk("models", "export", "ours", "g3.safetensors").stderr
    monkeypatch.setenv("RXNDESK_HOME", "colleague")
    content = Path("g3.safetensors").read_bytes()
    for name, changed, message in (
        ("cut", content[:-9], "is damaged"),
        ("flipped", content[:-9] + bytes(9 * [7]), "is damaged"),
        (
            "later",
            content.replace(b'format_version\\":1', b'format_version\\":2'),
            "was made by a newer",
        ),
    ):
        Path(f"{name}.safetensors").write_bytes(changed)
        refusal = rxndesk("models", "import", f"{name}.safetensors", status=1).stderr
        assert f"{name}.safetensors {message}" in refusal
    assert rxndesk("models", "import", "g3.safetensors").stdout == "g3\n"
    assert predicted(BEST, "--model", "g3")["yield"] == before
    assert "Lineage: yields@" in rxndesk("models", "show", "g3").stdout


def test_a_damaged_active_model_gives_way_with_a_warning():
    tuned(experiments(), "ours", "--activate")
    find_model("ours").write_bytes(b"")
    answer = predicted(WORST)
    assert answer["models"]["yield"].startswith("yields@")
    assert "ours.safetensors is damaged" in answer["warnings"][-1]


@pytest.mark.parametrize("mode", Mode)
def test_cancelling_leaves_no_file(mode, home):
    def cancel_in_training(step):
        if step.values and step.done > 3:
            raise Cancelled

    source = Source(str(write_rows(Path("eln.csv"), experiments()[:48])))
    with pytest.raises(Cancelled):
        finetune(Request(source, "ours", mode=mode), cancel_in_training, "cpu")
    assert list((home / "models").iterdir()) == []


def test_a_new_reaction_type_is_learned_from_unmapped_rows():
    amines = ["C" * n for n in range(1, 7)] + [
        f"c2ccc({x})cc2" for x in ("F", "Cl", "C", "OC", "Br")
    ]
    amines += ["Cc2ccccc2", "CCO", "C2CC2", "C2CCCC2", "C2CCC2", "CC(C)C", "CCF", "CCc2ccccc2"]
    amines += ["CC2CC2", "CCOC", "CCCF", "CCC(C)C", "CCCc2ccccc2", "CC2CCC2"]
    # No such reaction exists, so the shipped model cannot know it.
    rows = [
        {"reaction": f"N{r}.O=C1CCSCC1>[Au]>O=C1CCN({r})CC1", "date": f"2026-03-{day:02}"}
        for day, r in enumerate(amines, 1)
    ]
    verdict = tuned(rows, "gold", "--target", "products", "--effort", 0.6)
    assert verdict["new"]["error"] < 20 < 80 < verdict["old"]["error"]
    answer = json_of("predict", "NCCCOC.O=C1CCSCC1>[Au]>", "--model", "gold")
    assert answer["products"][0]["smiles"] == "COCCCN1CCC(=O)CC1"


@pytest.mark.parametrize(
    ("rows", "options", "message"),
    [
        (5, ["--name", "ours"], "at least 10 different reactions, and eln.csv has 5"),
        (24, ["--name", "ours", "--target", "conversion"], "24 (no conversion)"),
        (24, ["--name", "ours", "--hold-out", "project"], "at least two projects"),
        (24, ["--name", "ours", "--base", "edits"], "cannot start from “edits”"),
        (24, ["--name", "../ours"], "cannot be a model's name"),
        (24, ["--name", "Yields"], "already a model named"),
    ],
)
def test_a_refusal_names_its_cause(rows, options, message):
    path = write_rows(Path("eln.csv"), experiments()[:rows])
    assert message in rxndesk("finetune", path, *options, status=1).stderr


def test_both_modes_together_give_the_mean_of_the_two():
    tuned(experiments()[:24], "pair", "--mode", "both", "--hold-out", "date", "--effort", 0.04)
    model = build(load_model(find_model("pair")))
    asked = [Experiment(("CC(=O)Cl", "CN"), ("CNC(C)=O",))]
    pair, full, quick = (one.estimate(asked)[0] for one in (model, model.full, model.quick))
    assert full.percent != quick.percent
    assert pair.percent == pytest.approx((full.percent + quick.percent) / 2)
    assert json_of("predict", "CC(=O)Cl.CN", "--model", "pair")["yield"]["percent"] == round(
        pair.percent, 1
    )
