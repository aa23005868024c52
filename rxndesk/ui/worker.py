"""Running a workspace's long tasks beside the window, with progress and Cancel."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar, get_type_hints

import msgspec
from PySide6.QtCore import QObject, QTimer, Signal

from rxndesk.progress import Cancelled
from rxndesk.service.tasks import Cancel, Failed, Finished, Progressed, Start, Task
from rxndesk.ui import settings
from rxndesk.ui.child import STOPPED, Child

Result = TypeVar("Result")

CANCELLED = str(Cancelled())

_GRACE_MS = 1500
"""A task that has not stopped this long after Cancel is killed. Its transaction rolls back."""


@dataclass(frozen=True)
class _Order:
    task: Task[Any]
    on_result: Callable[[Any], object]
    on_failure: Callable[[str], object]


class Worker(QObject):
    """The process starts with the first task and stays, so torch is loaded only once."""

    progressed = Signal(object)
    """A Step of the task in hand."""
    busy_changed = Signal(bool)

    def __init__(self, parent: QObject) -> None:
        """The main window closes every Worker among its descendants."""
        super().__init__(parent)
        self._orders: deque[_Order] = deque()
        self.process = Child("rxndesk.service.worker", Progressed | Finished | Failed, self)
        self.process.replied.connect(self._take)
        self.process.stopped.connect(self._take_stop)
        self._cancelling = False
        self._deadline = QTimer(self, singleShot=True, interval=_GRACE_MS)
        self._deadline.timeout.connect(self.process.kill)

    @property
    def is_idle(self) -> bool:
        return not self._orders

    def run(
        self,
        task: Task[Result],
        on_result: Callable[[Result], object],
        on_failure: Callable[[str], object],
    ) -> None:
        """Tasks run in turn. Exactly one of the two is called, later."""
        self._orders.append(_Order(task, on_result, on_failure))
        if len(self._orders) == 1:
            self.busy_changed.emit(True)
            self._start_next()

    def cancel(self) -> None:
        """The task in hand fails with CANCELLED, unless it finishes first."""
        if self._orders and not self._cancelling:
            self._cancelling = True
            self._deadline.start()
            self.process.send(Cancel())

    def close(self) -> None:
        self._orders.clear()
        self.process.end(_GRACE_MS)

    def _start_next(self) -> None:
        task = self._orders[0].task
        name = f"{type(task).__module__}:{type(task).__qualname__}"
        self.process.send(
            Start(name, msgspec.Raw(msgspec.json.encode(task)), settings.DEVICE.get())
        )

    def _take(self, reply: Progressed | Finished | Failed) -> None:
        if isinstance(reply, Progressed):
            self.progressed.emit(reply.step)
            return
        order = self._orders.popleft()
        self._cancelling = False
        self._deadline.stop()
        if self._orders:
            self._start_next()
        else:
            self.busy_changed.emit(False)
        if isinstance(reply, Failed):
            order.on_failure(reply.reason)
        else:
            result_type = get_type_hints(order.task.run)["return"]
            order.on_result(msgspec.json.decode(reply.result, type=result_type))

    def _take_stop(self) -> None:
        if self._orders:
            self._take(Failed(CANCELLED if self._cancelling else STOPPED))
