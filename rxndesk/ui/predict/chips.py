"""How the conditions were read: a chip for each item, which opens to be changed or removed."""

from dataclasses import dataclass

from PySide6.QtCore import QModelIndex, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QFontMetrics, QKeyEvent, QPainter
from PySide6.QtWidgets import QListWidget

from rxndesk.chem.conditions import Conditions, Item, Kind, remove_item, replace_item
from rxndesk.chem.pictures.depiction import Depiction
from rxndesk.chem.quantities import SHARE, Amount
from rxndesk.service.messages import Chips
from rxndesk.ui import theme
from rxndesk.ui.predict.chip_editor import ChipEditor
from rxndesk.ui.tiles import TileList, paint_molecule, paint_text

_HEIGHT = 42
_PICTURE_WIDTH = 46
_WIDEST_TEXT = 200


@dataclass(frozen=True)
class Chip:
    item: Item
    picture: Depiction | None

    @property
    def title(self) -> str:
        return self.item.name if self.item.kind is Kind.REAGENT else self.item.label

    @property
    def detail(self) -> str:
        if self.item.kind is Kind.UNKNOWN:
            return "unknown: click to define"
        words = (
            self.item.role or self.item.kind,
            *self.item.qualifiers,
            *map(_amount, self.item.amounts),
        )
        return " · ".join(map(str, words))


def _amount(amount: Amount) -> str:
    if amount.unit == SHARE:
        return f"{amount.value:g} part{'' if amount.value == 1 else 's'}"
    return str(amount)


class ChipRow(TileList[Chip]):
    rewritten = Signal(str)
    """The line of conditions, after a chip was changed or removed."""
    definition_wanted = Signal(str)

    def __init__(self) -> None:
        super().__init__("Conditions as they were read", horizontal=True)
        self.conditions = Conditions()
        self.is_stale = False
        self.setSelectionMode(QListWidget.SelectionMode.NoSelection)
        self.setFixedHeight(_HEIGHT + 8)
        self.clicked.connect(self._edit)
        self.hide()

    def show_chips(self, chips: Chips) -> None:
        self.conditions = chips.conditions
        self.show_things(list(map(Chip, chips.conditions.items, chips.pictures)))
        self.setVisible(bool(self.things))

    def tile_size(self, thing: Chip) -> QSize:
        metrics = QFontMetrics(self.font())
        text = max(
            metrics.horizontalAdvance(thing.title), metrics.horizontalAdvance(thing.detail) * 0.87
        )
        return QSize(
            int(min(text, _WIDEST_TEXT)) + 26 + _PICTURE_WIDTH * bool(thing.picture), _HEIGHT
        )

    def describe(self, thing: Chip) -> str:
        return "\n".join(
            filter(None, (thing.title, thing.detail, thing.item.smiles, thing.item.warning))
        )

    def ground(self, thing: Chip) -> str:
        return theme.current().warning_ground if thing.item.warning else theme.current().card

    def paint_tile(self, painter: QPainter, area: QRectF, thing: Chip) -> None:
        text = area.adjusted(10, area.height() / 2 - 16, -4, 0)
        if thing.picture:
            frame = QRectF(area.x() + 5, area.y() + 3, _PICTURE_WIDTH, area.height() - 6)
            paint_molecule(painter, frame, thing.picture, 0.6)
            text.adjust(_PICTURE_WIDTH, 0, 0, 0)
        paint_text(painter, text, thing.title, bold=True)
        paint_text(
            painter, text.translated(0, 17), thing.detail, colour=theme.current().muted, pixels=11
        )

    def keyPressEvent(self, event: QKeyEvent) -> None:
        row = -1 if self.is_stale else self.currentRow()
        if row >= 0 and event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            self.rewritten.emit(remove_item(self.conditions, row))
        elif row >= 0 and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space):
            self._edit(self.currentIndex())
        else:
            super().keyPressEvent(event)

    def _edit(self, index: QModelIndex) -> None:
        if self.is_stale:
            return
        row, conditions = index.row(), self.conditions
        chip = self.things[row]
        editor = ChipEditor(chip.item, conditions.text, chip.picture, self)
        editor.changed.connect(
            lambda words: self.rewritten.emit(replace_item(conditions, row, words))
        )
        editor.definition_wanted.connect(self.definition_wanted)
        editor.open_at(self.viewport().mapToGlobal(self.visualRect(index).bottomLeft()))
