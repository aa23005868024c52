from collections import Counter
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rxndesk import InputError
from rxndesk.plates.design import Along, Design, Factor, Role, Setting, Use
from rxndesk.plates.layout import lay_out, plates_needed
from rxndesk.plates.wells import SHAPES, Well, is_on, read_well
from tests.screens import DESIGN, with_factor


@pytest.mark.parametrize(
    ("text", "well"),
    [
        *((text, Well(1, 1, 2)) for text in ("B3", "b03", " B 3 ", "3:B", "P1-B03", "1:B,3")),
        ("Plate 2 B3", Well(2, 1, 2)),
        ("KL-042_P2-B03", Well(2, 1, 2)),
        ("AF48", Well(1, 31, 47)),
        *((text, None) for text in ("", "B0", "blank", "12", "BB3")),
    ],
)
def test_a_well_in_any_spelling(text, well):
    assert read_well(text) == well


def test_factors_lie_along_rows_and_columns():
    layout = lay_out(DESIGN)
    assert len(layout) == 24
    assert (layout["B03"].levels["Base"], layout["B03"].levels["Ligand"]) == ("Cs2CO3", "RuPhos")
    assert {layout[f"{row}03"].levels["Ligand"] for row in "ABCD"} == {"RuPhos"}


counts = st.integers(1, 9)


@given(st.sampled_from(sorted(SHAPES)[:3]), counts, counts, st.integers(1, 3), st.integers(1, 2))
def test_each_combination_gets_its_own_wells(size, rows, columns, blocks, repeats):
    factors = tuple(
        Factor(along, Role.REAGENT, tuple(map(str, range(count))), along)
        for along, count in zip(Along, (rows, columns, blocks), strict=True)
    )
    design = Design(size=size, repeats=repeats, factors=factors)
    design = replace(design, plates=plates_needed(design))
    wells = lay_out(design).values()
    combinations = Counter(tuple(sorted(one.levels.items())) for one in wells)
    assert list(combinations.values()) == [repeats] * (rows * columns * blocks)
    assert all(is_on(one.well, size, design.plates) for one in wells)


def test_controls_and_empty_wells_override_the_layout():
    wells = {"A01": Setting(Use.EMPTY), "D06": Setting(Use.CONTROL, {"Ligand": "None"})}
    layout = lay_out(replace(DESIGN, wells=wells))
    assert "A01" not in layout
    assert (layout["D06"].levels["Ligand"], layout["D06"].levels["Base"]) == ("None", "DBU")


def test_a_misfit_says_what_it_needs():
    with pytest.raises(InputError, match=r"2 blocks \(Solvent\) make 48 wells, on 2 plates"):
        lay_out(with_factor("Solvent", levels=("dioxane", "toluene")))


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"size": 48}, "not 48"),
        ({"plates": 10**9}, "limit 20,000 wells"),
        ({"scale_umol": 0}, "scale must be above zero"),
        ({"wells": {"E01": Setting()}}, "no well “E01”"),
        ({"wells": {"A01": Setting(levels={"Acid": "TFA"})}}, "“Acid”, which is not a factor"),
        ({"factors": DESIGN.factors[:1] * 2}, "Two factors are named"),
    ],
)
def test_a_bad_design_is_named(changes, message):
    with pytest.raises(InputError, match=message):
        replace(DESIGN, **changes)
