"""Reading results in, and asking for the next round."""

from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QCheckBox, QDialog, QFormLayout, QSpinBox, QWidget

from rxndesk.errors import InputError
from rxndesk.plates.design import Design, Role
from rxndesk.plates.results import HowToRead
from rxndesk.plates.stock import Wish
from rxndesk.service.plates import Trial, TryResults
from rxndesk.tables.cells import NotDetected, Scale
from rxndesk.tables.settling import KIND_NAMES
from rxndesk.ui.forms import Choice, Notes
from rxndesk.ui.parts import STRETCH, Message, across, button, down, label
from rxndesk.ui.plates.numbers import NumberEdit
from rxndesk.ui.worker import Worker

_SCALES = {Scale.PERCENT: "Percent", Scale.FRACTION: "Fractions (0.85 is 85%)"}
_NOT_DETECTED = {
    None: "Leave such wells out",
    NotDetected.ZERO: "Not detected: 0%",
    NotDetected.MISSING: "Not determined",
}


class _Dialog(QDialog):
    def __init__(self, title: str, verb: str, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setMinimumWidth(520)
        self.form, self.ok = QFormLayout(), button(verb, self.accept, "primary")
        self.ok.setDefault(True)
        self.foot = across(STRETCH, button("Cancel", self.reject), self.ok)

    def add(self, *widgets: QWidget) -> None:
        for widget in widgets:
            self.form.addRow(label(widget.accessibleName()), widget)


class ResultsDialog(_Dialog):
    chosen = Signal(object)

    def __init__(self, design: Design, path: str, worker: Worker, parent: QWidget) -> None:
        super().__init__(f"Results from {Path(path).name}", "Add to the log", parent)
        self._design, self._path, self._worker, self._how = design, path, worker, HowToRead()
        self.column, self.kind = Choice("Column"), Choice("Measures", KIND_NAMES)
        self.scale, self.not_detected = (
            Choice("Written as", _SCALES),
            Choice("“n.d.”", _NOT_DETECTED),
        )
        self.notes = Notes()
        self.add(self.column, self.kind, self.scale, self.not_detected)
        self.setLayout(down(self.form, self.notes, self.foot, gap=12, margin=16))
        self.column.activated.connect(lambda: self._try(HowToRead(self.column.value)))
        for choice in (self.kind, self.scale, self.not_detected):
            choice.activated.connect(self._take_choices)
        self.accepted.connect(lambda: self.chosen.emit(self._how))
        self._try(self._how)

    def _take_choices(self) -> None:
        choices = (self.column, self.kind, self.scale, self.not_detected)
        self._try(HowToRead(*(choice.value for choice in choices)))

    def _try(self, how: HowToRead) -> None:
        self.ok.setEnabled(False)
        task = TryResults(self._design, self._path, how)
        self._worker.run(task, self._show, lambda reason: self.notes.say([reason]))

    def _show(self, trial: Trial) -> None:
        how = self._how = trial.how
        unchosen = {None: "Choose…"} if how.column is None else {}
        self.column.offer(
            {**unchosen, **{name: name or "The grid" for name in trial.columns}}, how.column
        )
        self.kind.choose(how.kind)
        self.scale.choose(how.scale)
        self.not_detected.choose(how.not_detected)
        self.notes.say(trial.lines)
        self.ok.setEnabled(trial.count > 0)


class RoundDialog(_Dialog):
    chosen = Signal(object)

    def __init__(self, design: Design, parent: QWidget) -> None:
        super().__init__(f"Round {design.round + 1}", "Suggest", parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.count = QSpinBox(minimum=1, maximum=1536, value=Wish().count)
        self.count.setButtonSymbols(QSpinBox.ButtonSymbols.NoButtons)
        self.count.setAccessibleName("Untried wells")
        self.temperature, self.problem = NumberEdit("Temperature (°C)"), Message("error")
        self.temperature.show_number(design.temperature_c)
        self.repeat = QCheckBox("Also repeat the best well")
        self.repeat.setChecked(True)
        self.fixed = {
            f.name: Choice(
                f.name, {None: f"Any of {len(f.stock)}"} | {n: f"Only {n}" for n in f.stock}
            )
            for f in design.factors
            if len(f.stock) > 1 and f.role != Role.PRODUCT
        }
        self.add(self.count, self.temperature, *self.fixed.values(), self.repeat)
        about = "Wells are chosen from each factor's levels and spares, by this plate's results."
        self.setLayout(
            down(
                label(about, "muted", wrap=True),
                self.form,
                self.problem,
                self.foot,
                gap=12,
                margin=16,
            )
        )

    def accept(self) -> None:
        try:
            temperature_c = self.temperature.optional()
        except InputError as error:
            self.problem.say(str(error))
            return
        fixed = {name: one.value for name, one in self.fixed.items() if one.value is not None}
        self.chosen.emit(Wish(self.count.value(), temperature_c, fixed, self.repeat.isChecked()))
        super().accept()
