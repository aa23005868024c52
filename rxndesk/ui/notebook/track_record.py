"""How the predictions have compared with what was then measured."""

from collections.abc import Sequence
from statistics import fmean

import numpy as np
import pyqtgraph as pg
from PySide6.QtGui import QColor

from rxndesk.store.listing import Compared
from rxndesk.ui import theme
from rxndesk.ui.parts import Card, Message, down, label
from rxndesk.ui.plots import Parity, Plot

_DAY_SECONDS = 86_400


class Timeline(Plot):
    def __init__(self) -> None:
        super().__init__("Predicted on", "Yield (%)")
        self.plot.setAxisItems({"bottom": pg.DateAxisItem()})
        self._intervals = pg.PlotCurveItem(connect="pairs")
        self._predicted = pg.ScatterPlotItem(size=6, symbol="s", pen=None)
        self.measured = pg.ScatterPlotItem(size=8, pen=None)
        for item in (self._intervals, self._predicted, self.measured):
            self.plot.addItem(item)
        self.plot.setYRange(0, 100, padding=0.04)
        self.finish()

    def show_points(self, points: Sequence[Compared]) -> None:
        times = [point.predicted_at.timestamp() for point in points]
        self._intervals.setData(np.repeat(times, 2), np.ravel([(p.low, p.high) for p in points]))
        self._predicted.setData(times, [point.predicted for point in points])
        self.measured.setData(times, [point.measured for point in points])
        if times:
            self.plot.setXRange(min(times) - _DAY_SECONDS, max(times) + _DAY_SECONDS)

    def colour(self, colours: theme.Theme) -> None:
        super().colour(colours)
        faint = QColor(colours.muted)
        faint.setAlphaF(0.35)
        self._intervals.setPen(faint, width=2)
        self._predicted.setBrush(colours.muted)
        self.measured.setBrush(colours.accent)


class TrackRecord(Card):
    def __init__(self) -> None:
        super().__init__()
        self.summary, self.timeline, self.parity = Message("heading"), Timeline(), Parity()
        key = label(
            "Dots are measured. Grey squares and bars are predictions with their 90% intervals.",
            "muted",
            wrap=True,
        )
        self.setLayout(down(self.summary, key, (self.timeline, 1), (self.parity, 1), margin=12))

    def show_points(self, points: Sequence[Compared]) -> None:
        self.timeline.show_points(points)
        self.parity.show_points([(point.measured, point.predicted) for point in points])
        if not points:
            self.summary.say("None of these entries has both a predicted and a measured yield.")
            return
        error = fmean(abs(point.measured - point.predicted) for point in points)
        inside = sum(point.low <= point.measured <= point.high for point in points)
        self.summary.say(
            f"Mean error {error:.0f} points, with {inside:,} of {len(points):,} inside the interval"
        )
