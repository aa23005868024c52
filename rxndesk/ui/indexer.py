"""Keeping the log's fingerprints up to date, between the window's other requests."""

from PySide6.QtCore import QObject, QTimer, Signal

from rxndesk.service.notebook_messages import Indexed, IndexLog
from rxndesk.ui.client import Client

_PAUSE_MS = 20


class Indexer(QObject):
    caught_up = Signal()
    """After entries that a search might have missed have been indexed."""

    def __init__(self, client: Client, parent: QObject) -> None:
        super().__init__(parent)
        self._client, self._is_working = client, False

    def wake(self) -> None:
        if not self._is_working:
            self._is_working = True
            self._ask()

    def _ask(self) -> None:
        if self._client.is_open:
            self._client.ask(IndexLog(), self._take, self._rest)

    def _take(self, indexed: Indexed) -> None:
        if indexed.left:
            QTimer.singleShot(_PAUSE_MS, self, self._ask)
        else:
            self._rest()
            self.caught_up.emit()

    def _rest(self, _reason: str = "") -> None:
        """A log that cannot be written says so wherever the user writes to it."""
        self._is_working = False
