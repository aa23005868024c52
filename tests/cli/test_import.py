from datetime import date
from pathlib import Path

import pytest
import xlsxwriter
from rdkit import Chem

from rxndesk import parse_reaction
from rxndesk.chem.formats import write_rxn
from rxndesk.jobs.importing import import_records
from rxndesk.models.yields import YieldKind
from rxndesk.progress import Cancelled
from rxndesk.store.log import Log
from rxndesk.tables.records import read_records
from tests.cli.running import json_of, rows_of, rxndesk
from tests.eln import experiments, write_export, write_rows

AMIDE = "CC(=O)Cl.NCc1ccccc1>>CC(=O)NCc1ccccc1"


def imported(text, *options):
    Path("in.csv").write_text(text, encoding="utf-8")
    counts = json_of("import", "in.csv", *options)
    assert counts.pop("read") == sum(counts.values())
    return {name: count for name, count in counts.items() if count}


def logged():
    return list(Log().records())


def results():
    return [(one.experiment_id, one.result().percent) for one in logged()]


def test_a_messy_export_gives_what_a_clean_table_does():
    rows = [row | {"temperature": 80} for row in experiments()[:20]]
    clean = read_records(write_rows(Path("clean.csv"), rows)).records
    messy = read_records(write_export(Path("messy.csv"), rows)).records

    def content(one):
        return one.reaction, one.temperature_c, one.result().percent, one.performed_on

    assert list(map(content, messy)) == list(map(content, clean))
    assert content(messy[0])[1:] == (80, rows[0]["yield"], date(2025, 1, 13))


def test_next_months_export_adds_and_updates_and_can_be_undone():
    rows = experiments()
    assert json_of("import", write_export(Path("may.csv"), rows[:30]))["imported"] == 30
    before = results()
    rows[4]["yield"] = 1.5
    counts = json_of("import", write_export(Path("june.csv"), rows[:40]))
    assert counts == {"read": 40, "imported": 10, "updated": 1, "duplicate": 29, "held": 0}
    assert results()[4] == ("AB-5", 1.5)
    assert "Undo it first" in rxndesk("log", "undo", 1, status=1).stderr
    rxndesk("log", "undo", 2)
    assert results() == before
    assert rxndesk("log", "imports").stdout.splitlines()[0].endswith("june.csv\tundone")


def test_true_repeats_stay_and_a_second_import_adds_none():
    table = f"reaction,yield\n{AMIDE},80\n{AMIDE},80\n{AMIDE},70\n"
    assert imported(table, "--dry-run") == imported(table) == {"imported": 3}
    assert imported(table) == {"duplicate": 3}
    assert imported(f"{table}{AMIDE},80\n") == {"duplicate": 3, "imported": 1}


def test_held_rows_export_with_line_and_reason_and_import_once_mended():
    table = f"id,reaction,yield\n1,{AMIDE},850\n2,{AMIDE},>95\n3,CC(C>>C,5\n4,{AMIDE},n.d.\n"
    assert imported(table, "--held", "held.csv") == {"imported": 1, "held": 3}
    held = rows_of("held.csv")
    assert [row["held_line"] for row in held] == ["2", "4", "5"]
    assert "far above 100%" in held[0]["held_reason"]
    mended = Path("held.csv").read_text(encoding="utf-8-sig").replace(",850", ",85")
    assert imported(mended, "--not-detected", "zero") == {"imported": 2, "held": 1}
    assert results() == [("2", 97.5), ("1", 85), ("4", 0)]
    [bounded] = logged()[0].measurements
    assert (bounded.raw_text, bounded.low, bounded.high) == (">95", 95, 100)


def test_a_label_is_defined_once_and_remembered():
    table = "amine,acid,product,yield\n2a,CC(=O)O,CC(=O)NCc1ccccc1,61\n"
    assert imported(table) == {"held": 1}
    rxndesk("reagents", "add", "2a", "NCc1ccccc1")
    assert imported(table) == {"imported": 1}
    assert logged()[0].reaction == parse_reaction("NCc1ccccc1.CC(=O)O>>CC(=O)NCc1ccccc1")


@pytest.mark.parametrize(
    "cell",
    [
        "CCN(CC)CC",
        "triethylamine",
        "121-44-8",
        "InChI=1S/C6H15N/c1-4-7(5-2)6-3/h4-6H2,1-3H3",
        Chem.MolToMolBlock(Chem.MolFromSmiles("CCN(CC)CC")),
    ],
)
def test_a_structure_in_any_notation(cell):
    rxndesk("import", write_rows(Path("in.csv"), [{"reaction": AMIDE, "base": cell, "yield": 5}]))
    assert [one.smiles for one in logged()[0].reaction.agents] == ["CCN(CC)CC"]


def test_a_missing_product_is_predicted_only_if_asked_and_is_marked():
    table = "id,amine,acid chloride,yield\n1,NCc1ccccc1,CC(=O)Cl,61\n"
    imported(table)
    assert logged()[0].reaction.products == ()
    assert imported(table, "--predict-products") == {"updated": 1}
    [record] = logged()
    assert record.product_is_predicted
    assert record.reaction.products == parse_reaction(AMIDE).products


