"""The plate in hand, with what is known about it and what can be undone. No Qt."""

from dataclasses import dataclass
from functools import cached_property

from rxndesk.errors import InputError
from rxndesk.plates.design import Design
from rxndesk.plates.layout import Layout, has_same_wells, lay_out
from rxndesk.service.plates import PlateView, WellView

_REMEMBERED = 100


@dataclass(frozen=True)
class PlateState:
    design: Design
    saved: PlateView | None = None
    """The plate in the log that this design came from. Its wells may have been edited since."""

    @property
    def number(self) -> int | None:
        return self.saved.number if self.saved else None

    @cached_property
    def view(self) -> PlateView | None:
        """Predictions and results, as long as they belong to these wells."""
        fits = self.saved and has_same_wells(self.saved.design, self.design)
        return self.saved if fits else None

    @property
    def layout(self) -> Layout:
        return self._laid_out[0]

    @property
    def misfit(self) -> str:
        return self._laid_out[1]

    @property
    def wells(self) -> dict[str, WellView]:
        return self.view.wells if self.view else {}

    @property
    def measured(self) -> dict[str, float]:
        return self.view.measured if self.view else {}

    @cached_property
    def predicted(self) -> dict[str, float]:
        return {key: well.estimate.percent for key, well in self.wells.items() if well.estimate}

    @cached_property
    def _laid_out(self) -> tuple[Layout, str]:
        try:
            return lay_out(self.design), ""
        except InputError as error:
            return {}, str(error)


class History:
    def __init__(self, first: PlateState) -> None:
        self.past: list[PlateState] = []
        self.now = first
        self.future: list[PlateState] = []

    def go_to(self, state: PlateState) -> None:
        """Only a change of design is a step to undo."""
        if state.design != self.now.design:
            self.past, self.future = [*self.past[-_REMEMBERED:], self.now], []
        self.now = state

    def undo(self) -> None:
        self._move(self.past, self.future)

    def redo(self) -> None:
        self._move(self.future, self.past)

    def _move(self, source: list[PlateState], target: list[PlateState]) -> None:
        if source:
            target.append(self.now)
            state = source.pop()
            # Results that came in since belong to the plate, whatever is undone.
            is_same_plate = state.number in (None, self.now.number)
            self.now = PlateState(state.design, self.now.saved) if is_same_plate else state
