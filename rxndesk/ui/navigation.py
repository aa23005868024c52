"""The workspaces, and the buttons that switch between them."""

import pkgutil
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QButtonGroup, QStackedWidget, QWidget

from rxndesk.ui.client import Client
from rxndesk.ui.parts import button, down
from rxndesk.ui.worker import Worker

# Each is imported and built on first use, so that the window opens fast.
WORKSPACES = {
    "Predict": "rxndesk.ui.predict.workspace:PredictWorkspace",
    "Notebook": "rxndesk.ui.notebook.workspace:NotebookWorkspace",
    "Plates": "rxndesk.ui.plates.workspace:PlatesWorkspace",
    "Import": "rxndesk.ui.importing.workspace:ImportWorkspace",
    "Models": "rxndesk.ui.models.workspace:ModelsWorkspace",
}


class Navigation(QWidget):
    switched = Signal(str)
    built = Signal(str, QWidget)

    def __init__(self, client: Client) -> None:
        super().__init__()
        self._client = client
        self._built: dict[str, QWidget] = {}
        self.pages = QStackedWidget()
        self.buttons = {name: button(name, partial(self.open, name), "tab") for name in WORKSPACES}
        group = QButtonGroup(self)
        for one in self.buttons.values():
            one.setCheckable(True)
            group.addButton(one)
        self.setLayout(down(*self.buttons.values(), gap=2))

    def open(self, name: str) -> QWidget:
        if name not in self._built:
            self._built[name] = pkgutil.resolve_name(WORKSPACES[name])(self._client)
            self.pages.addWidget(self._built[name])
            self.built.emit(name, self._built[name])
        self.pages.setCurrentWidget(self._built[name])
        self.buttons[name].setChecked(True)
        self.switched.emit(name)
        return self._built[name]

    def forget_all_but(self, name: str) -> None:
        """The others are built anew when next opened. What they had not saved is dropped."""
        for other in set(self._built) - {name}:
            page = self._built.pop(other)
            for worker in page.findChildren(Worker):
                worker.close()
            page.setEnabled(False)
            self.pages.removeWidget(page)
            page.deleteLater()
        self.open(name)
