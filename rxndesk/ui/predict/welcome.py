"""The empty state: what to do, and examples to click."""

from dataclasses import dataclass

import msgspec
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QGridLayout, QPushButton

from rxndesk.paths import resource
from rxndesk.ui.parts import STRETCH, Card, across, button, down, label


@dataclass(frozen=True)
class Example:
    title: str
    reaction: str
    conditions: str


class Welcome(Card):
    example_chosen = Signal(str, str)

    def __init__(self) -> None:
        super().__init__()
        listed = msgspec.toml.decode(
            resource("examples.toml").read_bytes(), type=dict[str, list[Example]]
        )
        self.examples = [self._button(example) for example in listed["example"]]
        grid = QGridLayout()
        grid.setSpacing(10)
        for place, example in enumerate(self.examples):
            grid.addWidget(example, *divmod(place, 2))
        words = (
            label("What will this reaction give?", "title"),
            label("Paste or draw it above, or drop a ChemDraw, RXN or MOL file here.", "muted"),
            label("Everything runs on this computer: no structure leaves it.", "muted"),
        )
        for line in words:
            line.setAlignment(Qt.AlignmentFlag.AlignCenter)
        examples = across(STRETCH, down(label("Try an example", "heading"), grid), STRETCH)
        self.setLayout(down(STRETCH, down(*words, gap=6), examples, STRETCH, gap=28, margin=16))

    def _button(self, example: Example) -> QPushButton:
        made = button("", lambda: self.example_chosen.emit(example.reaction, example.conditions))
        made.setAccessibleName(example.title)
        made.setFixedSize(380, 60)
        lines = label(example.title, "heading"), label(example.conditions, "muted")
        made.setLayout(down(*lines, gap=0, margin=10))
        return made
