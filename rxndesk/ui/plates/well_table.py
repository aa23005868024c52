"""Every well in a table that sorts."""

from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtWidgets import QTableView

from rxndesk.plates.wells import Well
from rxndesk.service.plates import WellView
from rxndesk.ui.forms import style_table
from rxndesk.ui.plates.state import PlateState

_Index = QModelIndex | QPersistentModelIndex
_Value = str | float | None
_TOP = QModelIndex()
_FORMATS = {"Confidence": "{:.0%}", "m/z": "{:.3f}"}


class WellTable(QTableView):
    selected = Signal(list)

    def __init__(self) -> None:
        super().__init__()
        self.rows = _Rows()
        self.setModel(self.rows)
        style_table(self, "Wells")
        self.sortByColumn(0, Qt.SortOrder.AscendingOrder)
        self.setSortingEnabled(True)
        self._is_following = False
        self.selectionModel().currentRowChanged.connect(self._tell)

    def show_state(self, state: PlateState) -> None:
        self.rows.show_state(state)
        header = self.horizontalHeader()
        self.rows.sort(header.sortIndicatorSection(), header.sortIndicatorOrder())
        self.resizeColumnsToContents()

    def select(self, well: Well | None) -> None:
        self._is_following = True
        row = next((row for row, (own, _) in enumerate(self.rows.rows) if own == well), -1)
        if row != self.currentIndex().row():
            self.setCurrentIndex(self.rows.index(row, 0))
        self._is_following = False

    def _tell(self, current: QModelIndex) -> None:
        if current.isValid() and not self._is_following:
            self.selected.emit([self.rows.rows[current.row()][0]])


class _Rows(QAbstractTableModel):
    def __init__(self) -> None:
        super().__init__()
        self.header: list[str] = []
        self.rows: list[tuple[Well, list[_Value]]] = []

    def show_state(self, state: PlateState) -> None:
        design, names = state.design, [factor.name for factor in state.design.varied]
        self.beginResetModel()
        self.header = ["Well", "Measured", "Predicted", "Low", "High", *names]
        self.header += ["Confidence", "m/z", "Product", "Note"]
        self.rows = []
        for key, filled in state.layout.items():
            well = state.wells.get(key) or WellView()
            one = well.estimate
            cells: list[_Value] = [design.well_name(filled.well), state.measured.get(key)]
            cells += (one.percent, one.low, one.high) if one else (None, None, None)
            cells += (filled.levels[name] for name in names)
            cells += well.confidence, well.mz, well.product, f"{filled.note} {well.remark}".strip()
            self.rows.append((filled.well, cells))
        used = [
            p for p in range(len(self.header)) if any(c[p] not in (None, "") for _, c in self.rows)
        ]
        self.header = [self.header[place] for place in used]
        self.rows = [(well, [cells[place] for place in used]) for well, cells in self.rows]
        self.endResetModel()

    def rowCount(self, parent: _Index = _TOP) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: _Index = _TOP) -> int:
        return 0 if parent.isValid() else len(self.header)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        is_title = role == Qt.ItemDataRole.DisplayRole and orientation == Qt.Orientation.Horizontal
        return self.header[section] if is_title and section < len(self.header) else None

    def data(self, index: _Index, role: int = 0) -> Any:
        if role != Qt.ItemDataRole.DisplayRole:
            return None
        value = self.rows[index.row()][1][index.column()]
        if value is None or isinstance(value, str):
            return value
        return _FORMATS.get(self.header[index.column()], "{:.0f}").format(value)

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        """Wells without a value come last, either way."""
        if not 0 <= column < len(self.header):
            return
        self.beginResetModel()
        given = sorted(row for row in self.rows if row[1][column] is not None)
        is_descending = order == Qt.SortOrder.DescendingOrder
        given.sort(key=lambda row: row[1][column] if column else row[0], reverse=is_descending)  # type: ignore[arg-type,return-value]
        self.rows = given + [row for row in self.rows if row[1][column] is None]
        self.endResetModel()
