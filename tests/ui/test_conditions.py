from PySide6.QtCore import Qt

from rxndesk.ui.predict.chip_editor import ChipEditor
from rxndesk.ui.reagents_dialog import ReagentsDialog


def chips(chemist):
    row = chemist.inputs.chips
    chemist.wait(lambda: not row.is_stale)
    return [(chip.title, chip.detail, chip.picture is not None) for chip in row.things]


def open_chip(chemist, row):
    chips(chemist)
    chemist.click_tile(chemist.inputs.chips, row)
    return next(one for one in chemist.inputs.findChildren(ChipEditor) if one.isVisible())


def test_a_line_becomes_chips_that_edit_it(chemist, qtbot):
    line = chemist.inputs.conditions
    chemist.type_conditions("Pd(dppf)Cl2 (5 mol%), K2CO3 2 eq, dioxane/water 4:1, 90 C, 16 h")
    assert chips(chemist) == [
        ("Pd(dppf)Cl2", "catalyst · 5 mol%", True),
        ("K2CO3", "base · 2 eq", True),
        ("dioxane", "solvent · 4 parts", True),
        ("water", "solvent · 1 part", True),
        ("90 °C", "temperature", False),
        ("16 h", "time", False),
    ]
    editor = open_chip(chemist, 1)
    editor.words.selectAll()
    qtbot.keyClicks(editor.words, "Cs2CO3 3 eq")
    qtbot.keyClick(editor.words, Qt.Key.Key_Return)
    chemist.click(open_chip(chemist, 3).remove)
    assert line.text() == "Pd(dppf)Cl2 (5 mol%), Cs2CO3 3 eq, dioxane, 90 C, 16 h"


def test_a_name_is_completed_in_the_middle_of_a_line(chemist, qtbot):
    line = chemist.inputs.conditions
    qtbot.keyClicks(line, "THF, xantp")
    popup = line.names.popup()
    assert popup.isVisible()
    qtbot.keyClick(popup, Qt.Key.Key_Down)
    qtbot.keyClick(popup, Qt.Key.Key_Return)
    assert line.text().lower() == "thf, xantphos"
    assert not chemist.inputs.error.isVisible()  # Enter chose the name, and did not predict.


def test_an_unknown_name_is_flagged_as_text_and_can_be_defined(chemist, qtbot):
    chemist.type_conditions("Acyl-7, <b>x</b>")
    chemist.paste("NCc1ccccc1")
    assert chips(chemist)[0] == ("Acyl-7", "unknown: click to define", False)
    assert "Acyl-7" in chemist.results.warnings.text()
    assert chemist.results.warnings.textFormat() == Qt.TextFormat.PlainText
    assert "<b>" not in chemist.inputs.chips.item(1).toolTip()

    chemist.click(open_chip(chemist, 0).define)
    dialog = chemist.inputs.findChild(ReagentsDialog)
    qtbot.keyClicks(dialog.structure, "CC(=O")
    chemist.click(dialog.add)
    assert "round bracket" in dialog.problem.text()
    qtbot.keyClicks(dialog.structure, ")Cl")
    chemist.click(dialog.add)
    assert chips(chemist)[0] == ("Acyl-7", "reagent", True)
    chemist.click(chemist.inputs.predict)
    assert chemist.product == "CC(=O)NCc1ccccc1"
