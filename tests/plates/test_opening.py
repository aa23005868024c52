from dataclasses import replace

import pytest

from rxndesk import InputError
from rxndesk.models.yields import YieldKind
from rxndesk.plates.design import Role, Setting, Tried, Use
from rxndesk.plates.design_file import encode_design, examples
from rxndesk.plates.layout import lay_out
from rxndesk.plates.maps import open_design
from rxndesk.plates.meanings import Meanings
from tests.screens import DESIGN


@pytest.fixture
def opened(tmp_path):
    def open_text(text, name="map.csv"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return open_design(tmp_path / name)

    return open_text


def test_a_saved_design_opens_whole(opened):
    design = replace(
        DESIGN,
        wells={"A01": Setting(Use.CONTROL, {"Ligand": "None"}, "µ-scale")},
        earlier=(Tried({"Ligand": "XPhos"}, 0.0, YieldKind.AREA, 0.0, 1.0),),
    )
    assert opened(encode_design(design), "a.plate.json").design == design


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"version": 1', '"version": 2', "newer RxnDesk"),
        ('"time_h"', '"time"', "“time” is not one of"),
        ('"size": 24', '"size": 24, "size": 96', "“size” is given twice"),
        ('"size": 24', '"size": "big"', "size"),
        ('"wells": {}\n}', "", "a.plate.json cannot be opened"),
    ],
)
def test_a_damaged_design_is_named(opened, old, new, message):
    with pytest.raises(InputError, match=message):
        opened(encode_design(DESIGN).replace(old, new), "a.plate.json")


@pytest.mark.parametrize("name", examples())
def test_each_example_fills_its_plate_with_known_reagents(name):
    design = open_design(examples()[name]).design
    meanings = Meanings(design)
    assert len(lay_out(design)) == design.size
    assert not [p for f in design.factors for one in f.stock if (p := meanings.of(f, one).problem)]


def test_a_long_table_is_a_map(opened):
    found = opened(
        "Well;Aryl halide;Ligand;Temperature\n"
        "B2;Brc1ccccc1;SPhos;80\nA1;Brc1ccccc1;XPhos;80\nC1;Brc1ccccc1;dppf;80\nC01;Brc1ccccc1;;80\n"
    )
    levels = {key: one.levels["Ligand"] for key, one in lay_out(found.design).items()}
    assert levels == {"A01": "XPhos", "B02": "SPhos"}
    assert found.design.temperature_c == 80
    assert "Given twice, and so left empty: C01" in found.notes[0]


def test_spellings_of_one_level_or_one_number_agree(opened):
    design = opened(
        "well,base,base eq,temperature\nA1,K3PO4,2.5,80\nA2,potassium phosphate,2.5E+00,8.0E+01\n"
    ).design
    assert [(f.levels, f.amount) for f in design.factors] == [(("K3PO4",), 2.5)]
    assert design.temperature_c == 80


def test_titled_grids_are_a_map(opened):
    numbers = "," + ",".join(map(str, range(1, 13)))
    grids = {"Ligand": lambda row, column: "XPhos" if column < 6 else "SPhos"}
    grids["Base"] = lambda row, column: "K3PO4" if row in "ABCD" else "DBU"
    lines = []
    for title, level in grids.items():
        rows = (",".join([row, *(level(row, c) for c in range(12))]) for row in "ABCDEFGH")
        lines += [title, numbers, *rows, ""]
    layout = lay_out(opened("\n".join(lines)).design)
    assert len(layout) == 96
    assert layout["E06"].levels == {"Ligand": "XPhos", "Base": "DBU"}


def test_a_real_map(data_dir):
    design = open_design(data_dir / "wild" / "pyparse_platemap.csv").design
    meanings = Meanings(design)
    assert {Role.SUBSTRATE, Role.PRODUCT, Role.STANDARD} <= {f.role for f in design.factors}
    assert all(meanings.question(one.levels)[0].products for one in lay_out(design).values())
