"""What matters on a plate, and how the prediction fared."""

import pyqtgraph as pg
from PySide6.QtWidgets import QWidget

from rxndesk.plates.analysis import Effect, effects, findings
from rxndesk.ui import theme
from rxndesk.ui.forms import Choice, Notes
from rxndesk.ui.parts import STRETCH, Message, down
from rxndesk.ui.plates.state import PlateState
from rxndesk.ui.plots import Parity, Plot

_MOST_BARS = 24


class EffectBars(Plot):
    def __init__(self) -> None:
        super().__init__("Mean (%)", "")
        self.bars = pg.BarGraphItem(x0=[0], x1=[0], y=[0], height=0.7)
        self.plot.addItem(self.bars)
        self.plot.invertY()
        self.finish()

    def show_effect(self, effect: Effect) -> None:
        levels = list(effect.means)[:_MOST_BARS]
        means, places = [effect.means[level] for level in levels], range(len(levels))
        self.bars.setOpts(x0=[0] * len(levels), x1=means, y=list(places))
        self.plot.getAxis("left").setTicks([[(place, levels[place][:22]) for place in places]])
        self.plot.setRange(xRange=(0, max(*means, 10)), yRange=(-0.6, max(len(levels), 6) - 0.4))

    def colour(self, colours: theme.Theme) -> None:
        super().colour(colours)
        self.bars.setOpts(brush=colours.accent, pen=pg.mkPen(None))


class FactorsPanel(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._effects: list[Effect] = []
        self.about, self.factor, self.bars = Message("muted"), Choice("Factor"), EffectBars()
        self.setLayout(down(self.about, self.factor, (self.bars, 100), STRETCH, margin=4))
        self.factor.activated.connect(self._draw)

    def show_state(self, state: PlateState) -> None:
        self._effects = effects(state.design, state.layout, state.measured or state.predicted)
        basis = f"{'Measured' if state.measured else 'Predicted'} means, without the controls."
        self.about.say(basis if self._effects else "Screen a plate to see which factors matter.")
        spans = (f"{one.factor}: {one.span:.0f} points from best to worst" for one in self._effects)
        self.factor.offer(dict(enumerate(spans)))
        for part in (self.factor, self.bars):
            part.setVisible(bool(self._effects))
        self._draw()

    def _draw(self) -> None:
        if self._effects:
            self.bars.show_effect(self._effects[self.factor.value])


class ResultsPanel(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.parity, self.notes = Parity(), Notes()
        self.setLayout(down((self.parity, 3), (self.notes, 2), margin=4))

    def show_state(self, state: PlateState) -> None:
        measured, predicted = state.measured, state.predicted
        self.parity.show_points([(measured[k], predicted[k]) for k in measured if k in predicted])
        found = findings(state.design, state.layout, predicted, measured)
        self.notes.say(found or ["Once the plate has been run, read its results in."])
