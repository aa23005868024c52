"""Lists of painted tiles. Only those in view are drawn, and always as vectors."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Generic, TypeVar

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPen
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import (
    QListWidget,
    QListWidgetItem,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
)

from rxndesk.chem.pictures.depiction import Depiction
from rxndesk.chem.pictures.scheme import molecule_svg
from rxndesk.ui import theme
from rxndesk.ui.parts import tooltip

Thing = TypeVar("Thing")

_GAP = 3


class TileList(QListWidget, Generic[Thing]):
    """A subclass says how large a thing's tile is, how to paint it and how to read it aloud."""

    def __init__(self, name: str, *, horizontal: bool = False) -> None:
        super().__init__()
        self.things: list[Thing] = []
        self.setObjectName("tiles")
        self.setAccessibleName(name)
        self.setItemDelegate(_Delegate(self))
        self.setMouseTracking(True)
        self.setHorizontalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        if horizontal:
            self.setFlow(QListWidget.Flow.LeftToRight)
            self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        else:
            self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    def show_things(self, things: Sequence[Thing]) -> None:
        self.setCurrentRow(-1)
        self.clear()
        self.things = []
        self.add_things(things)

    def add_things(self, things: Sequence[Thing]) -> None:
        self.things += things
        for thing in things:
            item = QListWidgetItem(self.describe(thing))
            item.setToolTip(tooltip(item.text()))
            item.setSizeHint(self.tile_size(thing))
            self.addItem(item)

    def tile_size(self, thing: Thing) -> QSize:
        raise NotImplementedError

    def describe(self, thing: Thing) -> str:
        raise NotImplementedError

    def paint_tile(self, painter: QPainter, area: QRectF, thing: Thing) -> None:
        raise NotImplementedError

    def ground(self, thing: Thing) -> str:
        return theme.current().card


class _Delegate(QStyledItemDelegate):
    def __init__(self, tiles: TileList[Thing]) -> None:
        super().__init__(tiles)

    def paint(
        self,
        painter: QPainter,
        option: QStyleOptionViewItem,
        index: QModelIndex | QPersistentModelIndex,
    ) -> None:
        tiles, colours = self.parent(), theme.current()
        assert isinstance(tiles, TileList)
        thing = tiles.things[index.row()]
        selected = bool(option.state & QStyle.StateFlag.State_Selected)
        marked = option.state & (QStyle.StateFlag.State_MouseOver | QStyle.StateFlag.State_HasFocus)
        area = QRectF(option.rect).adjusted(1, 1, -1, -1)
        across = tiles.flow() == QListWidget.Flow.LeftToRight
        area.adjust(0, 0, -_GAP if across else 0, 0 if across else -_GAP)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(
            QPen(QColor(colours.accent if selected or marked else colours.border), 1 + selected / 2)
        )
        painter.setBrush(QColor(colours.selected if selected else tiles.ground(thing)))
        painter.drawRoundedRect(area, 8, 8)
        tiles.paint_tile(painter, area, thing)
        painter.restore()


def paint_svg(painter: QPainter, area: QRectF, svg: str, largest_scale: float = 1.0) -> None:
    """Centred in the area, and shrunk to fit it."""
    renderer = _renderer(svg)
    natural = QSizeF(renderer.defaultSize())
    scale = min(area.width() / natural.width(), area.height() / natural.height(), largest_scale)
    target = QRectF(area.topLeft(), natural * scale)
    target.moveCenter(area.center())
    renderer.render(painter, target)


def paint_molecule(
    painter: QPainter, area: QRectF, depiction: Depiction, scale: float = 0.8
) -> None:
    paint_svg(painter, area, molecule_svg(depiction, theme.current().pictures), scale)


def paint_text(
    painter: QPainter,
    area: QRectF,
    text: str,
    *,
    colour: str = "",
    pixels: int = 12,
    bold: bool = False,
) -> None:
    """One line at the top left of the area, cut short with an ellipsis if need be."""
    font = painter.font()
    font.setPixelSize(pixels)
    font.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    painter.setFont(font)
    painter.setPen(QColor(colour or theme.current().text))
    fitted = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, int(area.width()))
    painter.drawText(area, Qt.TextFlag.TextSingleLine, fitted)


def subscripted(formula: str) -> str:
    """C10H8ClN3 as chemists write it. Charges and isotopes stay on the line."""
    return _COUNT.sub(lambda count: count[0].translate(_SUBSCRIPTS), formula)


_COUNT = re.compile(r"(?<=[A-Za-z\]])\d+")
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


@lru_cache(maxsize=256)
def _renderer(svg: str) -> QSvgRenderer:
    return QSvgRenderer(svg.encode())
