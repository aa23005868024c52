"""The screening chemist's day, through the real widgets."""

import csv

import pytest
from PySide6.QtCore import Qt
from PySide6.QtPdf import QPdfDocument
from PySide6.QtWidgets import QApplication

from rxndesk.plates.design import Along, Use
from rxndesk.plates.wells import read_well
from rxndesk.store.log import Log
from rxndesk.ui.plates.dialogs import ResultsDialog, RoundDialog
from rxndesk.ui.reagents_dialog import ReagentsDialog
from rxndesk.ui.worker import CANCELLED

LIGANDS = "XPhos SPhos RuPhos BrettPhos tBuXPhos DavePhos JohnPhos Xantphos BINAP dppf PPh3 PCy3"
SPARE_LIGANDS = "CPhos JackiePhos RockPhos tBuBrettPhos DPEPhos QPhos APhos dppe dppp dppb"


class Screener:
    def __init__(self, chemist):
        self.chemist, self.qtbot, self.plates = chemist, chemist.qtbot, chemist.open("Plates")

    def fill(self, field, text):
        """As from Excel, through the clipboard."""
        QApplication.clipboard().setText(text)
        self.chemist.window.activateWindow()
        self.qtbot.waitUntil(self.chemist.window.isActiveWindow)
        field.setFocus()
        field.selectAll()
        self.qtbot.keyClick(field, Qt.Key.Key_V, Qt.KeyboardModifier.ControlModifier)
        self.plates.setFocus()
        self.chemist.wait()

    def add(self, role, levels, spare="", along=None):
        form = self.plates.design.form
        next(a for a in self.plates.design.add.menu().actions() if a.text() == role).trigger()
        self.fill(form.levels, "\r\n".join(levels.split()) + "\r\n")
        if spare:
            self.fill(form.spare, "\t".join(spare.split()))
        if along:
            self.chemist.select(form.along, along)

    def drag(self, first, last):
        heat_map = self.plates.map.map
        start, end = (
            heat_map.area_of(read_well(name)).center().toPoint() for name in (first, last)
        )
        self.qtbot.mousePress(heat_map.marks, Qt.MouseButton.LeftButton, pos=start)
        self.qtbot.mouseMove(heat_map.marks, end)
        self.qtbot.mouseRelease(heat_map.marks, Qt.MouseButton.LeftButton, pos=end)
        self.chemist.wait()

    def edit_wells(self, text):
        self.plates.map.menu.aboutToShow.emit()
        self.chemist.choose(text)

    def export(self, title, path):
        self.chemist.choose(f"{title}…")
        self.chemist.pick_file(path)
        return path


@pytest.fixture
def screener(chemist):
    return Screener(chemist)


