from xml.etree import ElementTree

from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QImage
from PySide6.QtWidgets import QApplication, QFileDialog, QInputDialog, QLineEdit
from rdkit import Chem

from rxndesk import parse_reaction
from rxndesk.chem.formats import read_file, read_text, write_rxn

AMIDE = parse_reaction("CC(=O)Cl.NCc1ccccc1>>")
PRODUCT = "CC(=O)NCc1ccccc1"


def drop(chemist, *paths):
    content = QMimeData()
    content.setUrls([QUrl.fromLocalFile(path) for path in paths])
    how = Qt.DropAction.CopyAction, content, Qt.MouseButton.LeftButton, Qt.KeyboardModifier(0)
    for kind in (QDragEnterEvent, QDropEvent):
        QApplication.sendEvent(chemist.window, kind(QPointF(700, 400), *how))
    chemist.wait()


def test_pasting_formats_other_than_smiles(chemist):
    chemist.paste(write_rxn(AMIDE))
    assert (chemist.text, chemist.product) == (AMIDE.smiles, PRODUCT)
    chemist.paste("InChI=1S/C2H6O/c1-2-3/h3H,2H2,1H3")
    assert chemist.text == "CCO>>"
    phenol = Chem.MolFromSmiles("Oc1ccccc1")
    cdxml = Chem.MolToCDXMLBlock(phenol).encode()
    chemist.paste("a picture", "chemical/x-cdxml", cdxml)
    assert chemist.text == "Oc1ccccc1>>"


def test_dropping_files(chemist, tmp_path):
    (good := tmp_path / "amide.rxn").write_text(write_rxn(AMIDE))
    (damaged := tmp_path / "cut.rxn").write_text(write_rxn(AMIDE)[:200])
    (several := tmp_path / "two.smi").write_text("CCO>>CC=O\nCCBr.CN>>\n")
    drop(chemist, good)
    assert chemist.product == PRODUCT
    for paths, message in (([damaged], "cut.rxn"), ([good, damaged], "2 files")):
        drop(chemist, *paths)
        assert message in chemist.inputs.error.text()
        assert (chemist.text, chemist.product) == (AMIDE.smiles, PRODUCT)
    drop(chemist, several)
    question = chemist.workspace.findChild(QInputDialog)
    question.setTextValue(question.comboBoxItems()[1])
    question.accept()
    assert chemist.text == "CCBr.CN>>"


def test_a_real_chemdraw_file_with_text_at_its_arrow(chemist, data_dir):
    drop(chemist, path := data_dir / "wild" / "findmolecule_eln.cdxml")
    [scheme] = read_file(path)
    assert chemist.inputs.conditions.text() == scheme.conditions != ""
    assert chemist.workspace.selection.option.is_drawn


def test_copying_and_saving_the_scheme(chemist, tmp_path):
    chemist.paste(AMIDE.smiles)
    whole, clipboard = parse_reaction(AMIDE.smiles + PRODUCT), QApplication.clipboard()
    for name in ("SMILES", "RXN"):
        chemist.choose(f"Copy as {name}")
        assert read_text(clipboard.text())[0].reaction == whole
    chemist.choose("Copy as SVG")
    width = int(
        ElementTree.fromstring(clipboard.mimeData().data("image/svg+xml").data()).get("width")
    )
    chemist.choose("Copy as PNG")
    assert clipboard.image().width() == 3 * width

    for name in ("a.png", "a.svg", "a.rxn", "a.smi", "a.doc"):
        chemist.choose("Save scheme as…")
        dialog = next(one for one in chemist.window.findChildren(QFileDialog) if one.isVisible())
        dialog.setDirectory(str(tmp_path))
        dialog.findChild(QLineEdit).setText(name)
        dialog.accept()
    assert QImage(str(tmp_path / "a.png")).width() == 3 * width
    assert ElementTree.parse(tmp_path / "a.svg").getroot().get("width") == str(width)
    assert [read_file(tmp_path / name)[0].reaction for name in ("a.rxn", "a.smi")] == [whole] * 2
    assert "End the file's name with" in chemist.inputs.error.text()
