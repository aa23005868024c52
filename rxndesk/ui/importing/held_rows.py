"""Held rows with their reasons, to be mended in place."""

from collections.abc import Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QTableWidgetItem

from rxndesk.service.importing import Fix, Held
from rxndesk.tables.mapping import Field, Mapping
from rxndesk.ui import theme
from rxndesk.ui.forms import Grid

_OWN_COLUMNS = ("Line", "Reason")


class HeldRows(Grid):
    fixed = Signal(object)

    def __init__(self) -> None:
        super().__init__("Held rows")
        self._lines: list[int] = []
        self._places: list[int] = []
        self.setSelectionBehavior(self.SelectionBehavior.SelectItems)
        triggers = self.EditTrigger
        self.setEditTriggers(
            triggers.DoubleClicked | triggers.EditKeyPressed | triggers.AnyKeyPressed
        )
        self.itemChanged.connect(self._take)

    def show_held(self, held: Sequence[Held], mapping: Mapping) -> None:
        """The columns that hold rows come first."""
        blamed = {one.problem.column for one in held}
        names = [column.name for column in mapping.columns]
        used = mapping.places(*set(Field) - {Field.IGNORED})
        self._lines = [one.problem.line for one in held]
        self._places = sorted(used, key=lambda place: names[place] not in blamed)
        header = [*_OWN_COLUMNS, *(names[place] for place in self._places)]
        rows = [
            (str(one.problem.line), one.problem.reason, *(one.cells[p] for p in self._places))
            for one in held
        ]
        self.fill(header, rows, self.currentRow())
        self.setColumnWidth(1, min(self.sizeHintForColumn(1) + 16, 480))
        self.blockSignals(True)
        for row, one in enumerate(held):
            for column, name in enumerate(header):
                if (item := self.item(row, column)) and column < len(_OWN_COLUMNS):
                    item.setFlags(item.flags() & ~Qt.ItemFlag.ItemIsEditable)
                elif item and name == one.problem.column:
                    item.setBackground(theme.MARK)
        self.blockSignals(False)

    def _take(self, item: QTableWidgetItem) -> None:
        place = self._places[item.column() - len(_OWN_COLUMNS)]
        self.fixed.emit(Fix(self._lines[item.row()], place, item.text()))
