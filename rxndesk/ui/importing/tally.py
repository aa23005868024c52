"""The counts that account for every row."""

from PySide6.QtWidgets import QLabel

from rxndesk.store.listing import Counts
from rxndesk.ui.parts import Card, across, down, label

_WORDS = {
    "read": "read",
    "imported": "new",
    "updated": "updated",
    "duplicate": "already in the log",
    "held": "held",
}


class Tally(Card):
    def __init__(self) -> None:
        super().__init__()
        self.figures: dict[str, QLabel] = {name: label(style="title") for name in _WORDS}
        parts = (down(self.figures[n], label(word, "muted"), gap=0) for n, word in _WORDS.items())
        self.setLayout(across(*parts, margin=12))

    def show_counts(self, counts: Counts) -> None:
        for name, figure in self.figures.items():
            figure.setText(f"{getattr(counts, name):,}")
