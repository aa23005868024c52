"""The sketcher as the window sees it: schemes in, schemes out."""

from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QLabel, QPushButton, QStackedLayout, QVBoxLayout, QWidget

from rxndesk.chem.formats import Scheme, read_ket, write_ket
from rxndesk.errors import InputError
from rxndesk.paths import resource
from rxndesk.ui.sketcher.startup import allow_running_as_root

if TYPE_CHECKING:
    from rxndesk.ui.sketcher.engine import KetcherView

EDIT_DELAY_MS = 300
LOAD_TIMEOUT_MS = 90_000

_EMPTY_KET = '{"root": {"nodes": []}}'


class Sketcher(QWidget):
    """A reaction editor, which starts its web engine when it is first shown.

    Signals:
        edited(Scheme | None): the user changed the drawing; None if they emptied it.
        rejected(str): the drawing cannot be read, and why. It stays as it is.
        ready(): the editor can be used. It comes again after a restart.
        failed(str): the editor cannot run, and why. The widget shows this too.
    """

    edited = Signal(object)
    rejected = Signal(str)
    ready = Signal()
    failed = Signal(str)

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._view: KetcherView | None = None
        self._was_shown = self._is_ready = False
        self._scheme: Scheme | None = None
        # The drawing is kept here to outlive a crash. It is None until the scheme is laid out.
        self._ket: str | None = None
        self._matches_scheme = True
        self._is_page_stale = False
        self._revision = 0
        self._edit_timer = QTimer(self, singleShot=True, interval=EDIT_DELAY_MS)
        self._edit_timer.timeout.connect(self._read_drawing)
        self._load_timer = QTimer(self, singleShot=True, interval=LOAD_TIMEOUT_MS)
        self._load_timer.timeout.connect(self._give_up)
        self._status = _Status()
        self._status.retry.clicked.connect(self._start)
        # The page lies under the status while it loads, because it needs its true size.
        self._stack = QStackedLayout(self)
        self._stack.setStackingMode(QStackedLayout.StackingMode.StackAll)
        self._stack.addWidget(self._status)

    @property
    def is_ready(self) -> bool:
        return self._is_ready

    def set_scheme(self, scheme: Scheme | None, ket: str | None = None) -> None:
        """Replace the drawing, without `edited`. If it shows this already, it is left as drawn.

        `ket` is the scheme already laid out, which for a large molecule takes seconds.
        """
        if self._matches_scheme and _content(scheme) == _content(self._scheme):
            return
        self._edit_timer.stop()
        self._scheme, self._ket = scheme, ket
        self._matches_scheme = self._is_page_stale = True
        self._revision += 1
        self._send_drawing()

    def flush(self) -> None:
        """Report at once an edit that is still waiting out its delay, as before predicting."""
        if self._edit_timer.isActive():
            self._edit_timer.stop()
            self._read_drawing()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        if not self._was_shown:
            self._was_shown = True
            QTimer.singleShot(50, self, self._start)  # Let "Loading" be painted first.
        self._send_drawing()

    def _start(self) -> None:
        self._status.say("Loading the sketcher…")
        index = resource("sketcher", "dist", "index.html")
        if not index.is_file():
            self._fail(f"its files are missing from {index.parent}; install RxnDesk again")
            return
        allow_running_as_root()
        try:
            from rxndesk.ui.sketcher.engine import KetcherView
        except ImportError as error:
            self._fail(f"Qt's web engine cannot be loaded ({error})")
            return
        self._view = KetcherView(index, self)
        self._view.failed.connect(self._fail)
        self._view.bridge.started.connect(self._show_editor)
        self._view.bridge.changed.connect(self._note_change)
        self._view.bridge.complained.connect(self._pass_on_complaint)
        self._stack.addWidget(self._view)
        self._status.raise_()
        self._load_timer.start()

    def _show_editor(self) -> None:
        if self._view is None:
            return
        self._load_timer.stop()
        self._is_ready = self._is_page_stale = True
        self._status.hide()
        self.setFocusProxy(self._view)
        self._send_drawing()
        self.ready.emit()

    def _send_drawing(self) -> None:
        # A hidden page has no size to fit the drawing to.
        if self._view is None or not (self._is_ready and self.isVisible() and self._is_page_stale):
            return
        if self._ket is None:
            self._ket = write_ket(self._scheme) if self._scheme else _EMPTY_KET
        self._is_page_stale = False
        self._view.bridge.drawing_sent.emit(self._revision, self._ket)

    def _note_change(self, revision: int, ket: str) -> None:
        if revision == self._revision:
            self._ket = ket
            self._matches_scheme = False
            self._edit_timer.start()

    def _read_drawing(self) -> None:
        try:
            self._scheme = read_ket(self._ket or _EMPTY_KET)
        except InputError as error:
            self.rejected.emit(str(error))
        else:
            self._matches_scheme = True
            self.edited.emit(self._scheme)

    def _pass_on_complaint(self, message: str) -> None:
        self.rejected.emit(f"The sketcher reports a problem: {message.rstrip('.')}.")

    def _give_up(self) -> None:
        self._fail(f"it did not start within {self._load_timer.interval() / 1000:g} seconds")

    def _fail(self, reason: str) -> None:
        self._load_timer.stop()
        self._is_ready = False
        if self._view is not None:
            self._view.blockSignals(True)
            self._view.bridge.blockSignals(True)
            self._view.hide()
            self._view.deleteLater()
            self._view = None
        message = f"The sketcher is not available: {reason}."
        self._status.say(f"{message}\n\nYou can still type, paste or open a reaction.", True)
        self.failed.emit(message)


class _Status(QWidget):
    """What stands in for the editor while it loads, or when it cannot."""

    def __init__(self) -> None:
        super().__init__()
        self.setAutoFillBackground(True)
        self._label = QLabel("Loading the sketcher…", wordWrap=True)
        self._label.setTextFormat(Qt.TextFormat.PlainText)
        self._label.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.retry = QPushButton("Try again")
        layout = QVBoxLayout(self)
        layout.addStretch()
        layout.addWidget(self._label)
        layout.addWidget(self.retry, alignment=Qt.AlignmentFlag.AlignCenter)
        layout.addStretch()
        self.retry.hide()

    def say(self, text: str, offer_retry: bool = False) -> None:
        self._label.setText(text)
        self.retry.setVisible(offer_retry)
        self.show()


def _content(scheme: Scheme | None) -> object:
    return (scheme.reaction, scheme.conditions) if scheme else None
