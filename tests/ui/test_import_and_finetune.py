"""The data steward's day, through the real widgets."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import QMessageBox

from rxndesk.models.library import Library
from rxndesk.models.tuning import Mode, Target
from rxndesk.progress import silently
from rxndesk.service.tasks import Context
from rxndesk.service.tuning import Inspect
from rxndesk.store.log import Log
from rxndesk.tables.mapping import Field
from rxndesk.ui.reagents_dialog import ReagentsDialog
from rxndesk.ui.worker import CANCELLED
from tests.eln import BORONIC_ACID, experiments, write_export, write_rows
from training.finetune.request import Source


def tally(card):
    return {
        name: int(figure.text()) for name, figure in card.figures.items() if figure.text() != "0"
    }


def column(grid, place):
    return [grid.item(row, place).text() for row in range(grid.rowCount())]


def test_a_messy_export_becomes_the_active_model(chemist, tmp_path):
    rows = [row | {"ligand": row["ligand"].replace("SPhos", "L7")} for row in experiments()]
    rows[0]["yield"], rows[1]["yield"], rows[2]["yield"] = "850", "n.d.", ""
    importing = chemist.open("Import")
    chemist.click(importing.files.choose)
    chemist.pick_file(write_export(tmp_path / "eln.csv", rows))
    assert column(importing.columns.grid, 1)[-1] == "Result: isolated yield, in percent"
    assert "<path" in importing.columns.samples.views[0].svg
    chemist.look("import-columns")
    chemist.click(importing.next)

    check = importing.check
    assert tally(check.tally) == {"read": 120, "imported": 88, "held": 32}
    assert column(check.names, 0) == ["L7"]
    chemist.look("import-check")
    chemist.click(check.define)
    dialog = check.findChild(ReagentsDialog)
    dialog.structure.setText("COc1cccc(OC)c1-c1ccccc1P(C1CCCCC1)C1CCCCC1")
    chemist.click(dialog.add)
    chemist.select(check.not_detected, "“n.d.” is not determined")
    assert tally(check.tally) == {"read": 120, "imported": 119, "held": 1}
    chemist.look("import-held")
    check.held.item(column(check.held, 2).index("850"), 2).setText("85")
    chemist.wait()
    chemist.click(importing.next)
    assert tally(importing.tally) == {"read": 120, "imported": 120}
    assert next(Log().records()).result().percent == 85
    chemist.look("import-done")

    chemist.click(importing.finetune)
    models = chemist.open("Models")
    wizard = models.wizard
    chemist.look("finetune-data")
    chemist.click(wizard.next)
    assert wizard.setup.goal.currentText() == "Isolated yield (118 rows)"
    chemist.look("finetune-setup")
    chemist.click(wizard.next)
    assert wizard.verdict.headline.text() == "Better than what you have now."
    assert len(wizard.verdict.parity.dots.data) == 24
    chemist.look("finetune-verdict")
    chemist.click(wizard.next)
    assert Library().active(Target.YIELD) == "Our model"
    chemist.look("models")

    chemist.open("Predict")
    chemist.type_conditions("Pd(OAc)2, PPh3, Et3N, 80 C")
    chemist.paste(f"Brc1ccc(OCC)cc1.{BORONIC_ACID}")
    assert "From your model “Our model”" in chemist.results.yields.basis.text()

    chemist.open("Models")
    chemist.click(models.library.export)
    assert "could be worked out" in chemist.window.findChild(QMessageBox).text()
    chemist.confirm()
    chemist.pick_file(tmp_path / "shared.safetensors")
    assert (tmp_path / "shared.safetensors").exists()
    chemist.click(models.library.roll_back)
    assert Library().active(Target.YIELD) == "yields"


def test_a_mapping_is_corrected_and_remembered_and_an_import_undone(chemist, tmp_path):
    path = write_rows(tmp_path / "in.csv", [{"reaction": "CC(=O)Cl.CN>>CC(=O)NC", "<b>Q": 61}])
    importing = chemist.open("Import")
    importing.open_file(str(path))
    chemist.wait()
    importing.columns.grid.setCurrentCell(1, 0)
    chemist.select(importing.columns.form.field, "Result")
    importing.columns.save_as.setText("Our ELN")
    for _ in range(3):
        chemist.click(importing.next)
    assert [one.result().percent for one in Log().records()] == [61]
    chemist.look("import-file")
    chemist.click(importing.files.undo)
    chemist.confirm()
    assert (list(Log().records()), column(importing.files.history, 6)) == ([], ["Undone"])
    importing.open_file(str(path))
    chemist.wait()
    assert importing.columns.mapping.columns[1].field == Field.RESULT


def test_a_long_model_card_can_be_read_to_its_end(chemist):
    facts = chemist.open("Models").library.facts
    chemist.wait(lambda: "Limits: " in facts.toPlainText())
    chemist.look("model-card")
    facts.moveCursor(QTextCursor.MoveOperation.End)
    assert facts.viewport().rect().contains(facts.cursorRect())


def test_a_file_that_is_no_table_is_named(chemist, tmp_path):
    (path := tmp_path / "scan.xlsx").write_bytes(b"PK\x03\x04 cut short")
    importing = chemist.open("Import")
    importing.open_file(str(path))
    chemist.wait()
    assert "scan.xlsx" in importing.error.text()


@pytest.mark.parametrize("ending", ["cancel", "crash"])
def test_training_shows_its_losses_and_can_end_early(chemist, tmp_path, home, qtbot, ending):
    models = chemist.open("Models")
    chemist.click(models.library.finetune)
    wizard = models.wizard
    wizard.data.take_file(str(write_rows(tmp_path / "eln.csv", experiments())))
    chemist.click(wizard.next)
    wizard.setup.mode.choose(Mode.FULL)
    qtbot.mouseClick(wizard.next, Qt.MouseButton.LeftButton)
    curve = wizard.curves.curves["validation"]
    qtbot.waitUntil(lambda: curve.xData is not None and len(curve.xData) > 1, timeout=120_000)
    chemist.look("finetune-training")
    wizard.strip.cancel.click() if ending == "cancel" else wizard.worker.process.kill()
    chemist.wait()
    assert (wizard.error.text() == CANCELLED) == (ending == "cancel")
    assert wizard.pages.currentWidget() is wizard.setup
    assert list((home / "models").iterdir()) == []


def test_a_dozen_rows_are_offered_a_way_to_be_held_out(tmp_path):
    rows = (f"CC(=O)Cl.{'C' * n}N>>{'C' * n}NC(C)=O,{7 * n}" for n in range(1, 13))
    (path := tmp_path / "few.csv").write_text("\n".join(["reaction,yield", *rows]))
    survey = Inspect(Source(str(path))).run(Context(silently, "cpu"))
    assert list(survey.goals[0].hold_outs) == ["product", "random"]
