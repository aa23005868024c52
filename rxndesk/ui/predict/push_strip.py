"""The shingles that push the yield up or down."""

from PySide6.QtCore import QRectF, QSize
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QListWidget

from rxndesk.chem.pictures.scheme import shingle_svg
from rxndesk.chem.pictures.svg import blend
from rxndesk.service.messages import ShownPush
from rxndesk.ui import theme
from rxndesk.ui.tiles import TileList, paint_svg, paint_text, subscripted

_TILE = QSize(112, 72)


class PushStrip(TileList[ShownPush]):
    def __init__(self) -> None:
        super().__init__("What moves the yield", horizontal=True)
        self.setSelectionMode(QListWidget.SelectionMode.NoSelection)
        self.setFixedHeight(_TILE.height() + 10)

    def tile_size(self, thing: ShownPush) -> QSize:
        return _TILE

    def describe(self, thing: ShownPush) -> str:
        way = "up" if thing.push.points > 0 else "down"
        part = "This part of " if thing.push.atoms else ""
        return f"{part}{thing.name} moves the estimate {way} by {abs(thing.push.points):.1f} points"

    def ground(self, thing: ShownPush) -> str:
        palette = theme.current().pictures
        return blend(palette.gained if thing.push.points > 0 else palette.lost, palette.paper, 0.16)

    def paint_tile(self, painter: QPainter, area: QRectF, thing: ShownPush) -> None:
        svg = shingle_svg(thing.molecule, thing.push.atoms, theme.current().pictures)
        paint_svg(painter, area.adjusted(2, 14, -2, -2), svg, 0.7)
        points = f"{'▲' if thing.push.points > 0 else '▼'}{abs(thing.push.points):.1f}"
        paint_text(painter, area.adjusted(5, 2, 0, 0), points, pixels=11, bold=True)
        muted = theme.current().muted
        paint_text(
            painter, area.adjusted(42, 2, -3, 0), subscripted(thing.name), colour=muted, pixels=10
        )
