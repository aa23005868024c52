"""The nearest reactions that the user has a result for, failures too."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QListWidgetItem

from rxndesk.service.notebook_messages import Hits
from rxndesk.store.listing import Search
from rxndesk.ui.client import Client
from rxndesk.ui.hit_list import HitList
from rxndesk.ui.indexer import Indexer
from rxndesk.ui.parts import STRETCH, Card, Message, across, button, down, label

_MOST = 6


class Precedents(Card):
    entry_wanted = Signal(int)

    def __init__(self, client: Client) -> None:
        super().__init__()
        self._reaction = ""
        self._entry_id: int | None = None
        self.hits, self.status = HitList("Precedents", client, _MOST), Message("muted")
        self.own = button(
            "Enter result", self._open_own, "small", "Open this entry in the notebook"
        )
        header = across(label("Your precedents", "heading"), STRETCH, self.own)
        self.setLayout(down(header, self.status, (self.hits, 1), margin=12))
        self.hits.setMinimumHeight(20)
        self._indexer = Indexer(client, self)
        self._indexer.caught_up.connect(self._search)
        self.hits.answered.connect(self._show_status)
        self.hits.refused.connect(self.status.say)
        self.hits.itemActivated.connect(self._open)

    def show_for(self, reaction: str, entry_id: int | None) -> None:
        if (reaction, entry_id) != (self._reaction, self._entry_id):
            self._reaction, self._entry_id = reaction, entry_id
            self.own.setEnabled(entry_id is not None)
            self.hits.forget()
            self._search()

    def _search(self) -> None:
        self.hits.search(Search(like=self._reaction, measured_only=True), self._entry_id)

    def _show_status(self, hits: Hits) -> None:
        if hits.unindexed:
            self.status.say(f"Still looking through {hits.unindexed:,} new entries…")
            self._indexer.wake()
        else:
            self.status.say("" if hits.hits else "Nothing like this has a result in your log.")

    def _open(self, item: QListWidgetItem) -> None:
        self.entry_wanted.emit(self.hits.things[self.hits.row(item)].entry_id)

    def _open_own(self) -> None:
        if self._entry_id:
            self.entry_wanted.emit(self._entry_id)
