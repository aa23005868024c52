"""The yield, in words and as an interval."""

import gc
import importlib
import threading
from functools import cached_property
from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from rxndesk.prediction.wording import KIND_NAMES, interval_text
from rxndesk.ui.parts import Card, across, button, down, label
from rxndesk.ui.predict.push_strip import PushStrip
from rxndesk.ui.predict.selection import Selection

if TYPE_CHECKING:
    from rxndesk.ui.predict.interval_plot import IntervalPlot

_PAUSE_MS = 200
_TALL_SCREEN = 820
"""On a shorter one, the scheme needs the room."""


class YieldCard(Card):
    def __init__(self) -> None:
        super().__init__()
        self.heading, self.figure = label(style="heading"), label(style="figure")
        self.detail, self.basis = label(style="muted"), label(style="muted", wrap=True)
        self.heading.setMinimumWidth(190)
        words = down(self.heading, self.figure, self.detail, gap=0)
        self.why = button("Why?", self._show_pushes, "small", "The shingles that move the estimate")
        self.why.setCheckable(True)
        self.why.setChecked(self.screen().availableSize().height() >= _TALL_SCREEN)
        self._beside = down(across((self.basis, 1), self.why), gap=2)
        self.pushes, self._moves = PushStrip(), QWidget()
        about = label(
            "What moves it, in points. These are the model's leanings, not causes.",
            "muted",
            wrap=True,
        )
        about.setFixedWidth(190)
        self._moves.setLayout(across(about, (self.pushes, 1), gap=16))
        self.setLayout(
            down(across(words, (self._beside, 1), gap=16), self._moves, gap=6, margin=12)
        )
        # pyqtgraph would take a quarter of the start-up, so it loads behind the open window.
        self._loader = threading.Thread(target=_import_pyqtgraph)
        QTimer.singleShot(_PAUSE_MS, self, self._prepare_plot)

    @cached_property
    def plot(self) -> "IntervalPlot":
        from rxndesk.ui.predict.interval_plot import IntervalPlot

        plot = IntervalPlot()
        self._beside.insertWidget(0, plot)
        return plot

    def show_selection(self, selection: Selection) -> None:
        option = selection.option
        estimate = option.candidate.yield_estimate if option else None
        self.plot.setVisible(estimate is not None)
        self.pushes.show_things(option.pushes if option else ())
        self._show_pushes()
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
        self.plot.show_estimate(estimate)

    def _show_pushes(self) -> None:
        self.why.setVisible(bool(self.pushes.things))
        self._moves.setVisible(bool(self.pushes.things) and self.why.isChecked())

    def _prepare_plot(self) -> None:
        if self._loader.ident is None:
            self._loader.start()
        if self._loader.is_alive():
            QTimer.singleShot(_PAUSE_MS, self, self._prepare_plot)
        else:
            self.plot.ensurePolished()


def _import_pyqtgraph() -> None:
    gc.disable()  # A collection in this thread could destroy the UI thread's widgets.
    try:
        importlib.import_module("pyqtgraph")
    finally:
        gc.enable()
