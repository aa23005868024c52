"""A plot that follows the theme, and the plot of predicted against measured."""

from collections.abc import Sequence

import pyqtgraph as pg
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QWidget

from rxndesk.ui import theme
from rxndesk.ui.parts import down


class Plot(QWidget):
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


class Parity(Plot):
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
