"""Keeping the drawing and the typed text in step, both ways."""

from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtGui import QGuiApplication, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QWidget

from rxndesk.chem.formats import CLIPBOARD_TYPES, Scheme
from rxndesk.service.messages import Draw, Drawn
from rxndesk.ui.client import Client, Latest
from rxndesk.ui.predict.input_card import InputCard
from rxndesk.ui.sketcher import Sketcher

_TYPING_PAUSE_MS = 400


class DrawingLink(QObject):
    """The text is what gets predicted. The line of conditions is the text at the arrow."""

    def __init__(self, client: Client, inputs: InputCard, sketcher: Sketcher) -> None:
        super().__init__(sketcher)
        self.problem = ""
        """Why the drawing cannot be read, while it is newer than the text."""
        self.notes: tuple[str, ...] = ()
        """What was left out when the present text was made from a drawing or a file."""
        self._inputs, self._sketcher = inputs, sketcher
        self._at_arrow = ""
        self._readings = Latest(client)
        self._pause = QTimer(self, singleShot=True, interval=_TYPING_PAUSE_MS)
        self._pause.timeout.connect(self.redraw)
        inputs.reaction.textChanged.connect(self._reaction_typed)
        inputs.conditions.textChanged.connect(self._pause.start)
        sketcher.edited.connect(self._take_drawing)
        sketcher.rejected.connect(self._keep_drawing)
        sketcher.ready.connect(self._watch_keys)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Leave Paste to the window when the clipboard is ChemDraw's, which Ketcher cannot read."""
        return (
            event.type() == QEvent.Type.ShortcutOverride
            and isinstance(event, QKeyEvent)
            and event.matches(QKeySequence.StandardKey.Paste)
            and (content := QGuiApplication.clipboard().mimeData()) is not None
            and any(map(content.hasFormat, CLIPBOARD_TYPES))
        )

    def redraw(self) -> None:
        """Draw what is typed, if the sketcher is in view and holds no work that would be lost."""
        self._pause.stop()
        if not self._sketcher.isVisible() or self.problem:
            return
        if text := self._inputs.reaction.toPlainText().strip():
            request = Draw(text, self._inputs.conditions.text())
            self._readings.ask(request, self._draw, self._inputs.error.say)
        else:
            self._readings.forget()
            self._at_arrow = ""
            self._sketcher.set_scheme(None)

    def _watch_keys(self) -> None:
        for widget in self._sketcher.findChildren(QWidget):
            widget.installEventFilter(self)

    def _draw(self, drawn: Drawn) -> None:
        self._at_arrow = drawn.scheme.conditions
        self._sketcher.set_scheme(drawn.scheme, drawn.ket)

    def _reaction_typed(self) -> None:
        self.problem, self.notes = "", ()
        self._pause.start()

    def _take_drawing(self, scheme: Scheme | None) -> None:
        self._readings.forget()
        # Typed conditions give way only when the text at the arrow was itself changed.
        before, self._at_arrow = self._at_arrow, scheme.conditions if scheme else ""
        conditions = self._inputs.conditions.text() if before == self._at_arrow else self._at_arrow
        self._inputs.fill(scheme.reaction.smiles if scheme else "", conditions)
        self._inputs.error.say("")
        self._pause.stop()
        self.problem, self.notes = "", scheme.notes if scheme else ()

    def _keep_drawing(self, reason: str) -> None:
        self._readings.forget()
        self.problem = reason
        self._inputs.error.say(reason)
