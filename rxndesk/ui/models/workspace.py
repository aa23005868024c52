"""The library of models, with the fine-tune wizard in front of it when that is open."""

from PySide6.QtWidgets import QStackedWidget

from rxndesk.service.tuning import Manage
from rxndesk.ui.client import Client
from rxndesk.ui.models.library_page import LibraryPage
from rxndesk.ui.models.wizard import FinetuneWizard


class ModelsWorkspace(QStackedWidget):
    def __init__(self, client: Client) -> None:
        super().__init__()
        self.library, self.wizard = LibraryPage(), FinetuneWizard()
        self.addWidget(self.library)
        self.addWidget(self.wizard)
        self.library.finetune_asked.connect(self.open_wizard)
        self.library.activated.connect(client.reload_models)
        self.wizard.ended.connect(self._close_wizard)
        self.library.manage(Manage())

    def open_wizard(self, import_id: int | None = None) -> None:
        self.setCurrentWidget(self.wizard)
        self.wizard.start(import_id)

    def _close_wizard(self, name: str, activate: bool) -> None:
        self.setCurrentWidget(self.library)
        self.library.manage(Manage("activate" if activate else "list", name))
