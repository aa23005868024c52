"""The losses of a training run, as it goes."""

from PySide6.QtCore import QTimer

from rxndesk.progress import Step
from rxndesk.ui import theme
from rxndesk.ui.plots import Plot

_REDRAW_MS = 200
_SMOOTHING = 0.8


class LossCurves(Plot):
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
