"""The import wizard: a file, its columns, a check, and the import."""

from pathlib import Path

from msgspec.structs import replace
from PySide6.QtCore import QMimeData, Signal
from PySide6.QtGui import QDragEnterEvent, QDropEvent

from rxndesk.errors import RxnDeskError
from rxndesk.service.importing import (
    Checked,
    ExportHeld,
    Fix,
    History,
    Import,
    Look,
    Order,
    Preview,
)
from rxndesk.tables.mapping import remember
from rxndesk.ui.client import Client
from rxndesk.ui.forms import Notes, choose_file
from rxndesk.ui.importing.check_page import CheckPage
from rxndesk.ui.importing.columns_page import ColumnsPage
from rxndesk.ui.importing.file_page import FilePage
from rxndesk.ui.importing.tally import Tally
from rxndesk.ui.parts import STRETCH, Message, across, button, page
from rxndesk.ui.wizard import Wizard


class ImportWorkspace(Wizard):
    finetune_asked = Signal(int)

    def __init__(self, _client: Client) -> None:
        self._order, self._import_id = Order(""), 0
        self.files, self.columns, self.check = FilePage(), ColumnsPage(), CheckPage()
        self.outcome, self.tally, self.notes = Message("good"), Tally(), Notes()
        self.finetune = button("Fine-tune on this import…", self._ask_to_finetune)
        self.done = page(self.outcome, self.tally, (self.notes, 1), across(self.finetune, STRETCH))
        pages = {"File": self.files, "Columns": self.columns, "Check": self.check}
        super().__init__("Import", {**pages, "Done": self.done})
        self.setAcceptDrops(True)
        self.files.chosen.connect(self.open_file)
        self.files.undo_asked.connect(self._start)
        self.columns.sheet_chosen.connect(lambda name: self._look(Order(self._order.path, name)))
        self.columns.changed.connect(self._take_columns)
        self.check.changed.connect(self._take_answers)
        self.check.held.fixed.connect(self._take_fix)
        self.check.export_asked.connect(self._export_held)
        self.worker.busy_changed.connect(self.pages.setDisabled)
        self._start()

    def open_file(self, path: str) -> None:
        self.columns.save_as.clear()
        self.check.predict.setChecked(False)
        self._look(Order(path))

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(self.worker.is_idle and bool(_dropped_file(event.mimeData())))

    def dropEvent(self, event: QDropEvent) -> None:
        self.open_file(_dropped_file(event.mimeData()))

    def _start(self, undo: int | None = None) -> None:
        self.show_page(self.files, None)
        self.run(History(undo), self.files.show_imports)

    def _look(self, order: Order) -> None:
        def show(preview: Preview) -> None:
            self._order = replace(order, sheet=preview.sheet or None, mapping=preview.mapping)
            self.columns.show_preview(Path(order.path).name, preview)
            on_next = None if preview.problem else self._check
            self.show_page(self.columns, self._start, "Check the rows", on_next)

        self.run(Look(order), show)

    def _take_columns(self) -> None:
        self._look(replace(self._order, mapping=self.columns.mapping))

    def _take_answers(self) -> None:
        self._order = replace(self._order, mapping=self.check.answered(self.columns.mapping))
        self._check()

    def _take_fix(self, fix: Fix) -> None:
        self._order = replace(self._order, fixes=(*self._order.fixes, fix))
        self._check()

    def _check(self) -> None:
        def show(checked: Checked) -> None:
            is_arriving = self.pages.currentWidget() is not self.check
            self.check.show_checked(checked, self._order.mapping or self.columns.mapping)
            self.show_page(self.check, lambda: self._look(self._order), "Import", self._import)
            if is_arriving:
                self.check.open_first_tab()

        self.run(Import(self._order, dry_run=True), show)

    def _export_held(self) -> None:
        def write(path: str) -> None:
            said = self.check.hint.setText
            self.run(ExportHeld(self._order, path), lambda n: said(f"Wrote {n:,} rows to {path}."))

        name = f"{Path(self._order.path).stem} held.csv"
        choose_file(self, "Export the held rows", "CSV (*.csv)", write, save_as=name)

    def _import(self) -> None:
        try:
            if (name := self.columns.save_as.text().strip()) and self._order.mapping:
                remember(self._order.mapping, name)
        except RxnDeskError as error:
            self.error.say(f"{error} Go back to change it.")
            return
        predict = self.check.predict.isVisible() and self.check.predict.isChecked()
        self.run(Import(self._order, dry_run=False, predict_products=predict), self._show_done)

    def _show_done(self, checked: Checked) -> None:
        self._import_id = checked.import_id or 0
        written = "is in the log. You can undo this from the first step."
        self.outcome.say(
            f"{Path(self._order.path).name} {written if checked.import_id else 'had nothing new.'}"
        )
        self.tally.show_counts(checked.counts)
        self.notes.say(checked.notes)
        self.finetune.setVisible(bool(checked.import_id))
        self.show_page(self.done, self._check if checked.held else None, "Finish", self._start)

    def _ask_to_finetune(self) -> None:
        self.finetune_asked.emit(self._import_id)


def _dropped_file(content: QMimeData) -> str:
    return next((url.toLocalFile() for url in content.urls()), "")
