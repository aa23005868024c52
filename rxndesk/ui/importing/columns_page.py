"""What each column means, beside a preview."""

from dataclasses import replace

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from rxndesk.service.importing import Preview
from rxndesk.tables.mapping import Column, Mapping
from rxndesk.ui.forms import Choice, Grid
from rxndesk.ui.importing.column_form import ColumnForm, meaning_of
from rxndesk.ui.importing.samples import Samples
from rxndesk.ui.parts import Card, Message, across, down


class ColumnsPage(QWidget):
    changed = Signal()
    sheet_chosen = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.mapping = Mapping(())
        self.about, self.sheet, self.grid = Message("heading"), Choice("Sheet"), Grid("Columns")
        self.form, self.samples, self.note = ColumnForm(), Samples(), Message("good")
        self.save_as = QLineEdit(placeholderText="To remember this mapping, give it a name")
        self.save_as.setAccessibleName("The mapping's name")
        columns = Card()
        head = across((self.about, 1), self.sheet)
        columns.setLayout(down(head, self.note, (self.grid, 1), self.form, self.save_as, margin=14))
        self.setLayout(across((columns, 1), (self.samples, 1), gap=12))
        self.grid.currentCellChanged.connect(self._show_column)
        self.form.edited.connect(self._take)
        self.sheet.activated.connect(lambda: self.sheet_chosen.emit(self.sheet.value))

    def show_preview(self, name: str, preview: Preview) -> None:
        self.mapping = preview.mapping
        self.about.say(f"{name}: {preview.rows:,} rows")
        self.note.say(" ".join(preview.notes))
        self.sheet.offer({sheet: sheet for sheet in preview.sheets}, preview.sheet)
        self.sheet.setVisible(len(preview.sheets) > 1)
        pairs = zip(preview.settled.columns, preview.examples, strict=True)
        rows = [(column.name, meaning_of(column), example) for column, example in pairs]
        self.grid.fill(("Column", "Read as", "Example"), rows, max(self.grid.currentRow(), 0))
        self.samples.show_samples(preview.samples, preview.problem)
        self._show_column()

    def _show_column(self) -> None:
        self.form.show_column(self.mapping.columns[self.grid.currentRow()])

    def _take(self, column: Column) -> None:
        columns = list(self.mapping.columns)
        columns[self.grid.currentRow()] = column
        self.mapping = replace(self.mapping, columns=tuple(columns))
        self._show_column()
        self.changed.emit()
