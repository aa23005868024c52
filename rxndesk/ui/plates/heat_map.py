"""One plate as a heat map, in which wells are selected by mouse or by keyboard."""

from collections.abc import Set

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPolygonF
from PySide6.QtWidgets import QGridLayout, QWidget

from rxndesk.plates.design import Use
from rxndesk.plates.wells import ROW_NAMES, Well
from rxndesk.ui import theme
from rxndesk.ui.plates.colouring import Colouring
from rxndesk.ui.plates.state import PlateState

_SEQUENTIAL = pg.colormap.get("viridis")
_DIVERGING = pg.ColorMap([0, 0.5, 1], ["#B35806", "#F1F1F1", "#2166AC"])
_LEVELS = ["#77AADD", "#EE8866", "#EEDD88", "#FFAABB", "#99DDFF", "#44BB99", "#BBCC33", "#CCBBEE"]
_KEYS = {
    Qt.Key.Key_Up: (-1, 0),
    Qt.Key.Key_Down: (1, 0),
    Qt.Key.Key_Left: (0, -1),
    Qt.Key.Key_Right: (0, 1),
}
_ROOM_FOR_TEXT = 24
_TICKS = 24


class HeatMap(QWidget):
    """pyqtgraph draws the colours, the axes and the scale. Labels and marks are painted on top."""

    selected = Signal(list)

    def __init__(self) -> None:
        super().__init__()
        self.plot = pg.PlotWidget(background=None, enableMenu=False)
        self.plot.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.plot.hideButtons()
        self.plot.invertY()
        self.plot.plotItem.layout.setContentsMargins(0, 0, 0, 8)
        self.plot.showAxis("top")
        self.plot.hideAxis("bottom")
        self.image = pg.ImageItem(axisOrder="row-major")
        self.plot.addItem(self.image)
        self._scale = pg.ColorBarItem(width=10, interactive=False, colorMapMenu=False)
        self.plot.plotItem.layout.addItem(self._scale, 2, 5)
        self.marks = _Marks(self)
        layout = QGridLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        for layer in (self.plot, self.marks):
            layout.addWidget(layer, 0, 0)
        self.setMinimumHeight(200)
        self.state: PlateState | None = None
        self.colouring, self.plate = Colouring({}, None, {}), 1
        self.selection: list[Well] = []
        self.troubled: Set[str] = frozenset()
        self.colours = np.zeros((1, 1, 4), np.uint8)

    def show_plate(self, state: PlateState, plate: int, colouring: Colouring) -> None:
        self.state, self.plate, self.colouring = state, plate, colouring
        (rows, columns), colours = state.design.shape, theme.current()
        self.colours = np.full((rows, columns, 4), QColor(colours.window).getRgb(), np.uint8)
        wells = [one.well for one in state.layout.values() if one.well.plate == plate]
        if wells:
            _, down, across = zip(*wells, strict=True)
            self.colours[down, across] = self._colours_of([well.key for well in wells])
        self.image.setImage(self.colours, levels=(0, 255))
        self.plot.setRange(xRange=(0, columns), yRange=(0, rows), padding=0)
        for side, names in (("left", ROW_NAMES[:rows]), ("top", range(1, columns + 1))):
            axis, every = self.plot.getAxis(side), 1 + (columns > _TICKS)
            axis.setTicks([[(place + 0.5, str(name)) for place, name in enumerate(names)][::every]])
            axis.setPen(None)
            axis.setTextPen(colours.muted)
        self._scale.setVisible(colouring.span is not None)
        if colouring.span:
            self._scale.setColorMap(_DIVERGING if colouring.span[0] < 0 else _SEQUENTIAL)
            self._scale.setLevels(colouring.span)
            self._scale.axis.setTextPen(colours.muted)
            self._scale.axis.setWidth(32)
        self.marks.update()

    def select(self, wells: list[Well]) -> None:
        self.selection = wells
        self.marks.update()

    def area_of(self, well: Well) -> QRectF:
        corners = (QPointF(well.column + step, well.row + step) for step in (0, 1))
        first, last = map(self.plot.plotItem.vb.mapViewToScene, corners)
        return QRectF(first, last)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() in theme.CHANGES and self.layout() and self.state:
            self.show_plate(self.state, self.plate, self.colouring)

    def _colours_of(self, keys: list[str]) -> np.ndarray:
        values = np.array([self.colouring.values.get(key, np.nan) for key in keys])
        if span := self.colouring.span:
            shares = (np.nan_to_num(values) - span[0]) / (span[1] - span[0])
            colours = (_DIVERGING if span[0] < 0 else _SEQUENTIAL).map(shares.clip(0, 1))
        else:
            palette = np.array([QColor(name).getRgb() for name in _LEVELS])
            colours = palette[np.nan_to_num(values).astype(int) % len(palette)]
        return np.where(
            np.isnan(values)[:, None], np.array(QColor(theme.current().border).getRgb()), colours
        )


