"""Entries that a search found, with more fetched as they are scrolled."""

import msgspec
from PySide6.QtCore import QRectF, QSignalBlocker, QSize, Signal
from PySide6.QtGui import QPainter

from rxndesk.service.notebook_messages import Hit, Hits, SearchLog
from rxndesk.store.listing import Search
from rxndesk.ui import theme
from rxndesk.ui.client import Client, Latest
from rxndesk.ui.parts import tooltip
from rxndesk.ui.tiles import TileList, paint_molecule, paint_text

_HEIGHT = 84
_AHEAD = 6
"""The next page is asked for while this many tiles are still below the view."""


class HitList(TileList[Hit]):
    answered = Signal(object)
    """The first page's Hits, and again whenever a later page arrives."""
    refused = Signal(str)

    def __init__(self, name: str, client: Client, most: int | None = None) -> None:
        super().__init__(name)
        self._requests, self._most = Latest(client), most
        self._next: SearchLog | None = None
        self.verticalScrollBar().valueChanged.connect(self._extend)

    @property
    def has_more(self) -> bool:
        return self._next is not None

    def search(self, search: Search, without: int | None = None) -> None:
        self._ask(SearchLog(search, 0, self._most or SearchLog(search).count, without))

    def update_hit(self, hit: Hit) -> None:
        for row, old in enumerate(self.things):
            if old.entry_id == hit.entry_id:
                self.things[row] = msgspec.structs.replace(hit, likeness=old.likeness)
                self.item(row).setText(self.describe(hit))
                self.item(row).setToolTip(tooltip(self.describe(hit)))

    def forget(self) -> None:
        self._requests.forget()
        self._next = None
        self.show_things(())

    def tile_size(self, thing: Hit) -> QSize:
        return QSize(0, _HEIGHT)

    def describe(self, thing: Hit) -> str:
        return "\n".join(filter(None, [thing.title, thing.outcome, thing.conditions, thing.about]))

    def paint_tile(self, painter: QPainter, area: QRectF, thing: Hit) -> None:
        colours, width = theme.current(), min(area.width() * 0.4, 170)
        if thing.structure:
            picture = QRectF(area.x() + 4, area.y() + 4, width, area.height() - 8)
            paint_molecule(painter, picture, thing.structure, 0.65)
        text = area.adjusted(width + 12, 6, -6, 0)
        alike = "" if thing.likeness is None else f"{thing.likeness:.0%} alike · "
        outcome = colours.error if thing.has_failed else ""
        paint_text(painter, text, thing.outcome, colour=outcome, pixels=13, bold=True)
        paint_text(painter, text.translated(0, 19), thing.conditions)
        for down, line in ((37, alike + thing.title), (52, thing.about)):
            paint_text(painter, text.translated(0, down), line, colour=colours.muted, pixels=11)

    def _ask(self, request: SearchLog) -> None:
        self._next = None
        self._requests.ask(request, lambda hits: self._take(request, hits), self.refused.emit)

    def _take(self, request: SearchLog, hits: Hits) -> None:
        with QSignalBlocker(self):
            (self.add_things if request.start else self.show_things)(hits.hits)
        if hits.next_start is not None and not self._most:
            self._next = SearchLog(request.search, hits.next_start)
        self.answered.emit(hits)
        self._extend()

    def _extend(self) -> None:
        seen = self.verticalScrollBar().value() + self.viewport().height()
        if self._next and seen > (self.count() - _AHEAD) * _HEIGHT:
            self._ask(self._next)
