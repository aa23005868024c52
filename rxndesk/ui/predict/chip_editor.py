"""The pop-up in which one item of the conditions is seen whole, and changed."""

from PySide6.QtCore import QPoint, QSize, Qt, Signal
from PySide6.QtSvgWidgets import QSvgWidget
from PySide6.QtWidgets import QFrame, QLineEdit, QWidget

from rxndesk.chem.conditions import Item, Kind
from rxndesk.chem.pictures.depiction import Depiction
from rxndesk.chem.pictures.scheme import molecule_svg
from rxndesk.ui import theme
from rxndesk.ui.parts import STRETCH, Message, across, button, down, label
from rxndesk.ui.tiles import subscripted

_WIDTH = 360
_LARGEST_PICTURE = QSize(_WIDTH - 24, 200)


class ChipEditor(QFrame):
    changed = Signal(str)
    """The item's new words; none to remove it."""
    definition_wanted = Signal(str)

    def __init__(self, item: Item, line: str, picture: Depiction | None, parent: QWidget) -> None:
        super().__init__(parent, Qt.WindowType.Popup)
        self.setObjectName("popup")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setFixedWidth(_WIDTH)
        self.words = QLineEdit(line[slice(*item.span)])
        self.words.setAccessibleName("Name and amount")
        self.words.returnPressed.connect(lambda: self._change(self.words.text()))
        self.remove = button("Remove", lambda: self._change(""))
        self.define = button("Define…", lambda: self._define(item.name))
        apply = button("Apply", lambda: self._change(self.words.text()), "primary")
        warning = Message("warning")
        body = down(
            warning, self.words, across(self.remove, self.define, STRETCH, apply), margin=12
        )
        self.setLayout(body)
        warning.say(item.warning)
        self.define.setVisible(item.kind is Kind.UNKNOWN or bool(item.warning and item.smiles))
        if picture and (component := item.component):
            facts = f"{subscripted(component.formula)} · {component.weight_g_mol:.2f} g/mol"
            body.insertWidget(0, label(facts, "muted"))
            body.insertWidget(0, _structure(picture), alignment=Qt.AlignmentFlag.AlignCenter)

    def open_at(self, corner: QPoint) -> None:
        right_edge = self.screen().availableGeometry().right() - _WIDTH
        self.move(min(corner.x(), right_edge), corner.y())
        self.show()
        self.words.setFocus()

    def _change(self, words: str) -> None:
        self.close()
        self.changed.emit(words)

    def _define(self, name: str) -> None:
        self.close()
        self.definition_wanted.emit(name)


def _structure(picture: Depiction) -> QSvgWidget:
    view = QSvgWidget()
    view.load(molecule_svg(picture, theme.current().pictures).encode())
    natural = view.renderer().defaultSize()
    limit = _LARGEST_PICTURE.boundedTo(natural)
    view.setFixedSize(natural.scaled(limit, Qt.AspectRatioMode.KeepAspectRatio))
    return view
