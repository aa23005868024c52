"""Back up and Restore, and the dialog for a fault that nothing else has caught."""

import sys
from datetime import date
from types import TracebackType

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QMessageBox, QWidget

from rxndesk.faults import reason_for
from rxndesk.service.keeping import BackUp, Restore
from rxndesk.ui.forms import choose_file, confirm, tell
from rxndesk.ui.worker import Worker

_BACKUPS = "RxnDesk backups (*.zip *.sqlite)"


class Keeping(QObject):
    restored = Signal()
    _faulted = Signal(str)

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window, self._worker = window, Worker(self)
        self._fault: QMessageBox | None = None
        self._faulted.connect(self._show_fault)

    def back_up(self) -> None:
        def write(path: str) -> None:
            self._worker.run(BackUp(path), self._tell, self._tell)

        choose_file(self._window, "Back up", _BACKUPS, write, f"RxnDesk {date.today()}.zip")

    def restore(self) -> None:
        def finish(sentence: str) -> None:
            self.restored.emit()
            self._tell(sentence)

        def ask(path: str) -> None:
            text = "The log will be replaced by the backup's. A copy of today's is kept first."
            confirm(
                self._window,
                text,
                "Restore",
                lambda: self._worker.run(Restore(path), finish, self._tell),
            )

        choose_file(self._window, "Restore a backup", _BACKUPS, ask)

    def catch_faults(self) -> None:
        """Qt hands an exception in any slot to this hook, and then carries on."""

        def hook(_kind: type, error: BaseException, _trace: TracebackType | None) -> None:
            self._faulted.emit(reason_for(error))

        sys.excepthook = hook

    def _show_fault(self, reason: str) -> None:
        """One at a time, since a fault in painting comes again with every frame."""
        if self._fault is None:
            self._fault = tell(
                self._window, "Something went wrong", f"{reason}\n\nYou can go on working."
            )
            self._fault.finished.connect(lambda: setattr(self, "_fault", None))

    def _tell(self, sentence: str) -> None:
        tell(self._window, "Backups", sentence)
