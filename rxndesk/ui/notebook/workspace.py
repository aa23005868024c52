"""The Notebook workspace."""

from collections.abc import Callable
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QGuiApplication, QHideEvent, QKeySequence, QShortcut, QShowEvent
from PySide6.QtWidgets import QMenu, QPushButton, QStackedWidget, QWidget

from rxndesk.errors import RxnDeskError
from rxndesk.service import notebook_messages as notes
from rxndesk.service.keeping import Export
from rxndesk.store.listing import Search
from rxndesk.ui.client import Client, Latest
from rxndesk.ui.forms import add_action, choose_file
from rxndesk.ui.hit_list import HitList
from rxndesk.ui.indexer import Indexer
from rxndesk.ui.notebook.entry_card import EntryCard
from rxndesk.ui.notebook.printing import write_page
from rxndesk.ui.notebook.search_bar import SearchBar
from rxndesk.ui.parts import Message, across, button, down, label
from rxndesk.ui.predict.transfer import clipboard_content
from rxndesk.ui.progress_strip import ProgressStrip
from rxndesk.ui.worker import Worker

if TYPE_CHECKING:
    from rxndesk.ui.notebook.track_record import TrackRecord

_EXPORTS = {"CSV": "csv", "Excel workbook": "xlsx", "RDF": "rdf"}


