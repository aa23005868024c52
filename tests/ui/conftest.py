import pytest
from PySide6.QtCore import QEvent, QMimeData, QProcess, Qt
from PySide6.QtWidgets import QApplication, QMenu

from rxndesk.ui.app import open_window
from rxndesk.ui.sketcher import prepare_application

PATIENCE_MS = 60_000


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
        self.qtbot.waitUntil(
            lambda: self.window.client.is_idle and bool(condition()), timeout=PATIENCE_MS
        )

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
        windows[-1].resize(1366, 700)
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
