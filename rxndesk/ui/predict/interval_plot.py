"""An interval and its best guess, on a scale from 0 to 100%."""

import pyqtgraph as pg

from rxndesk.chem.pictures.svg import blend
from rxndesk.models.yields import YieldEstimate
from rxndesk.ui import theme
from rxndesk.ui.plots import Plot


class IntervalPlot(Plot):
    def __init__(self) -> None:
        super().__init__("", "")
        self.setAccessibleName("Yield interval")
        self.plot.setFixedHeight(52)
        self.plot.setRange(xRange=(-3, 104), yRange=(-1, 1), padding=0)
        self.plot.hideAxis("left")
        self.plot.getAxis("bottom").setTicks([[(at, f"{at}%") for at in range(0, 101, 25)]])
        self._track = pg.BarGraphItem(x0=[0], x1=[100], y=[0], height=0.3)
        self.interval = pg.BarGraphItem(x0=[0], x1=[0], y=[0], height=1.0)
        self._marker = pg.ScatterPlotItem(size=14)
        for item in (self._track, self.interval, self._marker):
            self.plot.addItem(item)
        self.finish()

    def show_estimate(self, estimate: YieldEstimate) -> None:
        self.interval.setOpts(x0=[estimate.low], x1=[estimate.high])
        self._marker.setData([estimate.percent], [0])

    def colour(self, colours: theme.Theme) -> None:
        no_pen = pg.mkPen(None)
        self._track.setOpts(brush=colours.border, pen=no_pen)
        self.interval.setOpts(brush=blend(colours.accent, colours.card, 0.45), pen=no_pen)
        self._marker.setBrush(colours.accent)
        self._marker.setPen(colours.card, width=2)
        self.plot.getAxis("bottom").setPen(no_pen)
        self.plot.getAxis("bottom").setTextPen(colours.muted)
