"""Tables, choices and dialogs that show users' text as it is."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QFileDialog,
    QLineEdit,
    QMenu,
    QMessageBox,
    QPlainTextEdit,
    QTableView,
    QTableWidget,
    QTableWidgetItem,
    QWidget,
)

from rxndesk.ui.parts import down, label, tooltip

TABLE_FILES = "Tables (*.csv *.tsv *.txt *.xlsx *.xlsm *.xls *.ods *.rdf);;All files (*)"

_WIDEST_COLUMN = 300


def style_table(table: QTableView, name: str) -> None:
    table.setShowGrid(False)
    table.setWordWrap(False)
    table.setTabKeyNavigation(False)
    table.setAccessibleName(name)
    table.setEditTriggers(table.EditTrigger.NoEditTriggers)
    table.setSelectionBehavior(table.SelectionBehavior.SelectRows)
    table.setSelectionMode(table.SelectionMode.SingleSelection)
    table.setHorizontalScrollMode(table.ScrollMode.ScrollPerPixel)
    table.verticalHeader().hide()
    table.verticalHeader().setDefaultSectionSize(26)
    header = table.horizontalHeader()
    header.setStretchLastSection(True)
    header.setHighlightSections(False)
    header.setResizeContentsPrecision(30)
    header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)


class Grid(QTableWidget):
    def __init__(self, name: str) -> None:
        super().__init__()
        style_table(self, name)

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
        self._values: list[Any] = []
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
        self.setObjectName("notes")
        self.setAccessibleName("Notes")

    def say(self, notes: Iterable[str]) -> None:
        self.setPlainText("\n".join(f"•  {note}" for note in notes))


def field(name: str, hint: str = "") -> QLineEdit:
    made = QLineEdit(placeholderText=hint)
    made.setAccessibleName(name)
    return made


def titled(field: QWidget) -> QBoxLayout:
    """A field under its own name."""
    return down(label(field.accessibleName(), "caption"), field, gap=2)


def add_action(
    menu: QMenu, text: str, run: Callable[[], object], key: QKeySequence.StandardKey | str = ""
) -> QAction:
    action = menu.addAction(text)
    action.setShortcut(QKeySequence(key))
    action.triggered.connect(lambda: run())
    return action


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


def tell(parent: QWidget, title: str, text: str) -> QMessageBox:
    box = QMessageBox(QMessageBox.Icon.NoIcon, title, text, QMessageBox.StandardButton.Ok, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.finished.connect(box.deleteLater)
    box.open()
    return box
