from itertools import product
from pathlib import Path

import pytest
from python_calamine import CalamineWorkbook

from rxndesk.plates.design_file import save_design
from rxndesk.plates.layout import lay_out
from rxndesk.plates.maps import open_design
from rxndesk.tables.writing import write_table
from tests.cli.running import json_of, rows_of, rxndesk
from tests.screens import BASES, DESIGN, LIGANDS, PRODUCT, true_yield, with_factor


def screen(design, *options, status=0):
    save_design(design, Path("plate.json"))
    return rxndesk("screen", "plate.json", "--output", "out.csv", *options, status=status)


def write_results(result_of):
    levels = {key: one.levels for key, one in lay_out(DESIGN).items()}
    rows = [[f"P1-{key}", result_of(own["Ligand"], own["Base"])] for key, own in levels.items()]
    write_table(Path("results.csv"), ["well", "area %"], reversed(rows))


def write_candidates(is_measured, result_of=true_yield):
    rows = (
        [
            f"Cc1ccc(Br)cn1.C1COCCN1>>{PRODUCT}",
            ligand,
            base,
            result_of(ligand, base) if is_measured(ligand, base) else None,
        ]
        for ligand, base in product(LIGANDS, BASES)
    )
    write_table(Path("options.csv"), ["reaction", "ligand", "base", "yield"], rows)


def suggest(count):
    said = rxndesk("suggest", "options.csv", "--count", count, "--output", "next.csv").stderr
    return rows_of("next.csv"), said


def test_every_well_gets_a_product_a_mass_and_an_interval():
    screen(DESIGN)
    rows = rows_of("out.csv")
    assert [row["well"] for row in rows] == list(lay_out(DESIGN))
    assert {(row["product_1"], row["mz"][:7]) for row in rows} == {(PRODUCT, "179.117")}
    assert all(float(row["yield_low"]) < float(row["yield_high"]) for row in rows)


def test_a_library_has_its_own_product_in_each_well():
    amines = ("C1COCCN1", "C1CCNC1")
    design = with_factor("Ligand", levels=("XPhos",))
    screen(with_factor("Amine", design, levels=amines))
    products = [row["product_1"] for row in rows_of("out.csv")[:2]]
    assert products == [PRODUCT, "Cc1ccc(N2CCCC2)cn1"]


def test_an_unknown_reagent_is_named_in_its_own_wells_only():
    said = screen(with_factor("Ligand", levels=("XPhos", "Frobnol"))).stderr
    assert "Frobnol" in said
    found = {(row["Ligand"], bool(row["error"]), row["product_1"]) for row in rows_of("out.csv")}
    assert found == {("XPhos", False, PRODUCT), ("Frobnol", True, "")}


def test_a_stock_larger_than_the_plate_is_refused_or_cut_down():
    large = with_factor("Solvent", levels=("dioxane", "toluene"))
    assert "does not fit" in screen(large, status=1).stderr
    screen(large, "--best")
    assert len({(r["Ligand"], r["Base"], r["Solvent"]) for r in rows_of("out.csv")}) == 24


def test_amounts_go_to_a_workbook_of_stocks_and_wells():
    screen(DESIGN, "--amounts", "bench.xlsx")
    book = CalamineWorkbook.from_path("bench.xlsx")
    titles, halide, *_ = book.get_sheet_by_name("Stocks").to_python()
    assert dict(zip(titles, halide, strict=True))["volume_ul"] == pytest.approx(24 * 50 * 1.2)
    assert len(book.get_sheet_by_name("Wells").to_python()) == 1 + 24 * 6


def test_results_enter_the_log_once_and_the_surf_file_imports(monkeypatch):
    write_results(true_yield)
    for _ in range(2):
        screen(DESIGN, "--results", "results.csv", "--surf", "surf.tsv")
    expected = sorted(true_yield(*pair) for pair in product(LIGANDS, BASES))
    for home in ("the same", "another"):
        if home == "another":
            monkeypatch.setenv("RXNDESK_HOME", home)
            assert json_of("import", "surf.tsv")["imported"] == 24
        rxndesk("log", "export", "log.csv")
        assert sorted(float(row["yield"]) for row in rows_of("log.csv")) == expected


def next_round(result_of):
    write_results(result_of)
    said = screen(DESIGN, "--results", "results.csv", "--next", "two.json", "--count", 12).stderr
    return list(lay_out(open_design(Path("two.json")).design).values()), said


def test_round_two_follows_the_results_into_the_spare_stock():
    (*new, repeat), _ = next_round(true_yield)
    assert len(new) == 12
    assert all(well.levels["Solvent"] != "dioxane" for well in new)
    assert sum(true_yield(w.levels["Ligand"], w.levels["Base"]) > 5 for w in new) >= 10
    assert {well.note.partition(":")[0] for well in new} == {"Exploit", "Explore"}
    assert (repeat.levels["Ligand"], repeat.levels["Base"]) == ("RuPhos", "Cs2CO3")


def test_after_a_round_of_zeros_the_next_is_diverse_and_says_why():
    wells, said = next_round(lambda ligand, base: 0)
    assert "nothing to follow" in said
    assert {well.levels["Ligand"] for well in wells} == set(LIGANDS)
    assert {well.levels["Base"] for well in wells} == set(BASES)


def test_suggest_finds_the_untried_best():
    write_candidates(lambda ligand, base: (LIGANDS.index(ligand) + BASES.index(base)) % 3 != 0)
    (best,), _ = suggest(1)
    assert (best["ligand"], best["base"], best["yield"]) == ("RuPhos", "Cs2CO3", "")


def test_asking_for_more_than_are_untried_gives_those_and_says_so():
    write_candidates(lambda ligand, base: ligand != "dppf")
    rows, said = suggest(8)
    assert sorted((row["ligand"], row["base"]) for row in rows) == [
        ("dppf", base) for base in sorted(BASES)
    ]
    assert "the untried options number only 4" in said
