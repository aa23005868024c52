import os
from pathlib import Path

import pytest
from PySide6.QtCore import QEvent, QMimeData, QProcess, QSize, Qt
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit, QMenu, QMessageBox

from rxndesk.ui import theme
from rxndesk.ui.app import open_window
from rxndesk.ui.sketcher import prepare_application
from rxndesk.ui.worker import Worker

PATIENCE_MS = 120_000
SMALL_SCREEN = QSize(1366, 700)


@pytest.fixture(scope="session")
def qapp_args():
    prepare_application()
    return ["rxndesk"]


class Chemist:
    """Uses the real window, with its real service, log and weights."""

    def __init__(self, window, qtbot):
        self.window, self.qtbot = window, qtbot
        self.workspace = window.workspace
        self.inputs, self.results = window.workspace.inputs, window.workspace.results

    def wait(self, condition=lambda: True):
        def is_done():
            helpers = [self.window.client, *self.window.findChildren(Worker)]
            return all(one.is_idle for one in helpers) and bool(condition())

        self.qtbot.waitUntil(is_done, timeout=PATIENCE_MS)

    def open(self, name):
        self.click(self.window.navigation.buttons[name])
        return self.window.navigation.pages.currentWidget()

    def select(self, choice, text):
        assert choice.isVisible()
        choice.setCurrentIndex(choice.findText(text))
        assert choice.currentText() == text
        choice.activated.emit(choice.currentIndex())
        self.wait()

    def pick_file(self, path):
        dialog = self._dialog(QFileDialog)
        dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
        dialog.accept()
        self.wait()

    def confirm(self):
        box = self._dialog(QMessageBox)
        self.click(next(b for b in box.buttons() if box.buttonRole(b) == box.ButtonRole.AcceptRole))

    def look(self, name):
        """All must fit a small laptop. RXNDESK_SCREENSHOTS names a folder for pictures."""
        self.qtbot.wait(50)
        assert (
            self.window.minimumSizeHint().boundedTo(SMALL_SCREEN) == self.window.minimumSizeHint()
        )
        if folder := os.environ.get("RXNDESK_SCREENSHOTS"):
            for shade in ("dark", "light"):
                theme.apply(shade)
                self.qtbot.wait(50)
                self.window.grab().save(str(Path(folder, f"{name}-{shade}.png")))

    def _dialog(self, kind):
        return next(one for one in self.window.findChildren(kind) if one.isVisible())

    def paste(self, text="", kind=None, data=b""):
        content = QMimeData()
        content.setText(text)
        if kind:
            content.setData(kind, data)
        QApplication.clipboard().setMimeData(content)
        self.inputs.reaction.selectAll()
        self.qtbot.keyClick(self.inputs.reaction, Qt.Key.Key_V, Qt.KeyboardModifier.ControlModifier)
        self.wait()

    def type_conditions(self, text):
        self.qtbot.keyClicks(self.inputs.conditions, text)
        self.inputs.conditions.names.popup().hide()
        self.wait(lambda: self.inputs.chips.conditions.text == self.inputs.conditions.text())

    def click(self, widget):
        self.qtbot.mouseClick(widget, Qt.MouseButton.LeftButton)
        self.wait()

    def click_tile(self, tiles, row):
        tiles.scrollToItem(tiles.item(row))
        centre = tiles.visualItemRect(tiles.item(row)).center()
        self.qtbot.mouseClick(tiles.viewport(), Qt.MouseButton.LeftButton, pos=centre)
        self.wait()

    def action(self, text):
        actions = (a for menu in self.window.findChildren(QMenu) for a in menu.actions())
        return next(action for action in actions if action.text().replace("&", "") == text)

    def choose(self, text):
        self.action(text).trigger()
        self.wait()

    @property
    def text(self):
        return self.inputs.reaction.toPlainText()

    @property
    def product(self):
        return self.workspace.selection.option.candidate.smiles


@pytest.fixture
def start(qtbot):
    """Opens the app. Every window is closed afterwards, and must leave no process behind."""
    windows = []

    def start():
        windows.append(open_window())
        windows[-1].resize(SMALL_SCREEN)
        qtbot.waitExposed(windows[-1])
        return Chemist(windows[-1], qtbot)

    yield start
    QApplication.clipboard().clear()
    for window in windows:
        window.close()
        assert window.client.process.state() == QProcess.ProcessState.NotRunning
        window.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


@pytest.fixture
def chemist(start):
    return start()
