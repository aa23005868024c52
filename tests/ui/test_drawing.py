"""The sketcher inside the workspace."""

import pytest
from PySide6.QtCore import QMimeData, QPoint, Qt
from PySide6.QtWidgets import QApplication
from rdkit import Chem

from rxndesk import parse_reaction
from rxndesk.store.log import Log
from tests.ui.sketching import User


@pytest.fixture
def user(chemist, qtbot):
    chemist.click(chemist.inputs.draw)
    chemist.wait(lambda: chemist.workspace.sketcher.is_ready)
    return User(chemist.workspace.sketcher, qtbot)


def wait_for_atoms(user, count):
    user.wait_for(f"ketcher.editor.struct().atoms.size === {count}")


def test_text_and_drawing_follow_each_other_into_the_next_step(chemist, user, qtbot):
    chemist.type_conditions("Et3N, DCM, 0 C")
    chemist.paste("CC(=O)Br.NCc1ccccc1>>")
    wait_for_atoms(user, 12)
    user.press("Cl-button")
    user.edit(user.click, user.atom("Br"))
    assert chemist.text == "CC(=O)Cl.NCc1ccccc1>>"
    assert chemist.inputs.conditions.text() == "Et3N, DCM, 0 C"
    chemist.click(chemist.inputs.predict)
    assert chemist.results.isVisible()
    assert chemist.product == "CC(=O)NCc1ccccc1"

    chemist.click(chemist.results.next_step)
    wait_for_atoms(user, 11)
    assert (chemist.text, chemist.inputs.conditions.text()) == ("CC(=O)NCc1ccccc1", "")

    chemist.click_tile(chemist.window.log.entries, 0)
    chemist.click(chemist.inputs.draw)
    wait_for_atoms(user, 12)


def test_a_refused_drawing_is_kept_and_stale_text_is_not_predicted(chemist, user):
    chemist.paste("CCBr.CN>>")
    wait_for_atoms(user, 5)
    user.press("reaction-arrow-open-angle")
    user.edit(user.drag, QPoint(250, 340), QPoint(400, 340), expect="rejected")
    chemist.type_conditions("THF")
    chemist.click(chemist.inputs.predict)
    assert "arrows" in chemist.inputs.error.text()
    assert user.ask("ketcher.editor.struct().rxnArrows.size") == 2
    assert Log().recent(9) == []


def test_chemdraws_clipboard_is_pasted_while_the_sketcher_has_the_keys(chemist, user, qtbot):
    content = QMimeData()
    content.setData("chemical/x-cdxml", Chem.MolToCDXMLBlock(Chem.MolFromSmiles("CCCO")).encode())
    QApplication.clipboard().setMimeData(content)
    chemist.window.activateWindow()
    user.click(QPoint(300, 300))
    qtbot.keyClick(user.view.focusProxy(), Qt.Key.Key_V, Qt.KeyboardModifier.ControlModifier)
    wait_for_atoms(user, 4)
    assert parse_reaction(chemist.text) == parse_reaction("CCCO")
