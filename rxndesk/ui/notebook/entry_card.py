"""One entry: its scheme and frozen prediction, and what the chemist writes beside them."""

from PySide6.QtCore import QEvent, Signal
from PySide6.QtWidgets import QPlainTextEdit

from rxndesk.models.yields import YieldKind
from rxndesk.prediction.wording import KIND_NAMES
from rxndesk.service.notebook_messages import Page, WriteEntry
from rxndesk.store.listing import Writing
from rxndesk.ui import theme
from rxndesk.ui.forms import Choice, field, titled
from rxndesk.ui.parts import STRETCH, Card, Message, across, button, down, label
from rxndesk.ui.predict.selection import DEFAULT_RADIUS, Selection
from rxndesk.ui.scheme_view import SchemeView


class EntryCard(Card):
    save_wanted = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.page: Page | None = None
        self._typed: dict[YieldKind, str] = {}
        self.title, self.logged = Message("heading"), label(style="muted")
        self.view, self.conditions, self.frozen = SchemeView(), Message(""), Message("good")
        self.result, self.kind = field("Result", "64, >95 or trace"), Choice("Kind", KIND_NAMES)
        self.day, self.notebook_page = field("Run on", "2026-01-31"), field("Notebook page")
        self.project, self.tags = field("Project"), field("Tags", "parted by commas")
        self.notes = QPlainTextEdit(tabChangesFocus=True)
        self.notes.setMaximumHeight(64)
        self.notes.setAccessibleName("Notes")
        self.save = button("Save", self.save_wanted.emit, "primary")
        self.error, self.saved = Message("error"), label(style="muted")
        self.actions_row = across(gap=4)
        self.setLayout(
            down(
                across((self.title, 1), self.logged, self.actions_row),
                (self.view, 1),
                self.conditions,
                self.frozen,
                across(*((titled(one), 1) for one in (self.result, self.kind, self.day))),
                across(
                    *((titled(one), 1) for one in (self.notebook_page, self.project, self.tags))
                ),
                titled(self.notes),
                self.error,
                across(STRETCH, self.saved, self.save),
                gap=6,
                margin=12,
            )
        )
        self.kind.activated.connect(self._show_result)
        self.result.textEdited.connect(lambda text: self._typed.update({self.kind.value: text}))
        for line in (self.result, self.day, self.notebook_page, self.project, self.tags):
            line.returnPressed.connect(self.save_wanted)
            line.textEdited.connect(self.saved.clear)
        self.notes.textChanged.connect(self.saved.clear)

    @property
    def selection(self) -> Selection | None:
        shown = self.page and self.page.shown
        return Selection.of(shown, DEFAULT_RADIUS) if shown else None

    @property
    def changes(self) -> WriteEntry | None:
        """What has been typed and not saved."""
        if (page := self.page) is None:
            return None
        writing = Writing(
            self.project.text().strip(),
            self.notebook_page.text().strip(),
            page.writing.performed_on,
            tuple(filter(None, (tag.strip(" #") for tag in self.tags.text().split(",")))),
            self.notes.toPlainText() if self.notes.document().isModified() else page.writing.notes,
        )
        results = {k: text for k, text in self._typed.items() if text != page.results.get(k, "")}
        is_same = writing == page.writing and self.day.text() == str(writing.performed_on or "")
        if is_same and not results:
            return None
        return WriteEntry(page.entry_id, writing, self.day.text(), results)

    def show_page(self, page: Page | None) -> None:
        self.page = page
        self.error.say("")
        if page is None:
            return
        self._typed = dict(page.results)
        self.title.say(page.title)
        self.logged.setText(f"logged {page.logged.astimezone():%d %b %Y, %H:%M}")
        self.conditions.say(page.conditions)
        self.frozen.say("Predicted: " + "\n".join(page.frozen) if page.frozen else "")
        self.kind.choose(next(iter(page.results), YieldKind.ISOLATED))
        self._show_result()
        writing = page.writing
        self.day.setText(str(writing.performed_on or ""))
        self.notebook_page.setText(writing.page)
        self.project.setText(writing.project)
        self.tags.setText(", ".join(writing.tags))
        self.notes.setPlainText(writing.notes)
        self.notes.document().setModified(False)
        self._draw()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() in theme.CHANGES and self.layout():
            self._draw()

    def _show_result(self) -> None:
        self.result.setText(self._typed.get(self.kind.value, ""))

    def _draw(self) -> None:
        self.view.setVisible(self.selection is not None)
        if selection := self.selection:
            self.view.show_svg(selection.svg(theme.current().pictures))
