"""The Predict workspace: from input, through the service, to results."""

from PySide6.QtCore import QMimeData, Signal
from PySide6.QtWidgets import QInputDialog, QStackedWidget, QWidget

from rxndesk.chem.formats import Scheme
from rxndesk.service.messages import Predict, Read, Reopen, Schemes, Shown
from rxndesk.ui.client import Client, Latest
from rxndesk.ui.parts import down
from rxndesk.ui.predict.drawing_link import DrawingLink
from rxndesk.ui.predict.input_card import InputCard
from rxndesk.ui.predict.results import Results
from rxndesk.ui.predict.selection import Selection
from rxndesk.ui.predict.transfer import foreign_content
from rxndesk.ui.predict.welcome import Welcome
from rxndesk.ui.sketcher import Sketcher


class PredictWorkspace(QWidget):
    shown = Signal(object)
    """The Shown prediction, or None when there is none any more."""
    prediction_asked = Signal()

    def __init__(self, client: Client) -> None:
        super().__init__()
        self._requests = Latest(client)
        self._pending: Predict | None = None
        self._has_results = False
        self.inputs, self.welcome = InputCard(client), Welcome()
        self.results, self.sketcher = Results(client), Sketcher()
        self._link = DrawingLink(client, self.inputs, self.sketcher)
        self._pages = QStackedWidget()
        for page in (self.welcome, self.results, self.sketcher):
            self._pages.addWidget(page)
        self.setLayout(down(self.inputs, (self._pages, 1), gap=10, margin=12))
        self.inputs.submitted.connect(self.predict)
        self.inputs.draw.toggled.connect(self._turn_page)
        self.inputs.reaction.pasted_whole.connect(self._predict_unless_drawing)
        self.inputs.reaction.content_offered.connect(self.read)
        self.welcome.example_chosen.connect(self._try_example)
        self.results.next_step_wanted.connect(self.start_next_step)

    @property
    def selection(self) -> Selection | None:
        return self.results.selection if self._has_results else None

    def predict(self) -> None:
        self.sketcher.flush()
        text = self.inputs.reaction.toPlainText()
        request = Predict(text, self.inputs.conditions.text(), self._link.notes)
        if self._link.problem or not text.strip():
            self._refuse(self._link.problem or "Paste, type or draw a reaction first.")
        elif request != self._pending:  # An impatient second Enter would be logged twice.
            self._ask(request)

    def reopen(self, entry_id: int) -> None:
        self._set_pending(None)
        self._requests.ask(Reopen(entry_id), self._show_reopened, self._refuse)

    def read(self, request: Read) -> None:
        """Take in a file or foreign clipboard content. If it is refused, the input stays."""
        self._set_pending(None)
        if len(request.paths) > 1:
            self.inputs.error.say(f"That is {len(request.paths)} files. Give one at a time.")
            return
        self._requests.ask(request, self._choose_scheme, self.inputs.error.say)

    def paste(self, content: QMimeData) -> None:
        """Take pasted or dropped content as the whole reaction."""
        if request := foreign_content(content):
            self.read(request)
        elif content.text().strip():
            self.inputs.reaction.replace_text(content.text().strip())
            self._predict_unless_drawing()

    def start_new(self, reaction: str = "") -> None:
        self._requests.forget()
        self.inputs.fill(reaction, "")
        self.inputs.error.say("")
        self.inputs.reaction.setFocus()
        self._show(None)

    def start_next_step(self) -> None:
        if self.selection and self.selection.option:
            self.start_new(self.selection.option.candidate.smiles)
            self.inputs.draw.setChecked(True)

    def _try_example(self, reaction: str, conditions: str) -> None:
        self.inputs.fill(reaction, conditions)
        self.predict()

    def _predict_unless_drawing(self) -> None:
        if not self.inputs.draw.isChecked():
            self.predict()

    def _choose_scheme(self, read: Schemes) -> None:
        if len(read.schemes) == 1:
            self._take_scheme(read.schemes[0])
            return
        named = {f"{n}: {s.reaction.smiles[:80]}": s for n, s in enumerate(read.schemes, start=1)}
        dialog = QInputDialog(self)
        dialog.setWindowTitle("Open a reaction")
        dialog.setLabelText(f"There are {len(named):,} reactions here. Which one?")
        dialog.setComboBoxItems(list(named))
        dialog.textValueSelected.connect(lambda name: self._take_scheme(named[name]))
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()

    def _take_scheme(self, scheme: Scheme) -> None:
        self.inputs.fill(scheme.reaction.smiles, scheme.conditions or self.inputs.conditions.text())
        self._link.notes = scheme.notes
        self._predict_unless_drawing()

    def _ask(self, request: Predict) -> None:
        self._set_pending(request)
        self._requests.ask(request, self._show_predicted, self._refuse)
        self.prediction_asked.emit()

    def _set_pending(self, request: Predict | None) -> None:
        self._pending = request
        self.inputs.show_busy(request is not None)

    def _show_predicted(self, shown: Shown) -> None:
        self.inputs.error.say("")
        self.inputs.draw.setChecked(False)
        self._show(shown)

    def _show_reopened(self, shown: Shown) -> None:
        reaction = shown.prediction.reaction
        typed = reaction.text.strip()
        self.inputs.fill(
            typed if typed and "\n" not in typed else reaction.smiles, shown.prediction.conditions
        )
        self._show_predicted(shown)

    def _refuse(self, reason: str) -> None:
        self._requests.forget()
        self.inputs.show_refusal(reason)
        self._show(None)  # The last results belong to another reaction.

    def _show(self, shown: Shown | None) -> None:
        self._set_pending(None)
        self._has_results = shown is not None
        if shown:
            self.results.show_prediction(shown)
        self._turn_page()
        self.shown.emit(shown)

    def _turn_page(self) -> None:
        self.sketcher.flush()
        resting = self.results if self._has_results else self.welcome
        self._pages.setCurrentWidget(self.sketcher if self.inputs.draw.isChecked() else resting)
        self._link.redraw()
