import pytest
from PySide6.QtWidgets import QWidget

from rxndesk.progress import Step
from rxndesk.ui.child import STOPPED
from rxndesk.ui.progress_strip import ProgressStrip
from rxndesk.ui.worker import CANCELLED, Worker
from tests.ui.tasks import Count, Crash


@pytest.fixture
def worker(qtbot):
    qtbot.addWidget(parent := QWidget())
    yield (worker := Worker(parent))
    worker.close()
    assert not worker.process.is_running


def test_tasks_answer_in_turn_whatever_befalls_the_one_before(worker, qtbot):
    answers = []
    for task in (Count(2), Count(-1), Crash(), Count(3)):
        worker.run(task, answers.append, answers.append)
    qtbot.waitUntil(lambda: worker.is_idle, timeout=30_000)
    assert answers == [
        Step("Counted", 2),
        "It cannot count backwards.",
        STOPPED,
        Step("Counted", 3),
    ]


@pytest.mark.parametrize(("pause", "survives"), [(0.01, True), (600, False)])
def test_cancel_stops_a_task_even_if_it_never_looks_up(worker, qtbot, pause, survives):
    qtbot.addWidget(strip := ProgressStrip(worker))
    answers = []
    worker.run(Count(100_000, pause), answers.append, answers.append)
    qtbot.waitUntil(lambda: "of 100,000" in strip.doing.text(), timeout=30_000)
    strip.cancel.click()
    qtbot.waitUntil(lambda: worker.is_idle, timeout=30_000)
    assert (answers, worker.process.is_running, strip.isVisible()) == ([CANCELLED], survives, False)
