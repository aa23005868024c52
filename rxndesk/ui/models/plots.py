"""The wizard's two plots: losses while training, and predicted against measured."""

from collections.abc import Sequence

import pyqtgraph as pg
from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QWidget

from rxndesk.progress import Step
from rxndesk.ui import theme
from rxndesk.ui.parts import down

_REDRAW_MS = 200
_SMOOTHING = 0.8


class _Plot(QWidget):
    def __init__(self, across: str, up: str) -> None:
        super().__init__()
        self._titles = {"bottom": across, "left": up}
        self.plot = pg.PlotWidget(background=None, enableMenu=False)
        self.plot.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.plot.setMouseEnabled(False, False)
        self.plot.setAntialiasing(True)
        self.plot.hideButtons()
        self.setAccessibleName(f"{up} against {across.lower()}")

    def finish(self) -> None:
        self.setLayout(down(self.plot))
        self.colour(theme.current())

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() in theme.CHANGES and self.layout():
            self.colour(theme.current())

    def colour(self, colours: theme.Theme) -> None:
        for side, title in self._titles.items():
            axis = self.plot.getAxis(side)
            axis.enableAutoSIPrefix(False)
            axis.setPen(colours.border)
            axis.setTextPen(colours.muted)
            axis.setLabel(title, color=colours.muted)


class LossCurves(_Plot):
    def __init__(self) -> None:
        super().__init__("Step", "Loss")
        self._legend = self.plot.addLegend(offset=(-10, 10))
        self.curves = {name: self.plot.plot(name=name) for name in ("training", "validation")}
        self._redraw = QTimer(self, singleShot=True, interval=_REDRAW_MS)
        self._redraw.timeout.connect(self._draw)
        self.clear()
        self.finish()

    def clear(self) -> None:
        self._points: dict[str, list[tuple[int, float]]] = {name: [] for name in self.curves}
        self._draw()

    def add(self, step: Step) -> None:
        training = self._points["training"]
        number = len(training) + 1
        for name, loss in step.values.items():
            if name == "training" and training:  # One batch's loss is too noisy to read.
                loss += _SMOOTHING * (training[-1][1] - loss)
            self._points[name].append((number, loss))
        if not self._redraw.isActive():
            self._redraw.start()

    def colour(self, colours: theme.Theme) -> None:
        super().colour(colours)
        self.curves["training"].setPen(colours.pictures.gained, width=2)
        self.curves["validation"].setPen(colours.pictures.lost, width=2)
        for _, text in self._legend.items:
            text.setText(text.text, color=colours.muted)

    def _draw(self) -> None:
        for name, points in self._points.items():
            self.curves[name].setData([x for x, _ in points], [y for _, y in points])
        self._legend.setVisible(bool(self._points["validation"]))


class Parity(_Plot):
    def __init__(self) -> None:
        super().__init__("Measured (%)", "Predicted (%)")
        self._diagonal = self.plot.plot([0, 100], [0, 100])
        self.dots = pg.ScatterPlotItem(size=7, pen=None)
        self.plot.addItem(self.dots)
        self.plot.setRange(xRange=(0, 100), yRange=(0, 100), padding=0.03)
        self.setMinimumHeight(150)
        self.finish()

    def show_points(self, points: Sequence[tuple[float, float]]) -> None:
        self.dots.setData([x for x, _ in points], [y for _, y in points])

    def colour(self, colours: theme.Theme) -> None:
        super().colour(colours)
        self._diagonal.setPen(colours.muted, style=Qt.PenStyle.DashLine)
        faint = QColor(colours.accent)
        faint.setAlphaF(0.55)
        self.dots.setBrush(faint)
