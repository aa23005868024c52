"""What to look for."""

from datetime import date

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QCheckBox, QLineEdit

from rxndesk.errors import InputError
from rxndesk.service.notebook_messages import Facets
from rxndesk.store.listing import LogFilter, Search
from rxndesk.ui.forms import Choice, field
from rxndesk.ui.parts import Card, across, down

_PAUSE_MS = 250
_WAYS = {"substructure": "Contains", "like": "Is like"}
_HINTS = {"substructure": "a substructure, as SMILES or SMARTS", "like": "a reaction or a molecule"}


class SearchBar(Card):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.text = field("Search", "Search conditions, notes, pages and tags")
        self.way, self.structure = Choice("Way to match", _WAYS), field("Structure")
        self.project, self.tag = Choice("Project"), Choice("Tag")
        self.since, self.until = field("From", "From 2026-01-31"), field("To", "To 2026-12-31")
        self.measured = QCheckBox("With a result")
        self.way.setMinimumContentsLength(9)
        self.show_facets(Facets((), ()))
        self._show_hint()
        first = across((self.text, 2), self.way, (self.structure, 3))
        second = across(self.project, self.tag, self.since, self.until, self.measured)
        self.setLayout(down(first, second, margin=10))
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self.changed)
        for line in (self.text, self.structure, self.since, self.until):
            line.setClearButtonEnabled(True)
            line.textEdited.connect(lambda: self._pause.start())
            line.returnPressed.connect(self._change_now)
        for choice in (self.way, self.project, self.tag):
            choice.activated.connect(self._change_now)
        self.measured.clicked.connect(self._change_now)

    @property
    def search(self) -> Search:
        """Raises InputError for a day that cannot be read."""
        structure = self.structure.text().strip()
        return Search(
            self.text.text(),
            structure if self.way.value == "substructure" else "",
            structure if self.way.value == "like" else "",
            self.tag.value,
            self.measured.isChecked(),
            LogFilter(
                tuple(filter(None, [self.project.value])),
                since=_day(self.since),
                until=_day(self.until),
            ),
        )

    def show_facets(self, facets: Facets) -> None:
        self.project.offer(
            {"": "All projects"} | {n: n for n in facets.projects}, self.project.value
        )
        self.tag.offer({"": "All tags"} | {name: name for name in facets.tags}, self.tag.value)

    def look_for(self, reaction: str) -> None:
        self.way.choose("like")
        self.structure.setText(reaction)
        self._change_now()

    def _change_now(self) -> None:
        self._pause.stop()
        self._show_hint()
        self.changed.emit()

    def _show_hint(self) -> None:
        self.structure.setPlaceholderText(_HINTS[self.way.value])


def _day(line: QLineEdit) -> date | None:
    try:
        return date.fromisoformat(text) if (text := line.text().strip()) else None
    except ValueError:
        raise InputError(f"“{text}” is not a day. Write it like 2026-01-31.") from None
