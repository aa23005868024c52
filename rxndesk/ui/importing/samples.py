"""The first experiments, drawn as the mapping reads them."""

from collections.abc import Sequence
from itertools import zip_longest

from PySide6.QtCore import QEvent

from rxndesk.chem.pictures.scheme import scheme_svg
from rxndesk.service.importing import SAMPLES, Sample
from rxndesk.ui import theme
from rxndesk.ui.parts import STRETCH, Card, Message, down, label
from rxndesk.ui.scheme_view import SchemeView


class Samples(Card):
    def __init__(self) -> None:
        super().__init__()
        self._samples: Sequence[Sample] = ()
        self.problem = Message("warning")
        self.captions = [Message("muted") for _ in range(SAMPLES)]
        self.views = [SchemeView() for _ in range(SAMPLES)]
        pairs = zip(self.captions, self.views, strict=True)
        parts = [part for caption, view in pairs for part in (caption, (view, 100))]
        self.setLayout(
            down(label("Preview", "heading"), self.problem, *parts, STRETCH, gap=4, margin=14)
        )

    def show_samples(self, samples: Sequence[Sample], problem: str) -> None:
        self._samples = samples
        self.problem.say(problem)
        self._draw()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() in theme.CHANGES and self.layout():
            self._draw()

    def _draw(self) -> None:
        for caption, view, sample in zip_longest(self.captions, self.views, self._samples):
            caption.say(sample.words if sample else "")
            view.setVisible(bool(sample and sample.picture))
            if sample and sample.picture:
                view.show_svg(scheme_svg(sample.picture, theme.current().pictures, radius=1))
