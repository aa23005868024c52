"""The Plates workspace's buttons and menus. They only ask; the workspace acts."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QLineEdit, QMenu, QPushButton, QWidget

from rxndesk.plates.design_file import SUFFIX, examples
from rxndesk.store.listing import ListedPlate
from rxndesk.ui.forms import add_action, choose_file
from rxndesk.ui.parts import across, button

_TABLES = "*.csv *.tsv *.txt *.xlsx *.xls"
_EXPORTS = {
    "pdf": ("Plate map for printing", "PDF (*.pdf)", " map.pdf"),
    "amounts": ("Amounts, stocks and masses", "Excel (*.xlsx);;CSV (*.csv)", " amounts.xlsx"),
    "wells": ("Predictions and results", "CSV (*.csv);;Excel (*.xlsx)", " wells.csv"),
    "surf": ("SURF", "SURF (*.tsv *.csv)", " SURF.tsv"),
    "design": ("The design, as a file", f"Designs (*{SUFFIX})", SUFFIX),
}
_MOST_LISTED = 200


class Toolbar(QWidget):
    new_asked, save_asked, screen_asked, cut_asked = Signal(), Signal(), Signal(), Signal()
    undo_asked, redo_asked, round_asked = Signal(), Signal(), Signal()
    file_chosen, results_chosen = Signal(str), Signal(str)
    saved_chosen = Signal(int)
    export_chosen = Signal(str, str)

    def __init__(self) -> None:
        super().__init__()
        self.name = QLineEdit(maxLength=80)
        self.name.setObjectName("document")
        self.name.setAccessibleName("The plate's name")
        self.undo = button("Undo", self.undo_asked.emit)
        self.redo = button("Redo", self.redo_asked.emit)
        self.undo.setShortcut(QKeySequence(QKeySequence.StandardKey.Undo))
        self.redo.setShortcut(QKeySequence(QKeySequence.StandardKey.Redo))
        self.results = button("Read results…", self._choose_results)
        self.next_round = button("Next round…", self.round_asked.emit)
        self.run = button("Screen", self.screen_asked.emit, "primary", "Predict every well (F5)")
        self.run.setShortcut(QKeySequence("F5"))
        plate, self.export = _menu_button("Plate"), _menu_button("Export")
        self._fill_plate_menu(plate.menu())
        for what, (title, _, _) in _EXPORTS.items():
            add_action(self.export.menu(), f"{title}…", partial(self._choose_export, what))
        buttons = (
            plate,
            self.undo,
            self.redo,
            self.export,
            self.results,
            self.next_round,
            self.run,
        )
        self.setLayout(across((self.name, 1), *buttons, gap=6))

    def show_saved(self, plates: Sequence[ListedPlate]) -> None:
        self._saved.clear()
        self._saved.setEnabled(bool(plates))
        for one in plates[:_MOST_LISTED]:
            results = f", {one.measured:,} results" if one.measured else ""
            text = f"{one.name.replace('&', '&&')}  ({one.created.astimezone():%Y-%m-%d}{results})"
            add_action(self._saved, text, partial(self.saved_chosen.emit, one.id))

    def _fill_plate_menu(self, menu: QMenu) -> None:
        add_action(menu, "New plate", self.new_asked.emit)
        shipped = menu.addMenu("Examples")
        for name, path in examples().items():
            add_action(shipped, name.capitalize(), partial(self.file_chosen.emit, str(path)))
        self._saved = menu.addMenu("From the log")
        add_action(menu, "Open a design or a plate map…", self._choose_design)
        menu.addSeparator()
        add_action(menu, "Save to the log", self.save_asked.emit)
        add_action(menu, "Rank all the stock, and keep one plate", self.cut_asked.emit)

    def _choose_design(self) -> None:
        kinds = f"Designs and maps (*.json {_TABLES});;All files (*)"
        choose_file(self, "Open a design or a plate map", kinds, self.file_chosen.emit)

    def _choose_results(self) -> None:
        kinds = f"Tables ({_TABLES});;All files (*)"
        choose_file(self, "Read results", kinds, self.results_chosen.emit)

    def _choose_export(self, what: str) -> None:
        title, kinds, ending = _EXPORTS[what]
        name = self.name.text().replace("/", "-") + ending
        choose_file(self, title, kinds, partial(self.export_chosen.emit, what), save_as=name)


def _menu_button(text: str) -> QPushButton:
    made = QPushButton(text)
    made.setMenu(QMenu(made))
    return made
