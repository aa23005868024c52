from dataclasses import replace

import pytest

from rxndesk.plates.amounts import doses, overfull, stocks
from rxndesk.plates.layout import lay_out
from rxndesk.plates.meanings import Meanings
from tests.screens import DESIGN, with_factor


def all_doses(design):
    return doses(lay_out(design), Meanings(design))


def first_well(design, factor):
    return [dose for dose in all_doses(design)["A01"] if dose.factor.name == factor]


def test_a_stock_solution_has_a_mass_and_a_volume():
    (dose,) = first_well(DESIGN, "Halide")
    assert (dose.amount_umol, dose.volume_ul) == (10, 50)
    assert dose.mass_mg == pytest.approx(1.720, abs=1e-3)  # C6H6BrN, 172.02 g/mol


def test_a_salt_is_weighed_as_the_salt():
    (dose,) = first_well(with_factor("Amine", levels=("COC(=O)CN.Cl",), amount=1), "Amine")
    assert dose.mass_mg == pytest.approx(1.2555, abs=1e-3)


@pytest.mark.parametrize("level", ["K3PO4 3 eq", "K3PO4 (300 mol%)", "K3PO4 6.368 mg"])
def test_a_level_can_have_its_own_amount(level):
    (dose,) = first_well(with_factor("Base", levels=(level,)), "Base")
    assert dose.amount_umol == pytest.approx(30, abs=0.01)


def test_solvents_share_the_room_that_the_stocks_leave():
    design = replace(with_factor("Solvent", levels=("dioxane/water 4:1",)), evaporate_stocks=False)
    assert [dose.volume_ul for dose in first_well(design, "Solvent")] == pytest.approx([40, 10])
    assert overfull(all_doses(design), design) == []
    small = replace(design, volume_ul=40)
    assert "exceed 40 µL" in overfull(all_doses(small), small)[0]


def test_stocks_add_up_with_a_fifth_to_spare():
    by_name = {one.total.name: one for one in stocks(all_doses(DESIGN), DESIGN)}
    assert (by_name["XPhos"].wells, by_name["XPhos"].total.amount_umol) == (4, pytest.approx(4.8))
