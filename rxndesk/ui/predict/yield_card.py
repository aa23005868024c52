"""The yield, as an interval on a scale from 0 to 100%."""

import pyqtgraph as pg
from PySide6.QtCore import QEvent, Qt

from rxndesk.chem.pictures.svg import blend
from rxndesk.prediction.wording import KIND_NAMES, interval_text
from rxndesk.ui import theme
from rxndesk.ui.parts import Card, across, down, label
from rxndesk.ui.predict.selection import Selection


class YieldCard(Card):
    def __init__(self) -> None:
        super().__init__()
        self.heading, self.figure = label(style="heading"), label(style="figure")
        self.detail, self.basis = label(style="muted"), label(style="muted", wrap=True)
        self.plot = pg.PlotWidget(background=None, enableMenu=False)
        self.plot.setFixedHeight(52)
        self.plot.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.plot.setMouseEnabled(False, False)
        self.plot.setRange(xRange=(-3, 104), yRange=(-1, 1), padding=0)
        self.plot.hideButtons()
        self.plot.hideAxis("left")
        self.plot.getAxis("bottom").setTicks([[(at, f"{at}%") for at in range(0, 101, 25)]])
        self._track = pg.BarGraphItem(x0=[0], x1=[100], y=[0], height=0.3)
        self.interval = pg.BarGraphItem(x0=[0], x1=[0], y=[0], height=1.0)
        self._marker = pg.ScatterPlotItem(size=14)
        for item in (self._track, self.interval, self._marker):
            self.plot.addItem(item)
        self.heading.setMinimumWidth(190)
        words = down(self.heading, self.figure, self.detail, gap=0)
        self.setLayout(across(words, (down(self.plot, self.basis, gap=2), 1), gap=16, margin=12))
        self._colour()

    def show_selection(self, selection: Selection) -> None:
        option = selection.option
        estimate = option.candidate.yield_estimate if option else None
        self.plot.setVisible(estimate is not None)
        if option is None or estimate is None:
            self.heading.setText("Yield")
            self.figure.setText("–")
            self.detail.setText("No estimate")
            self.basis.setText("A yield is given only for a product that is likely to form.")
            return
        self.heading.setText(KIND_NAMES[estimate.kind])
        self.figure.setText(interval_text(estimate))
        self.detail.setText(f"90% interval, best guess {estimate.percent:.0f}%")
        proviso = "Only if this is the main product. " if selection.chosen else ""
        self.basis.setText(proviso + option.yield_basis)
        self.interval.setOpts(x0=[estimate.low], x1=[estimate.high])
        self._marker.setData([estimate.percent], [0])

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() in theme.CHANGES and self.layout():
            self._colour()

    def _colour(self) -> None:
        colours, no_pen = theme.current(), pg.mkPen(None)
        self._track.setOpts(brush=colours.border, pen=no_pen)
        self.interval.setOpts(brush=blend(colours.accent, colours.card, 0.45), pen=no_pen)
        self._marker.setBrush(colours.accent)
        self._marker.setPen(colours.card, width=2)
        self.plot.getAxis("bottom").setPen(no_pen)
        self.plot.getAxis("bottom").setTextPen(colours.muted)
