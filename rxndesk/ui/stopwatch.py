"""Times the real window, for `python -m training benchmark window` and `notebook`.

The one argument is the time at which this process was launched, or else `notebook`.
"""

import json
import statistics
import sys
import time
from collections.abc import Callable
from typing import TYPE_CHECKING, cast

from PySide6.QtCore import QCoreApplication, QEventLoop, Qt, QTimer

from rxndesk.ui.app import make_application, open_window
from rxndesk.ui.window import MainWindow

if TYPE_CHECKING:
    from rxndesk.ui.notebook.workspace import NotebookWorkspace

_SCROLLED_PIXELS = 20_000
_SEARCHES = (
    ("substructure", "c1ccncc1"),
    ("substructure", "FC(F)(F)c1cnc(N2CCNCC2)nc1"),
    ("substructure", "C1CC12CC21CC1"),
    ("substructure", "[NX3;H2]c1[n;r5]cc[s,o]1"),
    ("like", "Clc1ccc(Br)cn1.OB(O)c1cnn(C)c1>>Cn1cc(-c2ccc(Cl)nc2)cn1"),
    ("text", "exp-4242"),
)
_PEPTIDE = "N" + "[C@@H](CC(C)C)C(=O)N" * 59 + "CC(=O)O.CC(=O)Cl"


class _Heartbeat(QTimer):
    """Beats every 2 ms while the UI thread is free, and keeps the longest gap."""

    def __init__(self) -> None:
        super().__init__(interval=2, timerType=Qt.TimerType.PreciseTimer)
        self._last, self._longest = time.perf_counter(), 0.0
        self.timeout.connect(self._beat)
        self.start()

    def take_longest_ms(self) -> int:
        longest, self._longest = self._longest, 0.0
        return round(1000 * longest)

    def _beat(self) -> None:
        now = time.perf_counter()
        self._last, self._longest = now, max(self._longest, now - self._last)


def _run_until(done: Callable[[], object]) -> None:
    while not done():
        QCoreApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
    QCoreApplication.processEvents()  # which paints


def _rest(window: MainWindow) -> None:
    end = time.perf_counter() + 0.3
    _run_until(lambda: time.perf_counter() > end and window.client.is_idle)


def _seconds_to_show(window: MainWindow, act: Callable[[], object]) -> float:
    before, start = window.workspace.selection, time.perf_counter()
    act()
    _run_until(lambda: window.workspace.selection not in (before, None))
    seconds = time.perf_counter() - start
    _rest(window)
    return seconds


def measure(launched: float) -> dict[str, float]:
    application = make_application()
    window = open_window()
    application.processEvents()
    heart = _Heartbeat()
    _run_until(window.windowHandle().isExposed)
    figures = {"window_shown_s": time.time() - launched}
    _run_until(lambda: "Loading" not in window.device.text())
    figures["models_ready_s"] = time.time() - launched
    figures["longest_stall_while_loading_ms"] = heart.take_longest_ms()
    workspace = window.workspace
    times = [_seconds_to_show(window, example.click) for example in workspace.welcome.examples]
    figures["prediction_median_s"] = statistics.median(times)
    figures["prediction_slowest_s"] = max(times)
    figures["longest_stall_while_predicting_ms"] = heart.take_longest_ms()
    workspace.inputs.fill(_PEPTIDE, "")
    _seconds_to_show(window, workspace.predict)
    figures["longest_stall_for_a_60_residue_peptide_ms"] = heart.take_longest_ms()
    workspace.start_new()
    workspace.inputs.draw.click()
    start = time.perf_counter()
    _run_until(lambda: workspace.sketcher.is_ready or time.perf_counter() > start + 60)
    figures["sketcher_ready_s"] = time.perf_counter() - start
    figures["longest_stall_while_the_sketcher_starts_ms"] = heart.take_longest_ms()
    window.close()
    return {name: round(value, 2) for name, value in figures.items()}


def measure_notebook() -> dict[str, float]:
    application = make_application()
    window = open_window()
    _run_until(lambda: "Loading" not in window.device.text())
    heart, start = _Heartbeat(), time.perf_counter()
    notebook = cast("NotebookWorkspace", window.navigation.open("Notebook"))
    _run_until(notebook.hits.count)
    figures = {"open_s": time.perf_counter() - start}
    ready: list[bool] = []
    notebook.indexer.caught_up.connect(lambda: ready.append(True))
    notebook.indexer.wake()
    _run_until(lambda: ready)
    figures["fingerprints_read_s"] = time.perf_counter() - start
    heart.take_longest_ms()
    bar, start = notebook.hits.verticalScrollBar(), time.perf_counter()
    while notebook.hits.has_more and bar.value() < _SCROLLED_PIXELS:
        bar.setValue(bar.value() + 20)
        application.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
    figures["scrolled_entries_a_second"] = notebook.hits.count() / (time.perf_counter() - start)
    figures["longest_stall_while_scrolling_ms"] = heart.take_longest_ms()
    answers: list[object] = []
    notebook.hits.answered.connect(answers.append)
    for way, text in _SEARCHES:
        _rest(window)
        notebook.bar.way.choose(way)
        notebook.bar.text.setText(text if way == "text" else "")
        notebook.bar.structure.setText("" if way == "text" else text)
        answers.clear()
        start = time.perf_counter()
        notebook.refresh()
        _run_until(lambda: answers and (notebook.hits.count() or not notebook.hits.has_more))
        figures[f"{way} {text} ({notebook.count.text()}), s"] = time.perf_counter() - start
    window.close()
    return {name: round(value, 2) for name, value in figures.items()}


if __name__ == "__main__":
    found = measure_notebook() if sys.argv[1] == "notebook" else measure(float(sys.argv[1]))
    print(json.dumps(found, indent=2))
