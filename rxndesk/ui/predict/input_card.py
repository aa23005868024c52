"""Where a reaction and its conditions are entered, with errors beside them."""

from itertools import pairwise

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QGridLayout, QPushButton

from rxndesk.service.messages import Chips, ReadConditions
from rxndesk.ui.client import Client, Latest
from rxndesk.ui.parts import Card, Message, button, label
from rxndesk.ui.predict.chips import ChipRow
from rxndesk.ui.predict.conditions_edit import ConditionsEdit
from rxndesk.ui.predict.reaction_edit import ReactionEdit
from rxndesk.ui.reagents_dialog import ReagentsDialog

_TYPING_PAUSE_MS = 200


class InputCard(Card):
    submitted = Signal()

    def __init__(self, client: Client) -> None:
        super().__init__()
        self._readings = Latest(client)
        self.reaction, self.conditions, self.chips = ReactionEdit(), ConditionsEdit(), ChipRow()
        self.error, self.conditions_error = Message("error"), Message("error")
        self.draw = QPushButton("Draw")
        self.draw.setCheckable(True)
        self.draw.setToolTip("Show or hide the sketcher")
        self.predict = button("Predict", self.submitted.emit, "primary", "Predict and log (Enter)")
        self.predict.setFixedWidth(112)
        self._pause = QTimer(self, singleShot=True, interval=_TYPING_PAUSE_MS)
        self._pause.timeout.connect(self._read_conditions)
        self.reaction.submitted.connect(self.submitted)
        self.reaction.textChanged.connect(lambda: self.error.say(""))
        self.conditions.submitted.connect(self.submitted)
        self.conditions.textChanged.connect(self._conditions_changed)
        self.chips.rewritten.connect(self.conditions.replace_text)
        self.chips.definition_wanted.connect(self.edit_reagents)
        self._lay_out()

    def fill(self, reaction: str, conditions: str) -> None:
        self.reaction.replace_text(reaction)
        self.conditions.replace_text(conditions)
        self._read_conditions()

    def show_busy(self, is_busy: bool) -> None:
        self.predict.setText("Predicting…" if is_busy else "Predict")

    def show_refusal(self, reason: str) -> None:
        self.error.say(reason)
        if reason == self.conditions_error.text():  # Once is enough.
            self.conditions_error.say("")

    def edit_reagents(self, name: str = "") -> None:
        dialog = ReagentsDialog(name, self)
        dialog.changed.connect(self.conditions.forget_names)
        dialog.changed.connect(self._read_conditions)
        dialog.open()

    def _lay_out(self) -> None:
        grid = QGridLayout(self)
        grid.setContentsMargins(12, 10, 12, 10)
        grid.setHorizontalSpacing(10)
        grid.setVerticalSpacing(6)
        grid.setColumnStretch(1, 1)
        grid.addWidget(label("Reaction", "muted"), 0, 0)
        grid.addWidget(self.reaction, 0, 1)
        grid.addWidget(self.draw, 0, 2, Qt.AlignmentFlag.AlignTop)
        grid.addWidget(self.error, 1, 1)
        grid.addWidget(label("Conditions", "muted"), 2, 0)
        grid.addWidget(self.conditions, 2, 1)
        grid.addWidget(self.predict, 2, 2)
        grid.addWidget(self.conditions_error, 3, 1)
        grid.addWidget(self.chips, 4, 1, 1, 2)
        for first, second in pairwise(
            (self.reaction, self.conditions, self.predict, self.draw, self.chips)
        ):
            self.setTabOrder(first, second)

    def _conditions_changed(self) -> None:
        # Until they are read again, the chips point at words that may have moved.
        self.chips.is_stale = True
        self._pause.start()

    def _read_conditions(self) -> None:
        self._pause.stop()
        self._readings.ask(ReadConditions(self.conditions.text()), self._show_chips, self._refuse)

    def _show_chips(self, chips: Chips) -> None:
        self.conditions_error.say("")
        self.chips.show_chips(chips)
        self.chips.is_stale = chips.conditions.text != self.conditions.text()

    def _refuse(self, reason: str) -> None:
        self.conditions_error.say(reason)
        self.chips.hide()
