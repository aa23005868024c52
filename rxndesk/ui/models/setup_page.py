"""Choosing what to predict, what to hold out, and how to train."""

from PySide6.QtWidgets import QLineEdit, QWidget

from rxndesk.models.library import LONGEST_NAME, free_name
from rxndesk.models.tuning import HoldOut, Mode, Target
from rxndesk.prediction.wording import KIND_NAMES
from rxndesk.service.tuning import Goal, Survey
from rxndesk.ui.forms import Choice, Notes, titled
from rxndesk.ui.parts import STRETCH, Card, Message, across, down, label
from training.finetune.request import Request, Source

_GOALS = KIND_NAMES | {None: "Products"}
_HOLD_OUTS = {
    HoldOut.DATE: "The latest experiments",
    HoldOut.PROJECT: "Whole projects",
    HoldOut.PRODUCT: "Whole products",
    HoldOut.RANDOM: "Rows at random (flattering)",
}
_MODES = {
    Mode.QUICK: "Quick: adapt the model, in seconds",
    Mode.FULL: "Full: train the network, in minutes",
    Mode.BOTH: "Both: average the two, in minutes",
}


class SetupPage(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._goals: list[Goal] = []
        self.goal, self.hold_out, self.mode = Choice("Predict"), Choice("Hold out"), Choice("Mode")
        self.name = QLineEdit(maxLength=LONGEST_NAME)
        self.left_out, self.tested = Message("muted"), Message("muted")
        self.about, self.notes = Message("heading"), Notes()
        self.name.setAccessibleName("Name")
        form = down(
            down(titled(self.goal), self.left_out, gap=4),
            down(titled(self.hold_out), self.tested, gap=4),
            titled(self.mode),
            titled(self.name),
            gap=16,
        )
        choices, data = Card(), Card()
        choices.setLayout(
            down(label("What should it learn?", "heading"), form, STRETCH, gap=12, margin=18)
        )
        data.setLayout(down(self.about, self.notes, gap=12, margin=18))
        self.setLayout(across((choices, 1), (data, 1), gap=12))
        self.goal.activated.connect(self._show_goal)
        self.hold_out.activated.connect(self._show_hold_out)

    def show_survey(self, survey: Survey) -> None:
        self._goals = survey.goals
        self.about.say(f"{survey.read:,} rows in {survey.name}")
        self.notes.say(survey.notes or ["Every row could be read."])
        self.goal.offer(
            {
                place: f"{_GOALS[goal.measure]} ({goal.rows:,} rows)"
                for place, goal in enumerate(survey.goals)
            }
        )
        self.name.setText(free_name("Our model"))
        self._show_goal()

    def request(self, source: Source) -> Request:
        measure, name = self._goal.measure, self.name.text().strip()
        return Request(
            source, name, Target.of(measure), measure, self.mode.value, self.hold_out.value
        )

    @property
    def _goal(self) -> Goal:
        return self._goals[self.goal.currentIndex()]

    def _show_goal(self) -> None:
        goal = self._goal
        self.left_out.say(
            f"Rows left out: {goal.left_out}." if goal.left_out else "Every row is used."
        )
        self.hold_out.offer({one: _HOLD_OUTS[one] for one in goal.hold_outs})
        self.mode.offer(_MODES if goal.measure else {Mode.FULL: _MODES[Mode.FULL]})
        self._show_hold_out()

    def _show_hold_out(self) -> None:
        goal = self._goal
        words = goal.hold_outs.get(self.hold_out.value)
        first = f"The verdict rests on {words}. Repeats stay on one side." if words else ""
        self.tested.say(" ".join([first, *goal.refusals.values()]).strip())
