import sys

from PySide6.QtCore import Qt, QTimer
from PySide6.QtPdf import QPdfDocument
from PySide6.QtWidgets import QAbstractButton, QApplication, QComboBox, QLineEdit, QMessageBox

from rxndesk.store.log import Log
from rxndesk.ui.navigation import WORKSPACES
from tests.cli.running import rows_of
from tests.notes import import_notes

SUZUKI = "Clc1ccc(Br)cn1.Cn1cc(B2OC(C)(C)C(C)(C)O2)cn1"


def titles(hits):
    return [hit.title for hit in hits.things]


def enter(chemist, line, text):
    line.clear()
    chemist.qtbot.keyClicks(line, text)
    chemist.qtbot.keyClick(line, Qt.Key.Key_Return)
    chemist.wait()


def test_one_coupling_from_paste_to_result_to_slide(start, tmp_path, qtbot):
    import_notes(tmp_path)
    chemist = start()
    results = chemist.results
    chemist.type_conditions("Pd(dppf)Cl2, K2CO3, dioxane/water 4:1, 90 C, 16 h")
    chemist.paste(SUZUKI)
    chemist.wait(results.precedents.hits.count)
    assert results.scheme.heading.text().startswith("Bromo Suzuki")
    assert "9 times in 10" in results.track_record.text()
    assert results.yields.pushes.count()
    nearest = {hit.title: (hit.outcome, hit.has_failed) for hit in results.precedents.hits.things}
    assert nearest == {"A-1": ("71% isolated", False), "A-2": ("0% isolated", True)}
    chemist.look("day1-predicted")
    made = chemist.workspace.selection.shown.prediction

    chemist.click(results.precedents.own)
    notebook = chemist.window.navigation.pages.currentWidget()
    card = notebook.card
    enter(chemist, card.result, "quite a lot")
    assert "quite a lot" in card.error.text()
    qtbot.keyClicks(card.notebook_page, "NB-7/12")
    enter(chemist, card.result, "64")
    qtbot.keyClicks(card.tags, "kinase, <b>scale-up</b>")  # Closing the window saves this.
    chemist.window.close()

    later = start()
    notebook = later.open("Notebook")
    enter(later, notebook.bar.structure, "Clc1ccc(-c2cnnc2)cn1")
    assert (titles(notebook.hits), notebook.count.text()) == (["NB-7/12"], "1 entry")
    assert notebook.card.result.text() == "64%"
    assert notebook.card.tags.text() == "kinase, <b>scale-up</b>"
    assert made.yield_model in notebook.card.frozen.text()
    assert Log().prediction(5) == made
    later.look("day1-notebook")
    later.click(notebook.copy)
    assert QApplication.clipboard().image().width() > 500
    later.click(notebook.compare)
    assert notebook.track_record.timeline.measured.getData()[1].tolist() == [64]
    later.choose("Dark")
    later.look("day1-track-record")
    later.choose("Follow the system")


def test_searching_deleting_and_exporting(chemist, tmp_path):
    import_notes(tmp_path)
    notebook = chemist.open("Notebook")
    assert titles(notebook.hits) == ["B-2", "B-1", "A-2", "A-1"]
    enter(chemist, notebook.bar.structure, "c1cc(")
    assert "neither SMILES nor SMARTS" in notebook.error.text()
    enter(chemist, notebook.bar.structure, "")
    chemist.select(notebook.bar.project, "Amides")
    chemist.click_tile(notebook.hits, 1)
    chemist.choose("Save as PDF…")
    chemist.pick_file(tmp_path / "page.pdf")
    (pdf := QPdfDocument()).load(str(tmp_path / "page.pdf"))
    assert pdf.pageCount() == 1
    assert all(words in pdf.getAllText(0).text() for words in ("=1+1 <b>bold</b>", ">95", "Et3N"))

    chemist.choose("Delete entry")
    assert titles(notebook.hits) == ["B-2"]
    chemist.click(notebook.undo)
    assert (titles(notebook.hits), notebook.card.title.text()) == (["B-2", "B-1"], "B-1")
    chemist.choose("As CSV…")
    chemist.pick_file(tmp_path / "amides.csv")
    assert [row["notes"] for row in rows_of(tmp_path / "amides.csv")] == [
        "'=1+1 <b>bold</b>",
        "not run yet",
    ]


def test_backing_up_restoring_and_outliving_a_fault(chemist, tmp_path, home, monkeypatch):
    def said():
        box = next(one for one in chemist.window.findChildren(QMessageBox) if one.isVisible())
        text = box.text()
        box.accept()
        return text

    import_notes(tmp_path)
    chemist.choose("Back up…")
    chemist.pick_file(tmp_path / "safe.zip")
    assert "backed up" in said()
    chemist.open("Notebook")
    chemist.choose("Delete entry")
    chemist.choose("Restore…")
    chemist.pick_file(tmp_path / "safe.zip")
    chemist.confirm()
    assert "restored" in said()

    monkeypatch.setattr(sys, "excepthook", sys.excepthook)
    chemist.window.keeping.catch_faults()
    QTimer.singleShot(0, lambda: {}["<i>key</i>"])
    chemist.wait((home / "errors.log").exists)
    assert "KeyError('<i>key</i>')" in said()
    assert chemist.open("Notebook").hits.count() == 4


def test_every_control_is_named_and_can_be_reached_by_tab(chemist, tmp_path):
    import_notes(tmp_path)
    window = chemist.window
    for name in WORKSPACES:
        page = chemist.open(name)
        controls = [
            one
            for kind in (QAbstractButton, QLineEdit, QComboBox)
            for one in page.findChildren(kind)
            # Qt's own small parts, such as a line's clear button, have other ways in.
            if one.isVisible()
            and one.isEnabled()
            and type(one.parent()).__module__.split(".")[0] == "rxndesk"
        ]
        reached = set()
        for _ in range(120):
            window.focusNextChild()
            reached.add(window.focusWidget())
        grouped = [one for one in controls if getattr(one, "group", lambda: None)()]
        assert controls
        assert [one for one in controls if one not in reached and one not in grouped] == []
        assert all(one.accessibleName() or one.text() for one in controls)
