"""The heat map with its controls, and editing the selected wells."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QMenu, QPushButton

from rxndesk.plates.design import NONE, Use
from rxndesk.plates.editing import with_wells, with_wells_reset
from rxndesk.plates.wells import Well
from rxndesk.ui.forms import Choice, add_action
from rxndesk.ui.parts import STRETCH, Card, across, down, label
from rxndesk.ui.plates.colouring import Colouring, colourings
from rxndesk.ui.plates.heat_map import HeatMap
from rxndesk.ui.plates.state import PlateState

_USES = {Use.SAMPLE: "Make samples", Use.CONTROL: "Make controls", Use.EMPTY: "Leave empty"}
_KEY = "◥ new to the model    ○ control    × failed    ! cannot be read"


class MapCard(Card):
    edited = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.map, self.colour, self.plate = HeatMap(), Choice("Colour by"), Choice("Plate")
        self.plate.setMinimumContentsLength(7)
        self.edit = QPushButton("Edit the selected wells")
        self.edit.setEnabled(False)
        self.edit.setObjectName("small")
        self.menu = QMenu(self.edit)
        self.edit.setMenu(self.menu)
        head = across(self.colour, self.plate, STRETCH, self.edit)
        self.setLayout(down(head, (self.map, 1), label(_KEY, "muted"), gap=4, margin=12))
        self.menu.aboutToShow.connect(self._fill_menu)
        self.colour.activated.connect(self._draw)
        self.plate.activated.connect(self._draw)

    def show_state(self, state: PlateState) -> None:
        self._state, self._colourings = state, colourings(state)
        titles = list(self._colourings)
        is_news = titles[:1] != [self.colour.itemText(0)]
        self.colour.offer(
            {title: title for title in titles}, None if is_news else self.colour.value
        )
        self.colour.setVisible(bool(titles))
        plates = range(1, state.design.plates + 1)
        self.plate.offer({number: f"Plate {number}" for number in plates}, self.plate.value)
        self.plate.setVisible(len(plates) > 1)
        self._draw()

    def select(self, wells: list[Well]) -> None:
        self.map.select(wells)
        self.edit.setEnabled(bool(wells and self._state.design.factors))
        if wells and wells[-1].plate != self.plate.value:
            self.plate.choose(wells[-1].plate)
            self._draw()

    def _draw(self) -> None:
        colouring = self._colourings.get(self.colour.value, lambda: Colouring({}, None, {}))()
        self.map.show_plate(self._state, self.plate.value, colouring)

    def _fill_menu(self) -> None:
        design, wells = self._state.design, self.map.selection

        def apply(use: Use | None, levels: dict[str, str] | None = None) -> None:
            self.edited.emit(with_wells(design, wells, use, levels))

        self.menu.clear()
        for use, text in _USES.items():
            add_action(self.menu, text, partial(apply, use))
        self.menu.addSeparator()
        for factor in design.factors:
            levels = self.menu.addMenu(factor.name.replace("&", "&&"))
            for level in dict.fromkeys((NONE, *factor.stock)):
                add_action(
                    levels,
                    level[:60].replace("&", "&&"),
                    partial(apply, None, {factor.name: level}),
                )
        self.menu.addSeparator()
        add_action(
            self.menu,
            "Back to the layout",
            lambda: self.edited.emit(with_wells_reset(design, wells)),
        )
