"""What an import would do, its open questions, and the rows and names that need a person."""

from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QTabWidget, QWidget

from rxndesk.service.importing import Checked
from rxndesk.tables.cells import NotDetected
from rxndesk.tables.dates import DateOrder
from rxndesk.tables.mapping import Mapping
from rxndesk.tables.records import UnknownName
from rxndesk.ui.forms import Choice, Grid, Notes
from rxndesk.ui.importing.held_rows import HeldRows
from rxndesk.ui.importing.tally import Tally
from rxndesk.ui.parts import STRETCH, Card, across, button, down, label, page
from rxndesk.ui.reagents_dialog import ReagentsDialog

_NOT_DETECTED = {
    None: "What does “n.d.” mean?",
    NotDetected.ZERO: "“n.d.” is not detected: 0%",
    NotDetected.MISSING: "“n.d.” is not determined",
}
_DATES = {
    None: "How are dates written?",
    DateOrder.DAY_FIRST: "Dates have the day first",
    DateOrder.MONTH_FIRST: "Dates have the month first",
}


class CheckPage(QWidget):
    changed = Signal()
    export_asked = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._unknown: Sequence[UnknownName] = ()
        self.tally, self.notes, self.held = Tally(), Notes(), HeldRows()
        self.names, self.tabs = Grid("Unknown names"), QTabWidget()
        self.not_detected, self.dates = Choice("n.d.", _NOT_DETECTED), Choice("Dates", _DATES)
        self.keep_unknown = QCheckBox("Import rows with unknown reagents, and keep those as text")
        self.predict = QCheckBox("Predict the missing products, and mark them as predicted")
        self.define = button("Define…", self._define, "small")
        self.export = button("Export the held rows…", self.export_asked.emit, "small")
        self.hint = label(style="muted")
        for choice in (self.not_detected, self.dates):
            choice.setSizeAdjustPolicy(choice.SizeAdjustPolicy.AdjustToContents)
            choice.activated.connect(self.changed)
        self.tabs.addTab(page(self.names, across(self.keep_unknown, STRETCH, self.define)), "")
        self.tabs.addTab(page(self.held, across(self.hint, STRETCH, self.export)), "")
        self.tabs.addTab(page(self.notes), "")
        details = Card()
        details.setLayout(down(self.tabs, margin=12))
        questions = across(self.not_detected, self.dates, self.predict, STRETCH, gap=16)
        self.setLayout(down(self.tally, questions, (details, 1), gap=10))
        self.keep_unknown.clicked.connect(self.changed)
        self.names.itemActivated.connect(self._define)

    def answered(self, mapping: Mapping) -> Mapping:
        return replace(
            mapping,
            not_detected=self.not_detected.value,
            date_order=self.dates.value,
            keep_unknown=self.keep_unknown.isChecked(),
        )

    def show_checked(self, checked: Checked, mapping: Mapping) -> None:
        self._unknown = checked.unknown
        self.tally.show_counts(checked.counts)
        self.not_detected.choose(mapping.not_detected)
        self.not_detected.setVisible(checked.says_not_detected)
        self.dates.choose(mapping.date_order)
        self.dates.setVisible(bool(checked.ambiguous_date))
        self.keep_unknown.setChecked(mapping.keep_unknown)
        self.predict.setVisible(checked.lacks_products)
        names = [(one.name, one.role, f"{one.uses:,}") for one in checked.unknown]
        self.names.fill(("Name", "Role", "Experiments"), names)
        self.held.show_held(checked.held, mapping)
        first = f" These are the first {len(checked.held)}." * (
            checked.held_rows > len(checked.held)
        )
        self.hint.setText(f"Double-click a cell to mend it. Your file is not changed.{first}")
        self.notes.say(checked.notes)
        counts = {"Unknown names": len(names), "Held rows": checked.held_rows}
        for place, (title, count) in enumerate({**counts, "Notes": len(checked.notes)}.items()):
            self.tabs.setTabText(place, f"{title} ({count:,})")
            self.tabs.setTabVisible(place, count > 0 or title not in counts)

    def open_first_tab(self) -> None:
        self.tabs.setCurrentIndex(next(filter(self.tabs.isTabVisible, range(self.tabs.count()))))

    def _define(self) -> None:
        unknown = self._unknown[self.names.currentRow()]
        dialog = ReagentsDialog(unknown.name, self)
        dialog.role.setCurrentText(
            unknown.role
        )  # Where reagents have no such role, this does nothing.
        dialog.changed.connect(self.changed)
        dialog.open()
