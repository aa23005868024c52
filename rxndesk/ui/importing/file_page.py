"""Choosing a file, and the imports made so far."""

from collections.abc import Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from rxndesk.store.listing import ListedImport
from rxndesk.ui.forms import TABLE_FILES, Grid, choose_file, confirm
from rxndesk.ui.parts import STRETCH, Card, across, button, down, label

_ABOUT = (
    "CSV, TSV, Excel, SURF or RDF, with a row for each reaction or for each component. Nothing is "
    "written until you have seen what will be imported. A later export of the same experiments "
    "updates them, and adds no duplicates."
)
_HEADER = ("When", "File", "Imported", "Updated", "Duplicate", "Held", "")


class FilePage(QWidget):
    chosen = Signal(str)
    undo_asked = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self._imports: Sequence[ListedImport] = ()
        self.history = Grid("Earlier imports")
        self.choose = button("Choose a file…", self._choose, "primary")
        self.undo = button("Undo this import…", self._undo, "small")
        start, earlier = Card(), Card()
        words = label("Bring in your ELN's export", "heading"), label(_ABOUT, "muted", wrap=True)
        offer = across(self.choose, label("or drop one here", "muted"), STRETCH)
        start.setLayout(down(*words, offer, gap=10, margin=18))
        head = across(label("Earlier imports", "heading"), STRETCH, self.undo)
        earlier.setLayout(down(head, self.history, margin=14))
        self.setLayout(down(start, (earlier, 1), gap=12))
        self.history.currentCellChanged.connect(self._enable)
        self.show_imports(())

    def show_imports(self, imports: Sequence[ListedImport]) -> None:
        self._imports = imports
        rows = [
            (
                f"{one.created.astimezone():%Y-%m-%d %H:%M}",
                one.file_name,
                *(f"{count:,}" for count in vars(one.counts).values()),
                "Undone" * one.undone,
            )
            for one in imports
        ]
        self.history.fill(_HEADER, rows)
        self._enable()

    def _enable(self) -> None:
        row = self.history.currentRow()
        self.undo.setEnabled(row >= 0 and not self._imports[row].undone)

    def _choose(self) -> None:
        choose_file(self, "Import a table", TABLE_FILES, self.chosen.emit)

    def _undo(self) -> None:
        one = self._imports[self.history.currentRow()]
        text = (
            f"Undo the import of {one.file_name}? The entries that it added leave the log, and "
            "those that it updated go back to what they were."
        )
        confirm(self, text, "Undo", lambda: self.undo_asked.emit(one.id))
