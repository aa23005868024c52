from xml.etree import ElementTree

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QApplication, QLabel, QPushButton

from rxndesk.chem.pictures.svg import ON_DARK
from rxndesk.models.engines import ENGINES
from rxndesk.store.log import Log

AMIDE, PRODUCT = "CC(=O)Cl.NCc1ccccc1>>", "CC(=O)NCc1ccccc1"
SUZUKI = "Clc1ccc(Br)cn1.Cn1cc(B2OC(C)(C)C(C)(C)O2)cn1"


def lit(chemist):
    return len(ElementTree.fromstring(chemist.results.scheme.view.svg).findall(".//{*}circle"))


def test_one_coupling_from_paste_to_the_next_day(start, qtbot):
    chemist = start()
    results = chemist.results
    chemist.type_conditions("Pd(dppf)Cl2, K2CO3, dioxane/water 4:1, 90 C, 16 h")
    chemist.paste(SUZUKI)
    assert chemist.product == "Cn1cc(-c2ccc(Cl)nc2)cn1"
    assert "C9H8ClN3, [M+H]+ 194.048" in results.products.item(0).text()
    assert results.scheme.sentence.text() == "Forms C–C; breaks C–B, C–Br."
    assert "[c][Br]" in [change.smiles for change in results.scheme.lost.things]
    assert len(chemist.workspace.selection.picture.reactants) == 2
    first = chemist.workspace.selection.option.candidate.yield_estimate
    bar = results.yields.plot.interval.opts
    assert (bar["x0"], bar["x1"]) == ([first.low], [first.high])

    picture = results.scheme.view.svg
    chemist.click_tile(results.products, 1)
    second = chemist.workspace.selection.option.candidate.yield_estimate
    assert results.scheme.view.svg != picture
    assert bar["x1"] == [second.high] != [first.high]

    made = chemist.workspace.selection.shown.prediction
    chemist.window.close()
    tomorrow = start()
    tomorrow.wait(tomorrow.window.log.entries.count)
    tomorrow.click_tile(tomorrow.window.log.entries, 0)
    assert tomorrow.workspace.selection.shown.prediction == made
    assert (tomorrow.text, tomorrow.inputs.conditions.text()) == (SUZUKI, made.conditions)
    assert made.product_model in tomorrow.window.provenance.text()
    assert len(Log().recent(9)) == 1


def test_radius_hover_and_zoom(chemist, qtbot):
    scheme = chemist.results.scheme
    chemist.paste(AMIDE)
    near = lit(chemist), scheme.gained.count()
    chemist.click(scheme.radii.button(3))
    assert lit(chemist) > near[0]
    assert scheme.gained.count() > near[1]

    everything = lit(chemist)
    row = [change.smiles for change in scheme.lost.things].index("[C][Cl]")
    qtbot.mouseMove(
        scheme.lost.viewport(), scheme.lost.visualItemRect(scheme.lost.item(row)).center()
    )
    qtbot.waitUntil(lambda: lit(chemist) == 2)
    qtbot.mouseMove(scheme.view, QPoint(5, 5))
    qtbot.waitUntil(lambda: lit(chemist) == everything)

    fitted = scheme.view.transform().m11()
    chemist.choose("Zoom in")
    assert scheme.view.transform().m11() == pytest.approx(1.25 * fitted)
    chemist.choose("Fit scheme")
    assert scheme.view.transform().m11() == pytest.approx(fitted)


def test_bad_inert_and_oversize_input(chemist, peptide):
    chemist.paste(AMIDE)
    chemist.paste(bad := "CC(=O)Cl.CN(C)(C)C>>CC(=O)NC")
    assert chemist.inputs.error.text() == "Reactant 2: nitrogen has four bonds and no charge."
    assert (chemist.text, chemist.inputs.error.isVisible()) == (bad, True)
    assert not chemist.results.isVisible()
    assert not chemist.action("Copy as PNG").isEnabled()

    chemist.paste("CCCCCC.c1ccccc1>>")
    assert "No confident product" in chemist.results.warnings.text()
    assert not chemist.results.yields.plot.isVisible()
    assert not chemist.inputs.error.isVisible()

    chemist.paste(f"{peptide}.CC(=O)Cl")
    assert "too large (limit 300 atoms)" in chemist.results.warnings.text()
    assert len(chemist.workspace.selection.picture.reactants[0].points) == 477
    assert chemist.window.log.entries.count() == 3


def test_every_example_is_confident_and_fits_a_small_screen(chemist):
    for example in chemist.workspace.welcome.examples:
        chemist.choose("New reaction")
        chemist.click(example)
        assert chemist.workspace.selection.shown.prediction.warnings == ()
        assert chemist.window.size().toTuple() == (1366, 700)
        for widget in chemist.window.findChildren(QLabel) + chemist.window.findChildren(
            QPushButton
        ):
            if widget.isVisible() and widget.text() and not widget.hasHeightForWidth():
                assert widget.width() >= widget.sizeHint().width(), widget.text()


def test_a_second_enter_does_not_log_twice(chemist, qtbot):
    qtbot.keyClicks(chemist.inputs.reaction, AMIDE)
    for _ in range(2):
        qtbot.keyClick(chemist.inputs.reaction, Qt.Key.Key_Return)
    chemist.wait()
    assert chemist.product == PRODUCT
    assert len(Log().recent(9)) == 1


def test_the_window_outlives_its_service(chemist, qtbot):
    chemist.inputs.fill(AMIDE, "")
    chemist.workspace.predict()
    chemist.window.client.process.kill()
    chemist.wait(chemist.inputs.error.isVisible)
    assert "stopped unexpectedly" in chemist.inputs.error.text()
    chemist.click(chemist.inputs.predict)
    assert chemist.product == PRODUCT
    assert not chemist.inputs.conditions_error.isVisible()


def test_theme_and_device_are_shown_and_remembered(start):
    chemist = start()
    chemist.paste(AMIDE)
    chemist.choose("Dark")
    assert ON_DARK.ink in chemist.results.scheme.view.svg
    with chemist.qtbot.waitSignal(chemist.window.client.device_changed, timeout=60_000):
        chemist.choose("CPU")
    assert chemist.window.device.text() == "Running on: CPU"
    chemist.window.close()
    again = start()
    assert again.action("CPU").isChecked()
    assert QApplication.palette().window().color().lightness() < 50


def test_either_product_model_can_answer_alone(chemist):
    def models(choice):
        chemist.choose(choice)
        chemist.paste("")
        chemist.paste(AMIDE)
        assert chemist.product == PRODUCT
        return [name for name in ENGINES if f"{name}@" in chemist.window.provenance.text()]

    assert models("Transformer alone") == ["transformer"]
    assert models("Edit model alone") == ["edits"]
    assert models("Both models") == ["edits", "transformer"]


def test_the_log_loads_more_as_it_is_scrolled(start, predictor):
    Log().add([predictor.predict(AMIDE)] * 45)
    chemist = start()
    entries = chemist.window.log.entries
    chemist.wait(lambda: entries.count() == 30)
    entries.scrollToBottom()
    chemist.wait(lambda: entries.count() > 30)
    assert [row.listed.id for row in entries.things] == list(range(45, 0, -1))
