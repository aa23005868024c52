"""One factor: its role, how it lies, its amount, and its levels."""

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QFocusEvent
from PySide6.QtWidgets import QCompleter, QLineEdit, QPlainTextEdit, QWidget

from rxndesk.chem.reagents import ReagentBook
from rxndesk.plates.design import Along, Factor, Role
from rxndesk.plates.pasting import read_levels, write_levels
from rxndesk.ui.forms import Choice, titled
from rxndesk.ui.parts import across, down
from rxndesk.ui.plates.numbers import NumberEdit

_ALONG = {Along.COLUMNS: "Columns", Along.ROWS: "Rows", Along.BLOCKS: "Blocks"}
_PAUSE_MS = 600


class LevelsEdit(QPlainTextEdit):
    finished = Signal()
    """After a pause in typing, and on leaving."""

    def __init__(self, name: str, hint: str) -> None:
        super().__init__(placeholderText=hint, tabChangesFocus=True)
        self.setAccessibleName(name)
        self.setLineWrapMode(self.LineWrapMode.NoWrap)
        self.setMinimumHeight(60)
        self.setTabStopDistance(20)
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self.finished)
        self.textChanged.connect(self._pause.start)

    def show_text(self, text: str) -> None:
        self.setPlainText(text)
        self._pause.stop()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if self._pause.isActive():
            self._pause.stop()
            self.finished.emit()


class FactorForm(QWidget):
    edited = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.note = ""
        self.name = QLineEdit(maxLength=40)
        self.name.setAccessibleName("Name")
        self.role = Choice("Role", {role: role.capitalize() for role in Role})
        self.along = Choice("Laid along", _ALONG)
        self.amount, self.stock = NumberEdit("Equivalents"), NumberEdit("Stock (M)", "neat")
        self.levels = LevelsEdit("On the plate", "One name or SMILES a line, or paste from Excel")
        self.spare = LevelsEdit("Spare, for later rounds", "Others on your shelf")
        self.pick = QLineEdit(placeholderText="Add a level from the dictionary")
        self.pick.setAccessibleName(self.pick.placeholderText())
        names = QCompleter(list(ReagentBook.load().names()), self.pick)
        names.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
        names.setFilterMode(Qt.MatchFlag.MatchContains)
        self.pick.setCompleter(names)
        # Queued, since the completer writes its choice into the field after it has told of it.
        names.activated.connect(self._take_pick, Qt.ConnectionType.QueuedConnection)
        self.pick.returnPressed.connect(self._take_pick, Qt.ConnectionType.QueuedConnection)
        for choice in (self.role, self.along):
            choice.setMinimumContentsLength(6)
            choice.activated.connect(self.edited)
        for field in (self.name, self.amount, self.stock):
            field.editingFinished.connect(self.edited)
        for area in (self.levels, self.spare):
            area.finished.connect(self.edited)
        fields = zip(
            (self.name, self.role, self.along, self.amount, self.stock),
            (3, 3, 3, 2, 2),
            strict=True,
        )
        lists = across(titled(self.levels), titled(self.spare))
        self.setLayout(
            down(across(*((titled(f), n) for f, n in fields), gap=6), (lists, 1), self.pick)
        )

    def factor(self) -> Factor:
        """Raises InputError if a field cannot be read."""
        levels, spare = (read_levels(area.toPlainText()) for area in (self.levels, self.spare))
        self.note = levels.note or spare.note
        return Factor(
            self.name.text().strip(),
            self.role.value,
            levels.levels,
            self.along.value,
            self.amount.number(),
            self.stock.optional(),
            spare.levels,
            spare.structures | levels.structures,
        )

    def show_factor(self, factor: Factor) -> None:
        self.name.setText(factor.name)
        self.role.choose(factor.role)
        self.along.choose(factor.along)
        self.amount.show_number(factor.amount)
        self.stock.show_number(factor.stock_molar)
        self.levels.show_text(write_levels(factor.levels, factor.structures))
        self.spare.show_text(write_levels(factor.spare, factor.structures))

    def _take_pick(self) -> None:
        if name := self.pick.text().strip():
            self.levels.show_text(f"{self.levels.toPlainText().strip()}\n{name}".strip())
            self.pick.clear()
            self.edited.emit()
