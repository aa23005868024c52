"""The box that a reaction is typed or pasted into."""

from PySide6.QtCore import QMimeData, Qt, Signal
from PySide6.QtGui import QKeyEvent, QTextCursor, QTextOption
from PySide6.QtWidgets import QPlainTextEdit

from rxndesk.ui.predict.transfer import foreign_content

_MOST_LINES = 3


class ReactionEdit(QPlainTextEdit):
    submitted = Signal()
    pasted_whole = Signal()
    """Pasted SMILES is now all that the box holds."""
    content_offered = Signal(object)
    """A `Read` for something pasted or dropped that is not SMILES."""

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Reaction")
        self.setPlaceholderText("Paste SMILES or a ChemDraw selection, such as CC(=O)Cl.NCc1ccccc1")
        self.setTabChangesFocus(True)
        self.setWordWrapMode(QTextOption.WrapMode.WrapAnywhere)
        self.document().documentLayout().documentSizeChanged.connect(self._fit_height)
        self._fit_height()

    def replace_text(self, text: str) -> None:
        """Unlike setPlainText, this can be undone."""
        cursor = self.textCursor()
        cursor.select(QTextCursor.SelectionType.Document)
        cursor.insertText(text)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.submitted.emit()
        else:
            super().keyPressEvent(event)

    def canInsertFromMimeData(self, source: QMimeData) -> bool:
        return source.hasText() or foreign_content(source) is not None

    def insertFromMimeData(self, source: QMimeData) -> None:
        if content := foreign_content(source):
            self.content_offered.emit(content)
        elif pasted := source.text().strip():
            self.insertPlainText(pasted)
            if self.document().characterCount() - 1 == len(pasted):
                self.pasted_whole.emit()

    def _fit_height(self) -> None:
        lines = min(max(int(self.document().size().height()), 1), _MOST_LINES)
        self.setFixedHeight(lines * self.fontMetrics().lineSpacing() + 17)
