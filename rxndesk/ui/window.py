"""The main window."""

from typing import TYPE_CHECKING, cast

from PySide6.QtCore import QByteArray, QSize
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QIcon
from PySide6.QtWidgets import QFrame, QMainWindow, QPushButton, QWidget

from rxndesk.paths import resource
from rxndesk.service.messages import Shown
from rxndesk.ui import settings
from rxndesk.ui.client import Client
from rxndesk.ui.keeping import Keeping
from rxndesk.ui.menus import Menus
from rxndesk.ui.navigation import Navigation
from rxndesk.ui.parts import STRETCH, across, down, label
from rxndesk.ui.predict.log_panel import LogPanel
from rxndesk.ui.predict.workspace import PredictWorkspace
from rxndesk.ui.worker import Worker

if TYPE_CHECKING:
    from rxndesk.ui.importing.workspace import ImportWorkspace
    from rxndesk.ui.models.workspace import ModelsWorkspace
    from rxndesk.ui.notebook.workspace import NotebookWorkspace


class MainWindow(QMainWindow):
    def __init__(self, client: Client) -> None:
        super().__init__()
        self.client = client
        self.setWindowTitle("RxnDesk")
        self.setWindowIcon(QIcon(str(resource("icons", "rxndesk.svg"))))
        self.setAcceptDrops(True)
        self.navigation, self.log = Navigation(client), LogPanel(client)
        self.workspace = cast(PredictWorkspace, self.navigation.open("Predict"))
        self.keeping = Keeping(self)
        self.menus = Menus(self, self.navigation, self.workspace, client, self.keeping)
        self.device = QPushButton("Loading the models…")
        self.device.setObjectName("link")
        self.device.setToolTip("Choose where the models run")
        self.device.setMenu(self.menus.devices)
        self.provenance = label(style="muted")
        self.statusBar().addWidget(self.provenance)
        self.statusBar().addPermanentWidget(self.device)
        self.statusBar().setSizeGripEnabled(False)
        body = QWidget()
        body.setLayout(across(self._sidebar(), (self.navigation.pages, 1), gap=0))
        self.setCentralWidget(body)
        client.device_changed.connect(self._show_device)
        self.log.entry_chosen.connect(self._reopen)
        self.navigation.switched.connect(self._show_workspace)
        self.navigation.built.connect(self._link)
        self.workspace.prediction_asked.connect(self.log.refresh)
        self.workspace.shown.connect(self._show_entry)
        self.workspace.results.precedents.entry_wanted.connect(self._open_in_notebook)
        self.keeping.restored.connect(self._start_afresh)
        self.resize(QSize(1360, 860).boundedTo(self.screen().availableSize() - QSize(16, 40)))
        if isinstance(geometry := settings.open_settings().value("geometry"), QByteArray):
            self.restoreGeometry(geometry)
        self.workspace.inputs.reaction.setFocus()
        self.log.refresh()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        reaction = self.workspace.inputs.reaction
        if reaction.isVisible() and reaction.canInsertFromMimeData(event.mimeData()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        self.workspace.paste(event.mimeData())
        event.acceptProposedAction()

    def closeEvent(self, event: QCloseEvent) -> None:
        settings.open_settings().setValue("geometry", self.saveGeometry())
        self.hide()
        self.client.close()
        for worker in self.findChildren(Worker):
            worker.close()
        super().closeEvent(event)

    def _sidebar(self) -> QFrame:
        logo = label()
        logo.setPixmap(self.windowIcon().pixmap(28))
        brand = across(logo, label("RxnDesk", "brand"), STRETCH)
        sidebar = QFrame()
        sidebar.setObjectName("sidebar")
        sidebar.setFixedWidth(216)
        sidebar.setLayout(down(brand, self.navigation, (self.log, 1), gap=14, margin=14))
        return sidebar

    def _link(self, name: str, workspace: QWidget) -> None:
        if name == "Import":
            cast("ImportWorkspace", workspace).finetune_asked.connect(self._finetune)
        elif name == "Notebook":
            cast("NotebookWorkspace", workspace).prediction_wanted.connect(self._reopen)
            cast("NotebookWorkspace", workspace).log_changed.connect(self.log.refresh)

    def _open_in_notebook(self, entry_id: int) -> None:
        notebook = cast("NotebookWorkspace", self.navigation.open("Notebook"))
        notebook.open_entry(entry_id)
        notebook.card.result.setFocus()

    def _start_afresh(self) -> None:
        """After a restore, what the workspaces hold may no longer be in the log."""
        self.navigation.forget_all_but("Predict")
        self.workspace.start_new()
        self.client.reload_models()

    def _finetune(self, import_id: int) -> None:
        cast("ModelsWorkspace", self.navigation.open("Models")).open_wizard(import_id)

    def _reopen(self, entry_id: int) -> None:
        self.navigation.open("Predict")
        self.workspace.reopen(entry_id)

    def _show_workspace(self) -> None:
        self.provenance.setVisible(self.workspace.isVisible())
        self.log.refresh()

    def _show_entry(self, shown: Shown | None) -> None:
        self.log.mark(shown.entry_id if shown else None)
        self.provenance.clear()
        if shown:
            entry = f"Log entry {shown.entry_id}" if shown.entry_id else "Not logged"
            models = f"{shown.prediction.product_model} and {shown.prediction.yield_model}"
            self.provenance.setText(f"  {entry}, predicted by {models}")

    def _show_device(self, device: str, notice: str) -> None:
        self.device.setText(f"Running on: {device}" if device else "No models")
        self.statusBar().showMessage(notice)
