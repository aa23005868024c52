import csv

import pytest

from rxndesk import InputError, RxnDeskError
from rxndesk.tables.opening import open_table
from rxndesk.tables.writing import write_table

CLEAN = 'reaction,conditions\nCCO.CC(=O)Cl,"DCM, 0 °C"\nCCN.CI,\n'


def read(tmp_path, content):
    path = tmp_path / "in.csv"
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return open_table(path)


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.encode("cp1252"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("reaction,", " Reaction , "),
        f"Week 12, plate 3\n\n{CLEAN},\n\n",
        "sep=;\nreaction;conditions\nCCO.CC(=O)Cl;DCM, 0 °C\n;\nCCN.CI\n",
        "reaction\tconditions\nCCO.CC(=O)Cl\tDCM, 0 °C\t\nCCN.CI\t",
    ],
)
def test_files_as_people_save_them(tmp_path, content):
    table = read(tmp_path, content)
    assert (table.find("reaction"), table.find("conditions")) == (0, 1)
    assert [row.cells for row in table.rows] == [("CCO.CC(=O)Cl", "DCM, 0 °C"), ("CCN.CI", "")]


def test_one_column_may_hold_commas_and_an_empty_cell(tmp_path):
    table = read(tmp_path, 'reaction\nA |&1:1,14|\n""\nB\n')
    assert [row.cells for row in table.rows] == [("A |&1:1,14|",), ("",), ("B",)]


def test_a_row_with_too_many_cells_keeps_them_and_says_so(tmp_path):
    [row] = read(tmp_path, "reaction,conditions\nCCO,DCM,rt\n").rows
    assert row.cells == ("CCO", "DCM,rt")
    assert row.problem.startswith("Line 2 has 3 cells for 2 columns")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "It is empty"),
        ('reaction,note\nCCO,a\nCCN,"b\nCCC,c\n', "line 3: a quotation mark"),
        (b"PK\x03\x04\x14\x00\x00\x00\x08\x00\x81\x8d", "not a text table"),
    ],
)
def test_unusable_files_are_explained(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, content)


def test_formulas_are_written_as_text_and_numbers_as_numbers(tmp_path):
    write_table(
        path := tmp_path / "out.csv", ["=a"], [["=HYPERLINK(1)", "@x", "-2+3", "-78", -5, "-"]]
    )
    with path.open() as file:
        assert list(csv.reader(file)) == [
            ["'=a"],
            ["'=HYPERLINK(1)", "'@x", "'-2+3", "-78", "-5", "-"],
        ]


def test_an_interrupted_write_leaves_the_old_file(tmp_path):
    def rows():
        yield ["new"]
        raise KeyboardInterrupt

    (path := tmp_path / "out.csv").write_text("old")
    with pytest.raises(KeyboardInterrupt):
        write_table(path, ["a"], rows())
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_a_missing_folder_is_named(tmp_path):
    with pytest.raises(RxnDeskError, match=r"nowhere.*cannot be written"):
        write_table(tmp_path / "nowhere" / "out.csv", ["a"], [])


@pytest.mark.parametrize("cell", ["≥95", "K₂CO₃", "Pd₂(dba)₃·CHCl₃", "反应完全"])
def test_utf_8_is_never_taken_for_a_windows_encoding(tmp_path, cell):
    assert read(tmp_path, f"reaction,notes\nCC=O>>CCO,{cell}\n").rows[0].cells[1] == cell
