"""The plate's own settings, and its factors."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QMenu, QPushButton, QSpinBox, QWidget

from rxndesk.errors import InputError
from rxndesk.plates.design import Design, Role
from rxndesk.plates.editing import with_factor, with_new_factor, without_factor
from rxndesk.plates.wells import SHAPES
from rxndesk.ui.forms import Choice, Grid, add_action, titled
from rxndesk.ui.parts import STRETCH, across, button, down
from rxndesk.ui.plates.factor_form import FactorForm
from rxndesk.ui.plates.numbers import NumberEdit


class DesignPanel(QWidget):
    edited = Signal(object)
    refused = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self._design = Design()
        self.wells = Choice("Wells", {size: f"{size:,}" for size in SHAPES})
        self.wells.setMinimumContentsLength(3)
        self.plates, self.repeats = _count("Plates"), _count("Repeats")
        self.temperature, self.time = NumberEdit("°C"), NumberEdit("Hours")
        self.scale, self.volume = NumberEdit("µmol"), NumberEdit("µL")
        self.evaporate = QCheckBox("Dry the stocks down")
        self.factors, self.form = Grid("Factors"), FactorForm()
        self.factors.setMinimumHeight(90)
        self.add = QPushButton("Add a factor")
        self.add.setObjectName("small")
        self.add.setMenu(menu := QMenu(self.add))
        for role in Role:
            add_action(menu, role.capitalize(), partial(self._add, role))
        self.remove = button("Remove", self._remove, "small")
        numbers = (self.temperature, self.time, self.scale, self.volume)
        settings = across(*map(titled, (self.wells, self.plates, self.repeats, *numbers)), gap=6)
        actions = across(self.add, self.remove, STRETCH, self.evaporate)
        self.setLayout(down(settings, (self.factors, 1), actions, (self.form, 1), margin=4))
        for signal in (
            self.wells.activated,
            self.evaporate.clicked,
            *(field.editingFinished for field in (self.plates, self.repeats, *numbers)),
        ):
            signal.connect(lambda: self._change(self._with_settings))
        self.form.edited.connect(self._take_factor)
        self.factors.currentCellChanged.connect(self._show_factor)

    def show_design(self, design: Design) -> None:
        """What is being typed stays, if the design is the one that it made."""
        is_own, self._design = design is self._design, design
        rows = [
            (f.name, f.along * (len(f.levels) > 1), ", ".join(f.levels[:30]))
            for f in design.factors
        ]
        self.factors.fill(("Factor", "Along", "Levels"), rows, max(self.factors.currentRow(), 0))
        self.remove.setEnabled(bool(rows))
        self.form.setEnabled(bool(rows))
        if is_own:
            return
        self.wells.choose(design.size)
        self.plates.setValue(design.plates)
        self.repeats.setValue(design.repeats)
        self.temperature.show_number(design.temperature_c)
        self.time.show_number(design.time_h)
        self.scale.show_number(design.scale_umol)
        self.volume.show_number(design.volume_ul)
        self.evaporate.setChecked(design.evaporate_stocks)
        self._show_factor()

    def _show_factor(self) -> None:
        if self._design.factors:
            self.form.show_factor(self._design.factors[self.factors.currentRow()])

    def _with_settings(self) -> Design:
        return replace(
            self._design,
            size=self.wells.value,
            plates=self.plates.value(),
            repeats=self.repeats.value(),
            temperature_c=self.temperature.optional(),
            time_h=self.time.optional(),
            scale_umol=self.scale.number(),
            volume_ul=self.volume.number(),
            evaporate_stocks=self.evaporate.isChecked(),
        )

    def _take_factor(self) -> None:
        if (place := self.factors.currentRow()) >= 0:
            self._change(lambda: with_factor(self._design, place, self.form.factor()))
            if self.form.note:
                self.refused.emit(self.form.note)

    def _add(self, role: Role) -> None:
        self._change(lambda: with_new_factor(self._design, role))
        self.factors.setCurrentCell(len(self._design.factors) - 1, 0)
        self._show_factor()
        self.form.levels.setFocus()

    def _remove(self) -> None:
        self._change(lambda: without_factor(self._design, self.factors.currentRow()))
        self._show_factor()

    def _change(self, make: Callable[[], Design]) -> None:
        try:
            design = make()
        except InputError as error:
            self.refused.emit(str(error))
            return
        if design == self._design:
            self.refused.emit("")
            return
        self._design = design
        self.edited.emit(design)


def _count(name: str) -> QSpinBox:
    box = QSpinBox(minimum=1, maximum=999)
    box.setButtonSymbols(QSpinBox.ButtonSymbols.NoButtons)
    box.setAccessibleName(name)
    return box
