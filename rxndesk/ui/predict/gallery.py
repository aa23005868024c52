"""A strip of lost or gained shingles. Pointing at one lights it in the scheme."""

from collections.abc import Sequence
from typing import Literal

from PySide6.QtCore import QEvent, QRectF, QSize, Signal
from PySide6.QtGui import QFocusEvent, QPainter
from PySide6.QtWidgets import QListWidget

from rxndesk.chem.difference import Change
from rxndesk.chem.pictures.depiction import Depiction
from rxndesk.chem.pictures.scheme import shingle_svg
from rxndesk.chem.pictures.svg import blend
from rxndesk.ui import theme
from rxndesk.ui.tiles import TileList, paint_svg, paint_text

_TILE = QSize(80, 72)


class Gallery(TileList[Change]):
    pointed = Signal(object)
    """The Change under the mouse or the keyboard's cursor, or None."""

    def __init__(self, side: Literal["lost", "gained"]) -> None:
        super().__init__(f"Shingles {side}", horizontal=True)
        self._side = side
        self._molecules: Sequence[Depiction] = ()
        self.setSelectionMode(QListWidget.SelectionMode.NoSelection)
        self.setFixedHeight(_TILE.height() + 10)
        self.entered.connect(lambda index: self._point_at(index.row()))
        self.viewportEntered.connect(lambda: self._point_at(-1))
        self.currentRowChanged.connect(self._point_at)

    def show_changes(self, changes: Sequence[Change], molecules: Sequence[Depiction]) -> None:
        self._molecules = molecules
        self.show_things(changes)

    def tile_size(self, thing: Change) -> QSize:
        return _TILE

    def describe(self, thing: Change) -> str:
        size = f"radius {thing.radius}" if thing.radius else "ring"
        return f"{thing.smiles}\n{size}, {len(thing.occurrences)} {self._side}"

    def ground(self, thing: Change) -> str:
        palette = theme.current().pictures
        return blend(getattr(palette, self._side), palette.paper, 0.16)

    def paint_tile(self, painter: QPainter, area: QRectF, thing: Change) -> None:
        place, atoms = thing.occurrences[0]
        svg = shingle_svg(self._molecules[place], atoms, theme.current().pictures)
        paint_svg(painter, area.adjusted(2, 2, -2, -2), svg, 0.75)
        if len(thing.occurrences) > 1:
            paint_text(painter, area.adjusted(5, 3, 0, 0), f"×{len(thing.occurrences)}", pixels=11)

    def leaveEvent(self, event: QEvent) -> None:
        super().leaveEvent(event)
        self._point_at(-1)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self._point_at(-1)

    def _point_at(self, row: int) -> None:
        self.pointed.emit(self.things[row] if row >= 0 else None)
