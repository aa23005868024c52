"""How a fine-tuned model did on rows that it had not seen."""

from PySide6.QtWidgets import QGridLayout, QWidget

from rxndesk.models import wording
from rxndesk.models.tuning import Finding, Tuning
from rxndesk.ui.parts import STRETCH, Message, down, label, restyle
from rxndesk.ui.plots import Parity

_SIZE = 4


class VerdictView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.headline, self.tested, self.notes = Message("good"), Message(""), Message("muted")
        self.parity = Parity()
        self.cells = [
            [label(style="" if row else "muted") for _ in range(_SIZE)] for row in range(_SIZE)
        ]
        table = QGridLayout()
        for row, cells in enumerate(self.cells):
            for column, cell in enumerate(cells):
                table.addWidget(cell, row, column)
        self.setLayout(
            down(self.headline, self.tested, table, self.notes, (self.parity, 100), STRETCH)
        )

    def show_tuning(self, tuning: Tuning) -> None:
        verdict, table = tuning.verdict, wording.score_table(tuning)
        restyle(self.headline, "good" if verdict.finding == Finding.BETTER else "warning")
        self.headline.say(f"{wording.headline(verdict)}.")
        self.tested.say(wording.tested_on(verdict))
        self.notes.say(" ".join(verdict.notes))
        for row, cells in enumerate(self.cells):
            for column, cell in enumerate(cells):
                is_used = row < len(table) and column < len(table[row])
                cell.setText(table[row][column] if is_used else "")
                cell.setVisible(is_used)
        self.parity.setVisible(bool(verdict.parity))
        self.parity.show_points(verdict.parity)
