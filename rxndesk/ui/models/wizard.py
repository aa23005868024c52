"""The fine-tune wizard: data, set-up, training, and the verdict."""

from PySide6.QtCore import Signal

from rxndesk.models.tuning import Finding
from rxndesk.service.tuning import Inspect, ListSources, Survey, Tune
from rxndesk.ui.models.data_page import DataPage
from rxndesk.ui.models.loss_curves import LossCurves
from rxndesk.ui.models.setup_page import SetupPage
from rxndesk.ui.models.verdict_view import VerdictView
from rxndesk.ui.parts import Card, Message, down, label
from rxndesk.ui.wizard import Wizard
from training.finetune.request import Report, Source

_WHILE_TRAINING = (
    "The model is first trained without the held-out rows and tested on them, and then trained "
    "again on all rows. You can use the other workspaces meanwhile."
)


class FinetuneWizard(Wizard):
    ended = Signal(str, bool)
    """The new model's name, if there is one, and whether to activate it."""

    def __init__(self) -> None:
        self._source = Source()
        self.data, self.setup = DataPage(), SetupPage()
        self.curves, self.verdict, self.saved = LossCurves(), VerdictView(), Message("heading")
        self.training, self.result = Card(), Card()
        about = label(_WHILE_TRAINING, "muted", wrap=True)
        self.training.setLayout(down(about, (self.curves, 1), margin=18))
        self.result.setLayout(down(self.saved, (self.verdict, 1), margin=18))
        pages = {"Data": self.data, "Set-up": self.setup, "Training": self.training}
        super().__init__("Fine-tune", {**pages, "Verdict": self.result})
        self.worker.progressed.connect(self.curves.add)

    def start(self, import_id: int | None) -> None:
        """A run that is in hand goes on."""
        if self.worker.is_idle:
            self._show_data()
            self.run(ListSources(), lambda sources: self.data.show_sources(sources, import_id))

    def _show_data(self) -> None:
        self.show_page(self.data, lambda: self.ended.emit("", False), "Next", self._inspect)

    def _inspect(self) -> None:
        def show(survey: Survey) -> None:
            self.setup.show_survey(survey)
            self._show_setup()

        if (source := self.data.source) is None:
            self.error.say("Choose a file first.")
            return
        self._source = source
        self.run(Inspect(source), show)

    def _show_setup(self) -> None:
        self.show_page(self.setup, self._show_data, "Train", self._train)

    def _train(self) -> None:
        self.curves.clear()
        self.show_page(self.training, None)
        self.run(Tune(self.setup.request(self._source)), self._show_verdict, self._show_setup)

    def _show_verdict(self, report: Report) -> None:
        is_better = report.tuning.verdict.finding == Finding.BETTER
        stays = "" if is_better else " The old model stays active."
        self.saved.say(
            f"“{report.name}” is saved, trained on all {report.tuning.rows:,} rows.{stays}"
        )
        self.verdict.show_tuning(report.tuning)
        self.show_page(
            self.result,
            (lambda: self.ended.emit(report.name, False)) if is_better else None,
            "Activate" if is_better else "Finish",
            lambda: self.ended.emit(report.name, is_better),
            back_text="Not now",
        )
