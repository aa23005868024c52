"""Designing a plate, screening it, reading its results, and asking for the next round."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Literal

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSplitter, QTabWidget, QWidget

from rxndesk.errors import RxnDeskError
from rxndesk.paths import data_folder
from rxndesk.plates.design import Design
from rxndesk.plates.design_file import SUFFIX, examples, save_design
from rxndesk.plates.maps import Opened, open_design
from rxndesk.plates.wells import Well, is_on
from rxndesk.plates.wording import some_of
from rxndesk.service import plates as tasks
from rxndesk.service.plates import PlateView, Problems
from rxndesk.service.tasks import Task
from rxndesk.ui.client import Client
from rxndesk.ui.parts import Card, Message, across, button, down
from rxndesk.ui.plates.design_panel import DesignPanel
from rxndesk.ui.plates.dialogs import ResultsDialog, RoundDialog
from rxndesk.ui.plates.findings import FactorsPanel, ResultsPanel
from rxndesk.ui.plates.map_card import MapCard
from rxndesk.ui.plates.printing import write_pdf
from rxndesk.ui.plates.state import History, PlateState
from rxndesk.ui.plates.toolbar import Toolbar
from rxndesk.ui.plates.well_card import WellCard
from rxndesk.ui.plates.well_table import WellTable
from rxndesk.ui.progress_strip import ProgressStrip
from rxndesk.ui.reagents_dialog import ReagentsDialog
from rxndesk.ui.worker import Worker

_SET_ASIDE = "The wells have changed, so their results are set aside. They stay in the log."


class PlatesWorkspace(QWidget):
    def __init__(self, _client: Client) -> None:
        super().__init__()
        # Quick questions have a process of their own, so they never wait behind a screen.
        self.worker, self._helper = Worker(self), Worker(self)
        self._draft = data_folder() / f"draft{SUFFIX}"
        self._unknown: tuple[str, ...] = ()
        self.history = History(PlateState(self._first_design()))
        self.toolbar, self.design, self.table = Toolbar(), DesignPanel(), WellTable()
        self.factors, self.results = FactorsPanel(), ResultsPanel()
        self.map, self.well, self.tabs = MapCard(), WellCard(self._helper), QTabWidget()
        self.error, self.note, self.strip = (
            Message("error"),
            Message("warning"),
            ProgressStrip(self.worker),
        )
        self.define = button("Define…", self._define, "small")
        self._lay_out()
        self._connect()
        self._show()
        self._find_saved()

    @property
    def state(self) -> PlateState:
        return self.history.now

    def open_file(self, path: str) -> None:
        def show(opened: Opened) -> None:
            self._go_to(PlateState(opened.design))
            self.note.say(" ".join(opened.notes))
            self._find_saved()

        self._helper.run(tasks.OpenFile(path), show, self.error.say)

    def _first_design(self) -> Design:
        with suppress(RxnDeskError):
            return open_design(self._draft).design
        return open_design(examples()["suzuki"]).design

    def _lay_out(self) -> None:
        pages = {"Design": self.design, "Wells": self.table, "Factors": self.factors}
        for title, page in {**pages, "Results": self.results}.items():
            self.tabs.addTab(page, title)
        left, right, halves = Card(), QWidget(), QSplitter(Qt.Orientation.Horizontal)
        left.setLayout(down(self.tabs, margin=8))
        right.setLayout(down((self.map, 5), (self.well, 3), gap=10))
        for half in (left, right):
            halves.addWidget(half)
        halves.setChildrenCollapsible(False)
        halves.setHandleWidth(10)
        halves.setSizes([4400, 5600])
        problem = across((self.error, 1), self.define)
        self.setLayout(down(self.toolbar, (halves, 1), problem, self.note, self.strip, margin=14))

    def _connect(self) -> None:
        bar = self.toolbar
        bar.name.editingFinished.connect(self._rename)
        bar.new_asked.connect(lambda: self._go_to(PlateState(Design())))
        bar.file_chosen.connect(self.open_file)
        bar.saved_chosen.connect(lambda number: self._run(tasks.OpenSaved(number)))
        bar.save_asked.connect(lambda: self._run(tasks.Save(*self._plate)))
        bar.screen_asked.connect(lambda: self._run(tasks.ScreenPlate(*self._plate)))
        bar.cut_asked.connect(lambda: self._run(tasks.CutDown(*self._plate)))
        bar.undo_asked.connect(lambda: self._step(self.history.undo))
        bar.redo_asked.connect(lambda: self._step(self.history.redo))
        bar.export_chosen.connect(self._export)
        bar.results_chosen.connect(self._read_results)
        bar.round_asked.connect(self._ask_for_round)
        self.design.refused.connect(self._show_refusal)
        self.tabs.currentChanged.connect(self._show_tab)
        for editor in (self.design, self.map):
            editor.edited.connect(self._edit)
        for chooser in (self.map.map, self.table):
            chooser.selected.connect(self._select)
        for part in (bar, self.design, self.map.menu):
            self.worker.busy_changed.connect(part.setDisabled)

    @property
    def _plate(self) -> tuple[Design, int | None]:
        self.setFocus()  # A field tells of its text when it is left.
        return self.state.design, self.state.number

    def _rename(self) -> None:
        if (name := self.toolbar.name.text().strip()) and name != self.state.design.name:
            self._edit(replace(self.state.design, name=name))

    def _edit(self, design: Design) -> None:
        self._go_to(PlateState(design, self.state.saved))

    def _go_to(self, state: PlateState) -> None:
        self._step(lambda: self.history.go_to(state))

    def _step(self, move: Callable[[], None]) -> None:
        move()
        self._show()
        try:
            save_design(self.state.design, self._draft)
        except RxnDeskError as error:
            self.note.say(f"This design is not being kept between runs. {error}")

    def _run(self, task: Task[PlateView | None]) -> None:
        def show(view: PlateView | None) -> None:
            if view:
                self._go_to(PlateState(view.design, view))
            self._list_saved()

        self.error.say("")
        self.worker.run(task, show, self.error.say)

    def _find_saved(self) -> None:
        """A design that the log already has comes with its predictions and results."""
        state = self.state

        def show(view: PlateView | None) -> None:
            if view and self.state is state:
                self._go_to(PlateState(state.design, view))

        self._helper.run(tasks.OpenSaved(None, state.design), show, self.error.say)
        self._list_saved()

    def _list_saved(self) -> None:
        self._helper.run(tasks.ListPlates(), self.toolbar.show_saved, self.error.say)

    def _show(self) -> None:
        state, bar = self.state, self.toolbar
        design = state.design
        bar.name.setText(design.name)
        bar.undo.setEnabled(bool(self.history.past))
        bar.redo.setEnabled(bool(self.history.future))
        bar.next_round.setEnabled(bool(state.measured))
        for part in (bar.export, bar.results, bar.run):
            part.setEnabled(bool(state.layout))
        self.design.show_design(design)
        self.map.show_state(state)
        self._show_tab()
        kept = [well for well in self.map.map.selection if is_on(well, design.size, design.plates)]
        self._select(kept or [filled.well for filled in state.layout.values()][:1])
        is_set_aside = state.saved and state.saved.measured and not state.view
        self.note.say(
            _SET_ASIDE if is_set_aside else " ".join(state.view.notes if state.view else ())
        )
        self._check()

    def _show_tab(self) -> None:
        if isinstance(page := self.tabs.currentWidget(), WellTable | FactorsPanel | ResultsPanel):
            page.show_state(self.state)
            self.table.select(next(reversed(self.map.map.selection), None))

    def _select(self, wells: list[Well]) -> None:
        last = wells[-1] if wells else None
        self.map.select(wells)
        self.table.select(last)
        self.well.show_well(self.state, last)

    def _check(self) -> None:
        state = self.state

        def show(problems: Problems) -> None:
            if self.state is state:
                self._show_problems(problems)

        if state.misfit:
            advice = "Add plates, or rank all the stock from the Plate menu."
            self._show_problems(Problems((f"{state.misfit} {advice}",), (), frozenset()))
        else:
            self._helper.run(tasks.Check(state.design), show, self.error.say)

    def _show_problems(self, problems: Problems) -> None:
        self._unknown, self.map.map.troubled = problems.unknown, problems.wells
        self.error.say(some_of(problems.sentences, most=2))
        self.define.setVisible(bool(problems.unknown))
        self.map.map.marks.update()

    def _show_refusal(self, reason: str) -> None:
        self.error.say(reason) if reason else self._check()

    def _define(self) -> None:
        dialog = ReagentsDialog(self._unknown[0], self)
        dialog.changed.connect(self._check)
        dialog.open()

    def _export(
        self, what: Literal["pdf", "design", "wells", "amounts", "surf"], path: str
    ) -> None:
        try:
            if what == "pdf":
                write_pdf(self.state.design, self.state.layout, Path(path))
            elif what == "design":
                save_design(self.state.design, Path(path))
            else:
                self._run(tasks.Export(*self._plate, what, path))
        except RxnDeskError as error:
            self.error.say(str(error))

    def _read_results(self, path: str) -> None:
        dialog = ResultsDialog(self.state.design, path, self._helper, self)
        dialog.chosen.connect(lambda how: self._run(tasks.AddResults(*self._plate, path, how)))
        dialog.accepted.connect(lambda: self.tabs.setCurrentWidget(self.results))
        dialog.open()

    def _ask_for_round(self) -> None:
        dialog = RoundDialog(self._plate[0], self)
        dialog.chosen.connect(lambda wish: self._run(tasks.NextRound(*self._plate, wish)))
        dialog.accepted.connect(lambda: self.tabs.setCurrentWidget(self.table))
        dialog.open()
