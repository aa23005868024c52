"""What a worker is doing, with a bar and Cancel. It shows only while there is work."""

from PySide6.QtWidgets import QProgressBar, QWidget

from rxndesk.progress import Step
from rxndesk.ui.parts import across, button, label
from rxndesk.ui.worker import Worker


class ProgressStrip(QWidget):
    def __init__(self, worker: Worker) -> None:
        super().__init__()
        self.doing, self.bar = label(style="muted"), QProgressBar(textVisible=False)
        self.cancel = button("Cancel", worker.cancel, "small")
        self.setLayout(across(self.doing, (self.bar, 1), self.cancel))
        self.hide()
        worker.progressed.connect(self._show_step)
        worker.busy_changed.connect(self._show_busy)

    def _show_busy(self, busy: bool) -> None:
        self._show_step(Step("Working"))
        self.setVisible(busy)

    def _show_step(self, step: Step) -> None:
        count = f": {step.done:,} of {step.total:,}" if step.total else "…"
        self.doing.setText(f"{step.doing}{count}")
        self.bar.setRange(0, step.total)
        self.bar.setValue(step.done)