class NotebookWorkspace(QWidget):
    prediction_wanted = Signal(int)
    log_changed = Signal()

    def __init__(self, client: Client) -> None:
        super().__init__()
        self._client, self._pages, self._plots = client, Latest(client), Latest(client)
        self._search, self._deleted = Search(), list[int]()
        self._total: int | None = None
        self._is_partial = False
        self.bar, self.hits, self.card = SearchBar(), HitList("Entries", client), EntryCard()
        self.worker, self.indexer = Worker(self), Indexer(client, self)
        self.count, self.error, self.done = label(style="muted"), Message("error"), Message("good")
        self.undo = button("Undo delete", self._undo_delete, "small")
        self.compare = button("Predicted against measured", self._turn_page)
        self.compare.setCheckable(True)
        self.export = QPushButton("Export these")
        self.export.setMenu(self._export_menu())
        self._fill_actions()
        self._hint = label("Every prediction, import and plate is kept here.", "muted")
        self._hint.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._right = QStackedWidget()
        for page in (self._hint, self.card):
            self._right.addWidget(page)
        head = across(
            label("Notebook", "title"),
            (self.count, 1),
            self.undo,
            self.compare,
            self.export,
            gap=10,
        )
        body = across((self.hits, 4), (self._right, 7), gap=10)
        strip = ProgressStrip(self.worker)
        self.setLayout(down(head, self.bar, self.error, self.done, strip, (body, 1), margin=12))
        self.undo.hide()
        self.bar.changed.connect(self.refresh)
        self.hits.answered.connect(self._show_count)
        self.hits.refused.connect(self._refuse)
        self.hits.currentRowChanged.connect(self._choose)
        self.card.save_wanted.connect(self._save_then)
        self.indexer.caught_up.connect(lambda: self.refresh() if self._is_partial else None)
        QShortcut(QKeySequence.StandardKey.Find, self, self.bar.text.setFocus)
        QShortcut(QKeySequence.StandardKey.Undo, self, self._undo_delete)
        QShortcut(
            QKeySequence.StandardKey.Delete,
            self.hits,
            self._delete,
            context=Qt.ShortcutContext.WidgetShortcut,
        )

    @cached_property
    def track_record(self) -> "TrackRecord":
        from rxndesk.ui.notebook.track_record import TrackRecord

        self._right.addWidget(made := TrackRecord())
        return made

    def refresh(self) -> None:
        self.done.say("")
        try:
            self._search = self.bar.search
        except RxnDeskError as error:
            self._refuse(str(error))
            return
        self.error.say("")
        self.hits.search(self._search)
        self._turn_page()

    def open_entry(self, entry_id: int) -> None:
        """Anything typed into the last one is saved first."""

        def ask() -> None:
            self._pages.ask(notes.OpenEntry(entry_id), self._show_page, self.error.say)

        self.compare.setChecked(False)
        self._save_then(ask)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        if not event.spontaneous():
            self.refresh()
            self._list_facets()
            self.indexer.wake()

    def hideEvent(self, event: QHideEvent) -> None:
        if self.isEnabled():
            self._save_then()
        super().hideEvent(event)

    def _fill_actions(self) -> None:
        more, menu = QPushButton("More"), QMenu(self)
        more.setObjectName("small")
        self._reopen = add_action(menu, "Open the &prediction", self._open_prediction)
        add_action(menu, "Find &similar entries", self._find_similar)
        add_action(menu, "Save as P&DF…", self._save_pdf)
        add_action(menu, "De&lete entry", self._delete)
        more.setMenu(menu)
        self.copy = button("Copy picture", self._copy, "small")
        for one in (self.copy, more):
            self.card.actions_row.addWidget(one)

    def _export_menu(self) -> QMenu:
        def export(path: str) -> None:
            self.worker.run(Export(self._search, path), self.done.say, self.error.say)

        menu = QMenu(self)
        for name, suffix in _EXPORTS.items():
            asked = "Export the entries", f"{name} (*.{suffix})", export, f"notebook.{suffix}"
            add_action(menu, f"As {name}…", partial(choose_file, self, *asked))
        return menu

    def _list_facets(self) -> None:
        self._client.ask(notes.ListFacets(), self.bar.show_facets, self.error.say)

    def _refuse(self, reason: str) -> None:
        self.hits.forget()
        self.count.clear()
        self.error.say(reason)

    def _show_count(self, hits: notes.Hits) -> None:
        found = self.hits.count()
        self._total = hits.total if found == len(hits.hits) else self._total
        self._is_partial = bool(hits.unindexed)
        total = found if self._total is None else self._total
        more = " or more" if self._total is None and self.hits.has_more else ""
        waiting = f"; {hits.unindexed:,} new ones are still being read" if hits.unindexed else ""
        self.count.setText(f"{total:,}{more} {'entry' if total == 1 else 'entries'}{waiting}")
        if hits.unindexed:
            self.indexer.wake()
        if self.card.page is None and found and self._pages.is_idle:
            self._pages.ask(
                notes.OpenEntry(self.hits.things[0].entry_id), self._show_page, self.error.say
            )
        self._mark()

    def _mark(self) -> None:
        numbers = [hit.entry_id for hit in self.hits.things]
        own = self.card.page.entry_id if self.card.page else None
        if own in numbers and self.hits.currentRow() != numbers.index(own) and self._pages.is_idle:
            with QSignalBlocker(self.hits):
                self.hits.setCurrentRow(numbers.index(own))

    def _choose(self, row: int) -> None:
        if row >= 0:
            self.open_entry(self.hits.things[row].entry_id)

    def _show_page(self, page: notes.Page | None) -> None:
        self.card.show_page(page)
        self._reopen.setEnabled(bool(page and page.frozen))
        self._mark()
        self._turn_page()

    def _turn_page(self) -> None:
        if self.compare.isChecked():
            self._right.setCurrentWidget(record := self.track_record)
            asked = notes.CompareYields(self._search)
            self._plots.ask(asked, lambda found: record.show_points(found.points), self.error.say)
        else:
            self._right.setCurrentWidget(self.card if self.card.page else self._hint)

    def _save_then(self, go_on: Callable[[], object] = lambda: None) -> None:
        def saved(page: notes.Page) -> None:
            if self.card.changes == changes:  # or else more has been typed since
                self.card.show_page(page)
                self.card.saved.setText("Saved")
            self.hits.update_hit(page.hit)
            self._list_facets()
            go_on()

        if (changes := self.card.changes) is None:
            go_on()
        else:
            self._client.ask(changes, saved, self.card.error.say)

    def _delete(self) -> None:
        def delete(number: int) -> None:
            self._set_deleted(number, True)
            self._show_page(None)

        if self.card.page:
            self._save_then(partial(delete, self.card.page.entry_id))

    def _undo_delete(self) -> None:
        if self._deleted:
            self._set_deleted(number := self._deleted[-1], False)
            self.open_entry(number)

    def _set_deleted(self, number: int, deleted: bool) -> None:
        def done(_reply: object) -> None:
            self._deleted = [one for one in self._deleted if one != number] + [number] * deleted
            self.undo.setVisible(bool(self._deleted))
            self.refresh()
            self.log_changed.emit()

        self._client.ask(notes.DeleteEntry(number, deleted), done, self.error.say)

    def _open_prediction(self) -> None:
        if self.card.page:
            self.prediction_wanted.emit(self.card.page.entry_id)

    def _find_similar(self) -> None:
        if selection := self.card.selection:
            self.bar.look_for(selection.reaction.smiles)

    def _copy(self) -> None:
        if selection := self.card.selection:
            QGuiApplication.clipboard().setMimeData(clipboard_content(selection, "PNG"))
            self.card.saved.setText("Copied the picture")

    def _save_pdf(self) -> None:
        def write(path: str) -> None:
            try:
                if self.card.page:
                    write_page(self.card.page, self.card.selection, Path(path))
                    self.done.say(f"Saved {path}")
            except RxnDeskError as error:
                self.error.say(str(error))

        self._save_then(
            partial(choose_file, self, "Save the page", "PDF (*.pdf)", write, "entry.pdf")
        )
