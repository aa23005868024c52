"""The line of conditions, which completes reagents' names as they are typed."""

import re
from contextlib import suppress

from PySide6.QtCore import QStringListModel, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QAbstractItemView, QCompleter, QLineEdit

from rxndesk.chem.reagents import ReagentBook
from rxndesk.errors import RxnDeskError

_FEWEST_LETTERS = 2
_LONGEST_NAME = 60
_WORD_START = re.compile(r"(?:^|(?<=[\s,;/]))\S")


class ConditionsEdit(QLineEdit):
    submitted = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Conditions")
        self.setPlaceholderText(
            "Reagents by name, such as Pd(dppf)Cl2, K2CO3 2 eq, dioxane, 90 C, 16 h"
        )
        self._names = QStringListModel(self)
        self._word_start = 0
        self.names = QCompleter(self._names, self)
        self.names.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
        self.names.setWidget(self)
        self.names.activated.connect(self._complete)
        self.textEdited.connect(self._offer_names)

    def replace_text(self, text: str) -> None:
        """Unlike setText, this can be undone."""
        if text != self.text():
            self.selectAll()
            self.insert(text)
            self._popup().hide()

    def forget_names(self) -> None:
        self._names.setStringList([])

    def keyPressEvent(self, event: QKeyEvent) -> None:
        popup = self._popup()
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            super().keyPressEvent(event)
        elif popup.isVisible() and popup.currentIndex().isValid():
            event.ignore()  # The completer takes it.
        else:
            popup.hide()
            self.submitted.emit()

    def _popup(self) -> QAbstractItemView:
        popup = self.names.popup()
        assert popup is not None
        return popup

    def _offer_names(self) -> None:
        if not self._names.rowCount():
            # A damaged file of the user's own reagents is reported beside the chips.
            with suppress(RxnDeskError):
                self._names.setStringList(sorted(ReagentBook.load().names(), key=str.casefold))
        typed = self.text()[: self.cursorPosition()]
        # Names hold commas and spaces too, so the longest ending that starts a name is taken.
        for word in _WORD_START.finditer(typed, max(0, len(typed) - _LONGEST_NAME)):
            self.names.setCompletionPrefix(typed[word.start() :])
            if len(typed) - word.start() >= _FEWEST_LETTERS and self.names.completionCount():
                self._word_start = word.start()
                area = self.cursorRect()
                area.setWidth(300)
                self.names.complete(area)
                return
        self._popup().hide()

    def _complete(self, name: str) -> None:
        self.setSelection(self._word_start, self.cursorPosition() - self._word_start)
        self.insert(name)
        self._popup().hide()
