"""The main window."""

from PySide6.QtCore import QByteArray, QSize
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QIcon
from PySide6.QtWidgets import QFrame, QMainWindow, QPushButton, QWidget

from rxndesk.paths import resource
from rxndesk.service.messages import Shown
from rxndesk.ui import settings
from rxndesk.ui.client import Client
from rxndesk.ui.menus import Menus
from rxndesk.ui.parts import STRETCH, across, button, down, label
from rxndesk.ui.predict.log_panel import LogPanel
from rxndesk.ui.predict.workspace import PredictWorkspace


class MainWindow(QMainWindow):
    def __init__(self, client: Client) -> None:
        super().__init__()
        self.client = client
        self.setWindowTitle("RxnDesk")
        self.setWindowIcon(QIcon(str(resource("icons", "rxndesk.svg"))))
        self.setAcceptDrops(True)
        self.workspace, self.log = PredictWorkspace(client), LogPanel(client)
        self.menus = Menus(self, self.workspace, client)
        self.device = QPushButton("Loading the models…")
        self.device.setObjectName("link")
        self.device.setToolTip("Choose where the models run")
        self.device.setMenu(self.menus.devices)
        self.provenance = label(style="muted")
        self.statusBar().addWidget(self.provenance)
        self.statusBar().addPermanentWidget(self.device)
        self.statusBar().setSizeGripEnabled(False)
        body = QWidget()
        body.setLayout(across(self._sidebar(), (self.workspace, 1), gap=0))
        self.setCentralWidget(body)
        client.device_changed.connect(self._show_device)
        self.log.entry_chosen.connect(self.workspace.reopen)
        self.workspace.prediction_asked.connect(self.log.refresh)
        self.workspace.shown.connect(self._show_entry)
        self.resize(QSize(1360, 860).boundedTo(self.screen().availableSize() - QSize(16, 40)))
        if isinstance(geometry := settings.open_settings().value("geometry"), QByteArray):
            self.restoreGeometry(geometry)
        self.workspace.inputs.reaction.setFocus()
        self.log.refresh()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if self.workspace.inputs.reaction.canInsertFromMimeData(event.mimeData()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        self.workspace.paste(event.mimeData())
        event.acceptProposedAction()

    def closeEvent(self, event: QCloseEvent) -> None:
        settings.open_settings().setValue("geometry", self.saveGeometry())
        self.hide()
        self.client.close()
        super().closeEvent(event)

    def _sidebar(self) -> QFrame:
        logo = label()
        logo.setPixmap(self.windowIcon().pixmap(28))
        brand = across(logo, label("RxnDesk", "brand"), STRETCH)
        new = button("New reaction", self.workspace.start_new)
        sidebar = QFrame()
        sidebar.setObjectName("sidebar")
        sidebar.setFixedWidth(240)
        sidebar.setLayout(down(brand, new, (self.log, 1), gap=14, margin=14))
        return sidebar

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
