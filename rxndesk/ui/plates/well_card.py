"""The selected well: what it holds, what is predicted, and its scheme with the shingles lit."""

from PySide6.QtCore import QEvent

from rxndesk.chem.pictures.illustration import Illustration
from rxndesk.chem.pictures.scheme import scheme_svg
from rxndesk.plates.design import NONE
from rxndesk.plates.wells import Well
from rxndesk.prediction.wording import KIND_NAMES, confidence_text, interval_text
from rxndesk.service.plates import Picture, WellView
from rxndesk.ui import theme
from rxndesk.ui.parts import Card, Message, down
from rxndesk.ui.plates.state import PlateState
from rxndesk.ui.scheme_view import SchemeView
from rxndesk.ui.worker import Worker


class WellCard(Card):
    def __init__(self, worker: Worker) -> None:
        super().__init__()
        self._worker = worker
        self._wanted = self._asked = ""
        self._picture: Illustration | None = None
        self.heading, self.details, self.scheme = Message("heading"), Message("muted"), SchemeView()
        self.scheme.setMinimumHeight(60)
        self.setLayout(down(self.heading, self.details, (self.scheme, 1), gap=2, margin=12))

    def show_well(self, state: PlateState, well: Well | None) -> None:
        filled = state.layout.get(well.key) if well else None
        shown = state.wells.get(well.key, WellView()) if well else WellView()
        if well is None or filled is None:
            self.heading.say(
                f"{state.design.well_name(well)} is empty" if well else "Select a well"
            )
            self.details.say("")
        else:
            levels = (filled.levels[f.name][:30] for f in state.design.factors if len(f.stock) > 1)
            held = ", ".join(level for level in levels if level != NONE)
            self.heading.say(f"{state.design.well_name(well)}   {held}")
            waiting = "" if state.wells else "Screen the plate to see its product and yield."
            facts = (*_facts(state, well.key, shown), filled.note, waiting)
            self.details.say(" ".join(filter(None, facts)))
        self._wanted = shown.scheme
        self._fetch()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() in theme.CHANGES and self.layout():
            self._draw()

    def _fetch(self) -> None:
        """One request at a time, so that dragging over a plate builds no queue."""
        if not self._wanted:
            self._picture = None
            self._draw()
        elif not self._asked:
            self._asked = self._wanted
            self._worker.run(Picture(self._wanted), self._take, lambda _: self._take(None))

    def _take(self, picture: Illustration | None) -> None:
        asked, self._asked, self._picture = self._asked, "", picture
        self._draw() if asked == self._wanted else self._fetch()

    def _draw(self) -> None:
        palette = theme.current().pictures
        self.scheme.show_svg(scheme_svg(self._picture, palette) if self._picture else "")


def _facts(state: PlateState, key: str, well: WellView) -> list[str]:
    facts = []
    if key in state.measured:
        facts.append(f"Measured {state.measured[key]:.0f}%.")
    elif state.view and key in state.view.failed:
        facts.append("The measurement failed.")
    if one := well.estimate:
        facts.append(
            f"{KIND_NAMES[one.kind]} predicted at {one.percent:.0f}% ({interval_text(one)})."
        )
    if well.confidence is not None:
        facts.append(
            f"Product confidence {confidence_text(well.confidence)}, {well.ion} {well.mz:.3f}."
        )
    if well.unfamiliar:
        facts.append(f"New to the model: {', '.join(name[:30] for name in well.unfamiliar)}.")
    return [*facts, well.remark]
