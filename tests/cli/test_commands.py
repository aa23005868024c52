import json
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
from sqlalchemy.orm import Session

from rxndesk import parse_reaction
from rxndesk.chem.formats import write_rxn
from rxndesk.store.database import open_database
from rxndesk.store.log import Log
from rxndesk.store.schema import Measurement
from tests.cli.running import rows_of, rxndesk
from tests.eln import experiments, write_export

AMIDE, PRODUCT = "CC(=O)Cl.NCc1ccccc1>>", "CC(=O)NCc1ccccc1"


def test_predict_prints_the_contract_and_logs():
    answer = json.loads(rxndesk("predict", AMIDE, "--json").stdout)
    assert (answer["reaction"], answer["warnings"]) == (AMIDE, [])
    assert answer["products"][0]["smiles"] == PRODUCT
    assert answer["yield"]["low"] < answer["yield"]["percent"] < answer["yield"]["high"]
    assert "[C][Cl]" in answer["shingles"]["lost"]
    assert [row.product_smiles for row in Log().recent(9)] == [PRODUCT]


def test_predict_in_words_shows_the_structure_that_each_name_stood_for():
    printed = rxndesk("predict", "COc1ccccc1", "--conditions", "NBS, MeCN").stdout
    assert "NBS: O=C1CCC(=O)N1Br" in printed
    assert "COc1ccc(Br)cc1  C7H7BrO  [M+H]+ 186.975" in printed


def test_no_confident_product_has_no_yield_and_a_warning():
    result = rxndesk("predict", "CCCCCC.c1ccccc1>>", "--json")
    assert json.loads(result.stdout)["yield"] is None
    assert "No confident product" in result.stderr


def test_a_file_is_predicted():
    Path("amide.rxn").write_text(write_rxn(parse_reaction(AMIDE)))
    assert (
        json.loads(rxndesk("predict", "amide.rxn", "--json").stdout)["products"][0]["smiles"]
        == PRODUCT
    )


@pytest.mark.parametrize("name", ["findmolecule_eln.cdxml", "findmolecule_eln.rxn"])
def test_a_real_eln_entry_is_predicted_as_drawn(name, data_dir):
    answer = json.loads(rxndesk("predict", str(data_dir / "wild" / name), "--json").stdout)
    assert answer["products"][0]["smiles"] == parse_reaction(answer["reaction"]).products[0].smiles
    assert answer["yield"] is not None


def test_a_peptide_is_logged_though_too_large(peptide):
    answer = json.loads(rxndesk("predict", f"{peptide}.CC(=O)Cl", "--json").stdout)
    assert "too large (limit 300 atoms)" in answer["warnings"][0]
    assert len(Log().recent(9)) == 1


def test_a_log_that_cannot_be_written_does_not_cost_the_answer(home):
    home.mkdir()
    (home / "log.sqlite").write_text("damaged " * 100)
    answer = json.loads(rxndesk("predict", AMIDE, "--json").stdout)
    assert answer["products"][0]["smiles"] == PRODUCT
    assert "was not logged" in answer["warnings"][0]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["predict", "CC(=O)Cl.CN(C)(C)C>>CC(=O)NC"], "Reactant 2: nitrogen has four bonds"),
        (["predict", "missing.cdxml"], "missing.cdxml: The file cannot be opened"),
        (["predict", AMIDE, "--model", "best"], "no model named “best”"),
        (["predict"], "Give either a reaction"),
        (["predict", "--input", "missing.csv", "--output", "out.csv"], "cannot be opened"),
        (["shingles", "CCCCCC.c1ccccc1"], "no product to compare with"),
        (["log", "export", "no/such/out.csv"], "cannot be written"),
        (["reagents", "add", "L1", "C1CC"], "never closed"),
    ],
)
def test_a_refusal_is_a_sentence(arguments, message):
    result = rxndesk(*arguments, status=1)
    assert result.stdout == ""
    assert message in result.stderr


def test_a_batch_keeps_a_bad_row_in_its_place():
    Path("in.csv").write_text(
        f'id,Reaction,conditions\na,{AMIDE},"Et3N, DCM"\nb,CC(C,\n'
        "=c,CCCCCC.c1ccccc1,Frobnol\nd,,rt\n"
    )
    rxndesk("predict", "--input", "in.csv", "--output", "out.csv")
    good, broken, inert, empty = rows = rows_of("out.csv")
    assert [row["id"] for row in rows] == ["a", "b", "'=c", "d"]
    assert list(good) == [
        *("id", "Reaction", "conditions"),
        *(f"{name}_{rank}" for name in ("product", "confidence") for rank in range(1, 6)),
        *("predicted_yield", "yield_low", "yield_high", "familiarity", "warnings", "error"),
    ]
    assert (good["product_1"], good["error"], good["familiarity"]) == (PRODUCT, "", "1.0")
    assert (broken["Reaction"], broken["product_1"]) == ("CC(C", "")
    assert broken["error"].startswith("Reactant 1: a round bracket")
    assert (inert["predicted_yield"], inert["error"]) == ("", "")
    assert "Frobnol" in inert["warnings"]
    assert empty["error"] == "The reaction cell is empty."
    assert len(Log().recent(9)) == 2