class _Marks(QWidget):
    def __init__(self, heat_map: HeatMap) -> None:
        super().__init__()
        self._map = heat_map
        self._anchor = self._tip = (0, 0)
        self._kept: list[Well] = []
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleName("Plate map")

    def mousePressEvent(self, event: QMouseEvent) -> None:
        keys = event.modifiers()
        self._kept = self._map.selection if keys & Qt.KeyboardModifier.ControlModifier else []
        self._reach(*self._at(event), extend=bool(keys & Qt.KeyboardModifier.ShiftModifier))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._at(event) != self._tip:
            self._reach(*self._at(event), extend=True)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if (step := _KEYS.get(Qt.Key(event.key()))) is None:
            super().keyPressEvent(event)
            return
        self._kept, extend = [], bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
        self._reach(self._tip[0] + step[0], self._tip[1] + step[1], extend)

    def paintEvent(self, event: QPaintEvent) -> None:
        heat_map, colours = self._map, theme.current()
        if (state := heat_map.state) is None:
            return
        painter = QPainter(self)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        first, (rows, columns) = heat_map.area_of(Well(1, 0, 0)), state.design.shape
        width, height = first.width(), first.height()
        painter.setPen(pg.mkPen(colours.card, width=2 if width > _ROOM_FOR_TEXT else 0.6))
        for row in range(rows):
            painter.drawRect(
                QRectF(first.left(), first.top() + row * height, columns * width, height)
            )
        for column in range(columns):
            painter.drawRect(
                QRectF(first.left() + column * width, first.top(), width, rows * height)
            )
        font = painter.font()
        font.setPixelSize(12 if heat_map.colouring.span else 9)
        painter.setFont(font)
        for key, filled in state.layout.items():
            if (well := filled.well).plate == heat_map.plate:
                area = first.translated(well.column * width, well.row * height)
                self._paint_well(painter, area, state, key)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.setPen(pg.mkPen(colours.text, width=2.5))
        for well in (well for well in heat_map.selection if well.plate == heat_map.plate):
            painter.drawRect(first.translated(well.column * width, well.row * height))
        painter.end()

    def _paint_well(self, painter: QPainter, area: QRectF, state: PlateState, key: str) -> None:
        filled, well = state.layout[key], state.wells.get(key)
        text = self._map.colouring.labels.get(key, "") * (area.width() > _ROOM_FOR_TEXT)
        if key in self._map.troubled:
            text = "!"
        elif not text and state.view and key in state.view.failed:
            text = "×"
        is_new, is_control = bool(well and well.unfamiliar), filled.use == Use.CONTROL
        if not (text or is_new or is_control):
            return
        red, green, blue, _ = self._map.colours[filled.well.row, filled.well.column].tolist()
        ink = QColor("black" if 0.3 * red + 0.6 * green + 0.1 * blue > 130 else "white")
        painter.setPen(ink)
        is_level = self._map.colouring.span is None
        wrap = Qt.TextFlag.TextWrapAnywhere if is_level else Qt.TextFlag.TextDontClip
        painter.drawText(
            area.adjusted(2, 1, -2, -1), Qt.AlignmentFlag.AlignCenter | wrap, text[:16]
        )
        size = min(area.height() / 4, 8)
        painter.setBrush(ink if is_new else Qt.BrushStyle.NoBrush)
        if is_new:
            corner = area.topRight() + QPointF(-1.5, 1.5)
            painter.drawPolygon(
                QPolygonF([corner, corner - QPointF(size, 0), corner + QPointF(0, size)])
            )
        if is_control:
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawEllipse(area.bottomLeft() + QPointF(size, -size), size / 2, size / 2)

    def _at(self, event: QMouseEvent) -> tuple[int, int]:
        point = self._map.plot.plotItem.vb.mapSceneToView(event.position())
        return int(point.y()), int(point.x())

    def _reach(self, row: int, column: int, extend: bool) -> None:
        rows, columns, _ = self._map.colours.shape
        self._tip = min(max(row, 0), rows - 1), min(max(column, 0), columns - 1)
        self._anchor = self._anchor if extend else self._tip
        down, across = (
            range(min(ends), max(ends) + 1) for ends in zip(self._anchor, self._tip, strict=True)
        )
        block = [
            Well(self._map.plate, r, c) for r in down for c in across if r < rows and c < columns
        ]
        self._map.selected.emit(list(dict.fromkeys([*self._kept, *block])))
