"""The log beside the workspace: newest first, and more as it is scrolled."""

from datetime import date

from PySide6.QtCore import QRectF, QSignalBlocker, QSize, Signal
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QWidget

from rxndesk.prediction.wording import confidence_text
from rxndesk.service.messages import ListLog, LogPage, LogRow
from rxndesk.ui import theme
from rxndesk.ui.client import Client, Latest
from rxndesk.ui.parts import Message, down, label
from rxndesk.ui.tiles import TileList, paint_molecule, paint_text, subscripted


class LogList(TileList[LogRow]):
    def tile_size(self, thing: LogRow) -> QSize:
        return QSize(0, 68)

    def describe(self, thing: LogRow) -> str:
        listed = thing.listed
        return f"Entry {listed.id}: {thing.formula}, {_outcome(thing)}\n{listed.conditions}".strip()

    def paint_tile(self, painter: QPainter, area: QRectF, thing: LogRow) -> None:
        muted = theme.current().muted
        paint_molecule(
            painter, QRectF(area.x() + 4, area.y() + 4, 76, area.height() - 8), thing.structure, 0.5
        )
        text = area.adjusted(86, 7, -4, 0)
        when = thing.listed.created.astimezone()
        paint_text(painter, text, subscripted(thing.formula), bold=True)
        paint_text(painter, text.translated(0, 18), _outcome(thing), colour=muted, pixels=11)
        day = when.strftime("%d %b, %H:%M" if when.year == date.today().year else "%d %b %Y")
        paint_text(painter, text.translated(0, 34), day, colour=muted, pixels=11)


class LogPanel(QWidget):
    entry_chosen = Signal(int)

    def __init__(self, client: Client) -> None:
        super().__init__()
        self._requests = Latest(client)
        self._has_more = False
        self._open_entry: int | None = None
        self.entries = LogList("Log")
        self.entries.itemSelectionChanged.connect(self._choose)
        self.entries.verticalScrollBar().valueChanged.connect(self._extend_at_the_end)
        self._hint = label("Every prediction is kept here.", "muted", wrap=True)
        self.problem = Message("error")
        self.setLayout(down(label("Log", "heading"), self._hint, self.problem, (self.entries, 1)))

    def refresh(self) -> None:
        self._has_more = False
        self._requests.ask(ListLog(), self._show_first_page, self.problem.say)

    def mark(self, entry_id: int | None) -> None:
        """Show which entry is open, without opening it again."""
        self._open_entry = entry_id
        ids = [row.listed.id for row in self.entries.things]
        with QSignalBlocker(self.entries):
            self.entries.setCurrentRow(ids.index(entry_id) if entry_id in ids else -1)

    def _show_first_page(self, page: LogPage) -> None:
        with QSignalBlocker(self.entries):
            self.entries.show_things(())
        self._add_page(page)
        self._hint.setVisible(not page.rows)
        self.problem.say("")
        self.mark(self._open_entry)

    def _add_page(self, page: LogPage) -> None:
        self.entries.add_things(page.rows)
        self._has_more = not page.is_last

    def _extend_at_the_end(self, position: int) -> None:
        if self._has_more and position == self.entries.verticalScrollBar().maximum():
            self._has_more = False
            oldest = self.entries.things[-1].listed.id
            self._requests.ask(ListLog(oldest), self._add_page, self.problem.say)

    def _choose(self) -> None:
        for index in self.entries.selectedIndexes():
            self.entry_chosen.emit(self.entries.things[index.row()].listed.id)


def _outcome(row: LogRow) -> str:
    listed = row.listed
    if listed.confidence is None:
        return "No sure product"
    return f"{confidence_text(listed.confidence)} likely"
