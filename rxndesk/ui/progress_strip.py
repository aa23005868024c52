"""What a worker is doing, with a bar and Cancel. It shows only while there is work."""

import time

from PySide6.QtWidgets import QProgressBar, QWidget

from rxndesk.progress import Step
from rxndesk.ui.parts import across, button, label
from rxndesk.ui.worker import Worker

_SECONDS_TO_JUDGE = 2


class ProgressStrip(QWidget):
    def __init__(self, worker: Worker) -> None:
        super().__init__()
        self.doing, self.bar = label(style="muted"), QProgressBar(textVisible=False)
        self.cancel = button("Cancel", worker.cancel, "small")
        self.setLayout(across(self.doing, (self.bar, 1), self.cancel))
        self._starts: dict[int, tuple[float, int]] = {}
        self.hide()
        worker.progressed.connect(self._show_step)
        worker.busy_changed.connect(self._show_busy)

    def _show_busy(self, busy: bool) -> None:
        self._starts.clear()
        self._show_step(Step("Working"))
        self.setVisible(busy)

    def _show_step(self, step: Step) -> None:
        self.doing.setText(f"{step}{self._time_left(step)}")
        self.bar.setRange(0, step.total)
        self.bar.setValue(step.done)

    def _time_left(self, step: Step) -> str:
        """A count is known by its total, since other steps may come in between."""
        now = time.monotonic()
        began, first = self._starts.setdefault(step.total, (now, step.done))
        if step.done <= first:
            self._starts[step.total] = now, step.done
        if step.done <= first or not step.total or now - began < _SECONDS_TO_JUDGE:
            return ""
        seconds = (now - began) * (step.total - step.done) / (step.done - first)
        left = f"{seconds / 60:.0f} min" if seconds >= 90 else f"{seconds:.0f} s"
        return f", about {left} left"
