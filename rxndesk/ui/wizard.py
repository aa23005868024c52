"""A workspace that goes through steps, with a worker for whatever is slow."""

from collections.abc import Callable, Mapping
from typing import TypeVar

from PySide6.QtWidgets import QStackedWidget, QWidget

from rxndesk.service.tasks import Task
from rxndesk.ui.parts import STRETCH, Message, across, button, down, label, restyle
from rxndesk.ui.progress_strip import ProgressStrip
from rxndesk.ui.worker import Worker

Result = TypeVar("Result")


class Wizard(QWidget):
    def __init__(self, title: str, pages: Mapping[str, QWidget]) -> None:
        super().__init__()
        self.worker, self.pages, self.error = Worker(self), QStackedWidget(), Message("error")
        self.strip = ProgressStrip(self.worker)
        self._steps = [label(f"{n}  {name}", "step") for n, name in enumerate(pages, start=1)]
        for page in pages.values():
            self.pages.addWidget(page)
        self._on_back: Callable[[], object] | None = None
        self._on_next: Callable[[], object] | None = None
        self.back = button("Back", lambda: self._on_back and self._on_back())
        self.next = button("Next", lambda: self._on_next and self._on_next(), "primary")
        head = across(label(title, "title"), STRETCH, *self._steps, gap=4)
        foot = across(self.back, (self.strip, 100), STRETCH, self.next, gap=16)
        self.setLayout(down(head, (self.pages, 1), self.error, foot, gap=12, margin=16))
        self.worker.busy_changed.connect(self._enable)

    def show_page(
        self,
        page: QWidget,
        on_back: Callable[[], object] | None,
        next_text: str = "",
        on_next: Callable[[], object] | None = None,
        back_text: str = "Back",
    ) -> None:
        self.pages.setCurrentWidget(page)
        for place, step in enumerate(self._steps):
            restyle(step, "step_now" if place == self.pages.currentIndex() else "step")
        self._on_back, self._on_next = on_back, on_next
        self.back.setVisible(on_back is not None)
        self.back.setText(back_text)
        self.next.setVisible(bool(next_text))
        self.next.setText(next_text)
        self.error.say("")
        self._enable()

    def run(
        self,
        task: Task[Result],
        on_result: Callable[[Result], object],
        on_failure: Callable[[], object] = lambda: None,
    ) -> None:
        def fail(reason: str) -> None:
            on_failure()
            self.error.say(reason)

        self.error.say("")
        self.worker.run(task, on_result, fail)

    def _enable(self) -> None:
        self.back.setEnabled(self.worker.is_idle)
        self.next.setEnabled(self.worker.is_idle and self._on_next is not None)
