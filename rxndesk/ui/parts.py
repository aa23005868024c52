"""Small widgets and layouts that every workspace is built from."""

import html
from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QPushButton,
    QVBoxLayout,
    QWidget,
)

STRETCH = None
Part = QWidget | QLayout | tuple[QWidget | QLayout, int] | None
"""A widget or layout, alone or with its stretch factor, or STRETCH for empty space."""

_LONGEST_MESSAGE = 600


def label(text: str = "", style: str = "", *, wrap: bool = False) -> QLabel:
    """A label that shows text as it is. Qt's default would read `<b>` as markup."""
    made = QLabel(wordWrap=wrap)
    made.setTextFormat(Qt.TextFormat.PlainText)
    made.setObjectName(style)
    made.setText(text)
    return made


def tooltip(text: str) -> str:
    """Tooltips cannot be told to be plain, so their text is escaped."""
    return f"<p style='white-space: pre-wrap'>{html.escape(text[:_LONGEST_MESSAGE])}</p>"


def button(
    text: str, on_click: Callable[[], object], style: str = "", tip: str = ""
) -> QPushButton:
    made = QPushButton(text)
    made.setObjectName(style)
    made.setToolTip(tip)
    made.setCursor(Qt.CursorShape.PointingHandCursor)
    made.clicked.connect(lambda: on_click())
    return made


def across(*parts: Part, gap: int = 8, margin: int = 0) -> QBoxLayout:
    return _fill(QHBoxLayout(), parts, gap, margin)


def down(*parts: Part, gap: int = 8, margin: int = 0) -> QBoxLayout:
    return _fill(QVBoxLayout(), parts, gap, margin)


def page(*parts: Part) -> QWidget:
    made = QWidget()
    made.setLayout(layout := down(*parts, gap=10))
    layout.setContentsMargins(0, 8, 0, 0)
    return made


def restyle(widget: QWidget, style: str) -> None:
    widget.setObjectName(style)
    widget.style().polish(widget)


class Card(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("card")


class Message(QLabel):
    """An error or a warning that takes no room until there is something to say."""

    def __init__(self, style: str) -> None:
        super().__init__(wordWrap=True)
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.setObjectName(style)
        self.setMinimumWidth(1)  # A long SMILES has nowhere to wrap, and would widen the window.
        self.hide()

    def say(self, text: str) -> None:
        self.setText(text if len(text) <= _LONGEST_MESSAGE else f"{text[:_LONGEST_MESSAGE]}…")
        self.setVisible(bool(text))


def _fill(layout: QBoxLayout, parts: tuple[Part, ...], gap: int, margin: int) -> QBoxLayout:
    layout.setSpacing(gap)
    layout.setContentsMargins(margin, margin, margin, margin)
    for part in parts:
        item, stretch = part if isinstance(part, tuple) else (part, 0)
        if item is None:
            layout.addStretch(1)
        elif isinstance(item, QWidget):
            layout.addWidget(item, stretch)
        else:
            layout.addLayout(item, stretch)
    return layout
