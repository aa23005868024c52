"""The models on this machine: their cards, and what can be done with each."""

from collections.abc import Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from rxndesk.models import wording
from rxndesk.models.files import SUFFIX
from rxndesk.models.library import Entry
from rxndesk.service.tuning import Manage, Shelf
from rxndesk.ui.forms import Grid, Notes, choose_file, confirm
from rxndesk.ui.models.verdict_view import VerdictView
from rxndesk.ui.parts import STRETCH, Card, Message, across, button, down, label
from rxndesk.ui.worker import Worker

_MODEL_FILES = f"RxnDesk models (*{SUFFIX});;All files (*)"


class LibraryPage(QWidget):
    finetune_asked = Signal()
    activated = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._entries: Sequence[Entry] = ()
        self.worker, self.grid, self.error = Worker(self), Grid("Models"), Message("error")
        self.name, self.facts, self.verdict = Message("heading"), Notes(), VerdictView()
        self.finetune = button("Fine-tune…", self.finetune_asked.emit, "primary")
        self.add = button("Import a model…", self._import)
        self.activate = button(
            "Activate", lambda: self.manage(Manage("activate", self._entry.name))
        )
        self.roll_back = button(
            "Roll back", lambda: self.manage(Manage("roll back", self._entry.name))
        )
        self.export, self.remove = button("Export…", self._export), button("Delete…", self._remove)
        self.card = Card()
        actions = across(self.activate, self.roll_back, self.export, STRETCH, self.remove)
        self.card.setLayout(down(self.name, (self.facts, 1), (self.verdict, 4), actions, margin=14))
        head = across(label("Models", "title"), STRETCH, self.add, self.finetune)
        body = across((self.grid, 2), (self.card, 3), gap=12)
        self.setLayout(down(head, (body, 1), self.error, gap=12, margin=16))
        self.verdict.hide()
        self.card.setEnabled(False)
        self.grid.currentCellChanged.connect(self._show_entry)

    def manage(self, task: Manage) -> None:
        def show(shelf: Shelf) -> None:
            self._show_shelf(shelf)
            if task.action in ("activate", "roll back"):
                self.activated.emit()

        self.error.say("")
        self.worker.run(task, show, self.error.say)

    @property
    def _entry(self) -> Entry:
        return self._entries[self.grid.currentRow()]

    def _show_shelf(self, shelf: Shelf) -> None:
        self._entries = shelf.entries
        rows = [(one.name, one.target or "", one.state) for one in shelf.entries]
        chosen = next((row for row, one in enumerate(rows) if one[0] == shelf.chosen), 0)
        self.grid.fill(("Name", "Predicts", "State"), rows, chosen)
        self.card.setEnabled(True)
        self._show_entry()

    def _show_entry(self) -> None:
        entry = self._entry
        self.name.say(entry.version or entry.name)
        facts = wording.facts(entry.card) if entry.card else {"Problem": entry.problem}
        self.facts.say(f"{title}: {text}" for title, text in facts.items())
        tuning = entry.card.tuning if entry.card else None
        self.verdict.setVisible(tuning is not None)
        if tuning:
            self.verdict.show_tuning(tuning)
        self.activate.setEnabled(bool(entry.target) and not (entry.active or entry.is_no_better))
        self.roll_back.setEnabled(entry.can_roll_back)
        self.export.setEnabled(bool(entry.card))
        self.remove.setEnabled(not (entry.shipped or entry.active))

    def _import(self) -> None:
        choose_file(
            self,
            "Import a model",
            _MODEL_FILES,
            lambda path: self.manage(Manage("import", path=path)),
        )

    def _export(self) -> None:
        entry = self._entry

        def write(path: str) -> None:
            self.manage(Manage("export", entry.name, path))

        def choose() -> None:
            choose_file(self, "Export the model", _MODEL_FILES, write, f"{entry.name}{SUFFIX}")

        if entry.card:
            confirm(self, wording.what_it_reveals(entry.card), "Export", choose)

    def _remove(self) -> None:
        name = self._entry.name
        text = f"Delete “{name}” for good? Predictions that it made stay in the log."
        confirm(self, text, "Delete", lambda: self.manage(Manage("remove", name)))