def test_surf_needs_no_mapping():
    row = {
        "rxn_id": "r1",
        "temperature_deg_c": 25,
        "time_h": 2,
        "startingmat_1_smiles": "CC(=O)Cl",
        "startingmat_2_smiles": "NCc1ccccc1",
        "solvent_1_cas": "75-09-2",
        "product_1_smiles": "CC(=O)NCc1ccccc1",
        "product_1_yield": 71,
        "product_1_yieldtype": "NMR",
    }
    rxndesk("import", write_rows(Path("surf.csv"), [row]))
    [record] = logged()
    assert record.reaction == parse_reaction(AMIDE.replace(">>", ">ClCCl>"))
    assert (record.temperature_c, record.time_h, record.result().kind) == (25, 2, YieldKind.ASSAY)


def test_a_sheet_of_a_workbook_is_found_or_chosen():
    with xlsxwriter.Workbook("eln.xlsx") as book:
        book.add_worksheet("About").write(0, 0, "Exported on Monday")
        for name, fraction in (("May", 0.61), ("June", 0.4)):
            sheet = book.add_worksheet(name)
            sheet.write_row(0, 0, ["Experiment", "Reaction", "Yield"])
            sheet.write_row(1, 0, [name, AMIDE, fraction])
    rxndesk("import", "eln.xlsx")
    rxndesk("import", "eln.xlsx", "--sheet", "june")
    assert results() == [("May", 61), ("June", 40)]
    assert "June" in rxndesk("import", "eln.xlsx", "--sheet", "July", status=1).stderr


def test_rdf_fields_are_columns():
    fields = "$DTYPE RXN:VARIATION(1):YIELD\n$DATUM 64\n$DTYPE RXN:VARIATION(2):YIELD\n$DATUM 12\n"
    rxn = write_rxn(parse_reaction(AMIDE)).rstrip("\n")
    Path("in.rdf").write_text(f"$RDFILE 1\n$DATM 1\n$RFMT\n{rxn}\n{fields}")
    rxndesk("import", "in.rdf")
    assert [percent for _, percent in results()] == [64, 12]


def test_a_saved_mapping_reads_columns_that_cannot_be_guessed():
    imported(f"reaction,Q7\n{AMIDE},61\n", "--dry-run", "--save-mapping", "map.json")
    Path("map.json").write_text(Path("map.json").read_text().replace('"ignored"', '"result"'))
    imported(f"q7,Reaction\n61,{AMIDE}\n", "--mapping", "map.json")
    assert results() == [("", 61)]


def test_an_ambiguous_date_is_held_until_it_is_settled():
    table = f"reaction,date,yield\n{AMIDE},01/02/2025,61\n"
    assert imported(table) == {"held": 1}
    imported(table, "--dates", "month-first")
    assert logged()[0].performed_on == date(2025, 1, 2)


@pytest.mark.parametrize(
    ("cell", "degrees"), [("2.5E+01", 25), ("-7,8e1", -78), ("100.0", 100), ("0", 0)]
)
def test_a_temperature_in_any_number_format(cell, degrees):
    rxndesk(
        "import", write_rows(Path("in.csv"), [{"reaction": "CC=O>>CCO", "temp": cell, "yield": 9}])
    )
    assert next(Log().records()).temperature_c == degrees


def test_a_range_with_many_decimals_is_read_and_a_negative_amount_is_not():
    row = {"reaction": "CC=O>>CCO", "base": "K2CO3", "base eq": -2, "yield": 9}
    rxndesk("import", write_rows(Path("in.csv"), [row | {"time": "0.25-0.333333333333"}]))
    record = next(Log().records())
    assert record.time_h == pytest.approx(1 / 3, abs=1e-5)
    assert "eq" not in record.conditions


def test_the_user_sees_which_yield_column_was_chosen():
    Path("in.csv").write_text(f"reaction,yield_ion_count,yield_uv\n{AMIDE},81234,45\n")
    assert "“yield_uv” is read as area percent" in rxndesk("import", "in.csv").stderr


def test_a_table_without_reactions_is_told_what_it_lacks():
    Path("in.csv").write_text("well,area\nA1,5\n")
    assert "none that gives a reactant" in rxndesk("import", "in.csv", status=1).stderr


def test_a_cancelled_import_leaves_nothing():
    path = write_rows(Path("in.csv"), [{"reaction": AMIDE, "yield": 5}] * 600)

    def cancel_halfway(step):
        if step.done:
            raise Cancelled

    with pytest.raises(Cancelled):
        import_records(Log(), read_records(path), path, progress=cancel_halfway)
    assert (logged(), Log().sources().imports) == ([], ())


@pytest.mark.parametrize(
    ("name", "least"),
    [("astrazeneca_eln_export.xlsx", 740), ("minerva_ni_suzuki_SURF.csv.csv", 288)],
)
def test_real_exports_need_no_mapping(name, least, data_dir):
    assert json_of("import", data_dir / "wild" / name, "--dry-run")["imported"] >= least