def test_a_batch_shared_among_processes_is_the_same():
    rows = [
        f'{AMIDE},"Et3N (2 equiv), DCM, 0 °C, 2 h"',
        'C[C@H](N)c1ccccc1.CC(=O)Cl>> |&1:1|,"Frobnol, aq. NaOH"',
        "CC(C,",
        f"{AMIDE}{PRODUCT},",
        'Brc1ccccc1.OB(O)c1ccsc1>>,"Pd(PPh3)4, K2CO3, dioxane/water 4:1, 80 °C"',
    ]
    Path("in.csv").write_text("\n".join(["reaction,conditions", *rows]), encoding="utf-8")
    written = []
    for processes in (1, 2):
        rxndesk("predict", "--input", "in.csv", "--output", "out.csv", "--processes", processes)
        written.append(rows_of("out.csv"))
    assert [bool(row["predicted_yield"]) for row in written[0]] == [True, True, False, True, True]
    assert written[0] == written[1]
    assert len(Log().recent(20)) == 8


def test_a_helper_that_stops_is_reported_and_leaves_no_output(monkeypatch):
    monkeypatch.setenv("PYTHONHASHSEED", "none")  # with which Python refuses to start
    Path("in.csv").write_text(f"reaction\n{AMIDE}\n{AMIDE}\n")
    files = "--input", "in.csv", "--output", "out.csv"
    assert "helper process stopped" in rxndesk("predict", *files, "--processes", 2, status=1).stderr
    assert not Path("out.csv").exists()


@pytest.mark.parametrize(
    ("only", "filled", "empty"),
    [("products", "product_1", "predicted_yield"), ("yield", "predicted_yield", "product_1")],
)
def test_a_batch_can_fill_one_kind_of_column(only, filled, empty):
    Path("in.csv").write_text(f"reaction\n{AMIDE}\n")
    rxndesk("predict", "--input", "in.csv", "--output", "out.csv", "--only", only)
    [row] = rows_of("out.csv")
    assert (bool(row[filled]), row[empty]) == (True, "")


def test_a_batch_reads_any_table_that_an_import_does():
    rows = [row | {"yield": "45 mg"} for row in experiments()[:2]]
    rxndesk("predict", "--input", write_export(Path("in.csv"), rows), "--output", "out.csv")
    written = rows_of("out.csv")
    assert [row["Experiment ID"] for row in written] == ["AB-1"] * 6 + ["AB-2"] * 6
    assert {(row["product_1"], row["error"]) for row in written} == {("Cc1ccc(-c2ccsc2)cc1", "")}


def test_shingles_of_a_drawn_and_of_a_predicted_product():
    drawn = json.loads(rxndesk("shingles", AMIDE + PRODUCT, "--json").stdout)
    assert drawn == {side: sorted(drawn[side]) for side in ("lost", "gained")}
    assert "[C][NH][CH2]" in drawn["gained"]
    assert json.loads(rxndesk("shingles", AMIDE, "--json").stdout) == drawn
    rxndesk("shingles", AMIDE + PRODUCT, "--svg", "scheme.svg")
    assert ElementTree.parse("scheme.svg").findall(".//{*}circle")


def test_the_export_keeps_racemates_and_never_averages_kinds():
    racemic = "C[C@H](N)c1ccccc1.CC(=O)Cl>>C[C@H](NC(C)=O)c1ccccc1 |&1:1,14|"
    rxndesk("predict", racemic)
    rxndesk("predict", AMIDE)
    with Session(open_database(Log().path)) as session, session.begin():
        for kind, percent in (("isolated", 61), ("area", 92)):
            session.add(Measurement(entry_id=2, kind=kind, raw_text=str(percent), percent=percent))
    rxndesk("log", "export", "log.csv")
    first, second = rows_of("log.csv")
    assert parse_reaction(first["reaction"]) == parse_reaction(racemic)
    assert (first["input"], first["yield"]) == (racemic, "")
    assert (second["yield"], second["yield_kind"]) == ("61.0", "isolated")
    assert second["predicted_product"] == PRODUCT


def test_an_unknown_name_can_be_defined():
    rxndesk("reagents", "add", "Acyl-7", "CC(=O)Cl")
    assert rxndesk("reagents", "list").stdout == "Acyl-7\treagent\tCC(=O)Cl\n"
    answer = json.loads(rxndesk("predict", "NCc1ccccc1", "--conditions", "Acyl-7", "--json").stdout)
    assert answer["products"][0]["smiles"] == PRODUCT
    rxndesk("reagents", "remove", "Acyl-7")
    assert rxndesk("reagents", "list").stdout == ""


def test_the_window_and_the_commands_start_without_torch():
    script = "import sys, rxndesk.cli.main, rxndesk.ui.app; sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
