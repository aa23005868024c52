"""Tables, choices and dialogs that show users' text as it is."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QComboBox,
    QFileDialog,
    QMessageBox,
    QPlainTextEdit,
    QTableWidget,
    QTableWidgetItem,
    QWidget,
)

from rxndesk.ui.parts import tooltip

TABLE_FILES = "Tables (*.csv *.tsv *.txt *.xlsx *.xlsm *.xls *.ods *.rdf);;All files (*)"

_WIDEST_COLUMN = 300


class Grid(QTableWidget):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setAccessibleName(name)
        self.setEditTriggers(self.EditTrigger.NoEditTriggers)
        self.setSelectionBehavior(self.SelectionBehavior.SelectRows)
        self.setSelectionMode(self.SelectionMode.SingleSelection)
        self.setHorizontalScrollMode(self.ScrollMode.ScrollPerPixel)
        self.verticalHeader().hide()
        header = self.horizontalHeader()
        header.setStretchLastSection(True)
        header.setHighlightSections(False)
        header.setResizeContentsPrecision(30)
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)

    def fill(self, header: Sequence[str], rows: Sequence[Sequence[str]], row: int = 0) -> None:
        """`row` is then selected. Filling sends no signals."""
        self.blockSignals(True)
        self.setColumnCount(len(header))
        self.setHorizontalHeaderLabels(header)
        self.setRowCount(len(rows))
        for number, cells in enumerate(rows):
            for place, text in enumerate(cells):
                item = QTableWidgetItem(text)
                item.setToolTip(tooltip(text) if len(text) > 20 else "")
                self.setItem(number, place, item)
        for place in range(len(header) - 1):
            wanted = max(
                self.sizeHintForColumn(place), self.horizontalHeader().sectionSizeHint(place)
            )
            self.setColumnWidth(place, min(wanted + 16, _WIDEST_COLUMN))
        self.setCurrentCell(min(row, len(rows) - 1), 0)
        self.blockSignals(False)


class Choice(QComboBox):
    """Keeps its values in Python, since Qt would turn a StrEnum into a plain string."""

    def __init__(self, name: str, texts: Mapping[Any, str] | None = None) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setSizeAdjustPolicy(self.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(18)
        self.offer(texts or {})

    @property
    def value(self) -> Any:
        return self._values[self.currentIndex()] if self._values else None

    def offer(self, texts: Mapping[Any, str], value: Any = None) -> None:
        self._values = list(texts)
        self.clear()
        self.addItems(list(texts.values()))
        self.choose(value)

    def choose(self, value: Any) -> None:
        self.setCurrentIndex(self._values.index(value) if value in self._values else 0)


class Notes(QPlainTextEdit):
    def __init__(self) -> None:
        super().__init__(readOnly=True, tabChangesFocus=True)
        self.setAccessibleName("Notes")

    def say(self, notes: Iterable[str]) -> None:
        self.setPlainText("\n".join(f"•  {note}" for note in notes))


def choose_file(
    parent: QWidget, title: str, kinds: str, on_path: Callable[[str], object], save_as: str = ""
) -> None:
    """To open or, given a name to suggest, to save."""
    dialog = QFileDialog(parent, title, "", kinds)
    dialog.setFileMode(
        QFileDialog.FileMode.AnyFile if save_as else QFileDialog.FileMode.ExistingFile
    )
    if save_as:
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix(save_as.rpartition(".")[2])
        dialog.selectFile(save_as)
    dialog.fileSelected.connect(on_path)
    dialog.finished.connect(dialog.deleteLater)
    dialog.open()


def confirm(parent: QWidget, text: str, verb: str, on_yes: Callable[[], object]) -> None:
    box = QMessageBox(
        QMessageBox.Icon.NoIcon, verb, text, QMessageBox.StandardButton.Cancel, parent
    )
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.addButton(verb, QMessageBox.ButtonRole.AcceptRole).clicked.connect(lambda: on_yes())
    box.finished.connect(box.deleteLater)
    box.open()
