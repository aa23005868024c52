"""The ranked product cards."""

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter

from rxndesk.prediction.wording import confidence_text
from rxndesk.service.messages import Option
from rxndesk.ui import theme
from rxndesk.ui.tiles import TileList, paint_molecule, paint_text, subscripted

_TEXT_WIDTH = 118


class ProductList(TileList[Option]):
    def __init__(self) -> None:
        super().__init__("Predicted products")

    def tile_size(self, thing: Option) -> QSize:
        return QSize(0, 86)

    def describe(self, thing: Option) -> str:
        confidence = confidence_text(thing.candidate.confidence)
        return f"{thing.candidate.smiles}\n{confidence} confidence, {thing.formula}, {thing.ion}"

    def paint_tile(self, painter: QPainter, area: QRectF, thing: Option) -> None:
        colours, confidence = theme.current(), thing.candidate.confidence
        paint_molecule(painter, area.adjusted(6, 5, -_TEXT_WIDTH - 14, -5), thing.structure)
        text = QRectF(area.right() - _TEXT_WIDTH - 8, area.top() + 7, _TEXT_WIDTH, 24)
        paint_text(painter, text, confidence_text(confidence), pixels=17, bold=True)
        if thing.is_drawn:
            paint_text(painter, text.adjusted(64, 4, 0, 0), "as drawn", colour=colours.accent)
        paint_text(painter, text.translated(0, 33), subscripted(thing.formula), pixels=13)
        paint_text(painter, text.translated(0, 51), thing.ion, colour=colours.muted)
        painter.setPen(Qt.PenStyle.NoPen)
        for colour, share in ((colours.border, 1.0), (colours.accent, confidence)):
            painter.setBrush(QColor(colour))
            painter.drawRoundedRect(QRectF(text.x(), text.y() + 24, _TEXT_WIDTH * share, 4), 2, 2)