def test_ninety_six_wells_and_then_round_two(screener, chemist, tmp_path):
    plates = screener.plates
    chemist.look("plates-first")
    chemist.choose("New plate")
    screener.fill(plates.toolbar.name, "<b>Morpholine")
    screener.add("Substrate", "Cc1ccc(Br)cn1")
    screener.add("Substrate", "C1COCCN1")
    screener.add("Catalyst", "Pd2(dba)3")
    screener.add("Ligand", LIGANDS, SPARE_LIGANDS)
    screener.add("Base", "NaOtBu Cs2CO3 K3PO4 LiHMDS", "K2CO3 DBU")
    screener.add("Solvent", "dioxane toluene", "t-AmOH DMA", along="Rows")
    screener.fill(plates.design.temperature, "100")
    screener.drag("H11", "H12")
    screener.edit_wells("Make controls")
    layout = plates.state.layout
    assert [f.along for f in plates.state.design.varied] == [Along.COLUMNS, Along.ROWS, Along.ROWS]
    assert [key for key in layout if layout[key].use == Use.CONTROL] == ["H11", "H12"]
    screener.edit_wells("Leave empty")
    assert len(plates.state.layout) == 94
    chemist.click(plates.toolbar.undo)
    assert plates.state.layout == layout

    chemist.click(plates.toolbar.run)
    assert {well.product for well in plates.state.wells.values()} == {"Cc1ccc(N2CCOCC2)cn1"}
    assert plates.map.colour.currentText() == "Predicted yield"
    assert "<circle" in plates.well.scheme.svg
    chemist.look("plates-screened")

    pdf = QPdfDocument()
    pdf.load(str(screener.export("Plate map for printing", tmp_path / "map.pdf")))
    assert "<b>Morpholine: plate 1 of 1" in pdf.getAllText(0).text()
    assert "Pd2(dba)3" in pdf.getAllText(1).text()
    with screener.export("Amounts, stocks and masses", tmp_path / "amounts.csv").open() as file:
        first = next(csv.DictReader(file))
    assert (first["well"], first["amount_umol"], first["mass_mg"]) == ("A01", "10.0", "1.7203")

    def area(filled):
        is_active = filled.levels["Ligand"] in ("XPhos", "RuPhos", "BrettPhos", "SPhos")
        return is_active * (75 if filled.levels["Base"] == "NaOtBu" else 25)

    cells = {key: area(filled) for key, filled in layout.items()} | {"A01": "failed", "D07": ""}
    lines = (f"P1-{key},{cell}\n" for key, cell in sorted(cells.items(), reverse=True))
    (tmp_path / "uplc.csv").write_text("Sample,Area %\n" + "".join(lines))
    chemist.click(plates.toolbar.results)
    chemist.pick_file(tmp_path / "uplc.csv")
    dialog = plates.findChild(ResultsDialog)
    assert "not counted as zero: D07, A01" in dialog.notes.toPlainText()
    chemist.click(dialog.ok)
    assert (plates.state.measured["A02"], len(list(Log().records()))) == (75, 94)
    assert "Hit 1: A02, 75% (SPhos, NaOtBu, dioxane)" in plates.results.notes.toPlainText()
    chemist.look("plates-results")
    plates.tabs.setCurrentWidget(plates.factors)
    assert plates.factors.factor.currentText().startswith("Ligand")
    chemist.select(plates.map.colour, "Error")
    chemist.look("plates-factors")

    tried = [layout[key].levels for key in plates.state.measured]
    chemist.click(plates.toolbar.next_round)
    chemist.click(plates.findChild(RoundDialog).ok)
    second = list(plates.state.layout.values())
    assert [one.use for one in second] == [Use.SAMPLE] * 24 + [Use.CONTROL]
    assert not [one for one in second[:24] if one.levels in tried]
    assert {one.note.split(":")[0] for one in second[:24]} == {"Exploit", "Explore"}
    assert sum(map(area, second[:24])) / 24 > 2 * sum(map(area, layout.values())) / 96
    plates.table.sortByColumn(1, Qt.SortOrder.DescendingOrder)
    plates.table.selectRow(0)
    chemist.wait()
    best = max(plates.state.predicted, key=plates.state.predicted.get)
    assert plates.map.map.selection == [read_well(best)]
    assert f"predicted {plates.state.predicted['A01']:.0f}%" in plates.state.layout["A01"].note
    chemist.look("plates-round-two")


def test_an_unknown_level_and_a_misfit_are_named(screener, chemist):
    plates = screener.plates
    screener.add("Additive", "Frobnol")
    assert "“Frobnol” is not known" in plates.error.text()
    chemist.click(plates.define)
    dialog = plates.findChild(ReagentsDialog)
    dialog.structure.setText("CCCCO")
    chemist.click(dialog.add)
    assert plates.error.text() == ""
    screener.fill(plates.design.form.levels, "Frobnol\nNone")
    assert "does not fit one 96-well plate" in plates.error.text()
    screener.fill(plates.design.plates, "2")
    assert (plates.error.text(), len(plates.state.layout)) == ("", 192)


def test_a_design_and_its_screen_are_there_after_a_restart(screener, chemist, start):
    chemist.choose("Amide")
    chemist.click(screener.plates.toolbar.run)
    before = screener.plates.state
    chemist.window.close()
    after = start().open("Plates").state
    assert (after.design, after.predicted) == (before.design, before.predicted)
    assert len(after.predicted) > 20


def test_cancel_halfway_through_a_large_plate_saves_nothing(screener, chemist, qtbot):
    plates = screener.plates
    chemist.select(plates.design.wells, "1,536")
    screener.add("Additive", " ".join("C" * n + "O" for n in range(3, 19)), along="Blocks")
    qtbot.mouseClick(plates.toolbar.run, Qt.MouseButton.LeftButton)
    qtbot.waitUntil(lambda: "Predicting yields" in plates.strip.doing.text(), timeout=120_000)
    plates.strip.cancel.click()
    chemist.wait()
    assert (plates.error.text(), Log().sources().plates) == (CANCELLED, ())
    chemist.look("plates-large")
