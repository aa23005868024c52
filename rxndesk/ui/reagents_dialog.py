"""The user's own reagents: adding one, and removing one."""

from collections.abc import Callable

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QComboBox, QDialog, QFormLayout, QLineEdit, QListWidget, QWidget

from rxndesk.chem.reagents import Reagent, ReagentBook, Role
from rxndesk.errors import RxnDeskError
from rxndesk.ui.parts import STRETCH, Message, across, button, down, label


class ReagentsDialog(QDialog):
    changed = Signal()

    def __init__(self, name: str, parent: QWidget) -> None:
        """Given a name, the dialog closes once that is defined."""
        super().__init__(parent)
        self.setWindowTitle("My reagents")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setMinimumWidth(480)
        self._closes_when_added = bool(name)
        self._own: tuple[Reagent, ...] = ()
        self.name = QLineEdit(name)
        self.structure = QLineEdit(placeholderText="SMILES or InChI")
        self.role = QComboBox()
        self.role.addItems(list(Role))
        self.role.setCurrentText(Role.REAGENT)
        self.saved, self.problem = QListWidget(), Message("error")
        self.add = button("Add", self._add, "primary")
        self.add.setDefault(True)
        self.remove = button("Remove", self._remove)
        form = QFormLayout()
        form.addRow("&Name", self.name)
        form.addRow("&Structure", self.structure)
        form.addRow("&Role", self.role)
        footer = across(self.remove, STRETCH, button("Close", self.reject))
        new = down(form, self.problem, across(STRETCH, self.add))
        self.setLayout(down(new, label("Saved", "heading"), self.saved, footer, margin=16))
        (self.structure if name else self.name).setFocus()
        self._change(lambda book: None)

    def _add(self) -> None:
        role = Role(self.role.currentText())
        if self._change(lambda book: book.define(self.name.text(), self.structure.text(), role)):
            self.name.clear()
            self.structure.clear()
            if self._closes_when_added:
                self.accept()

    def _remove(self) -> None:
        for index in self.saved.selectedIndexes():
            name = self._own[index.row()].name
            self._change(lambda book: book.remove(name))  # noqa: B023 (it is called at once)

    def _change(self, action: Callable[[ReagentBook], object]) -> bool:
        try:
            book = ReagentBook.load()
            action(book)
        except RxnDeskError as error:
            self.problem.say(str(error))
            return False
        self._own = book.own
        self.problem.say("")
        self.saved.clear()
        self.saved.addItems([f"{one.name} ({one.role}): {one.smiles}" for one in self._own])
        self.changed.emit()
        return True
