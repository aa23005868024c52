"""Asking the service for what the window must show at once. Long jobs go to a Worker."""

from collections import deque
from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, Signal

from rxndesk.service import messages, protocol
from rxndesk.ui.child import STOPPED, Child
from rxndesk.ui.settings import BOTH

_EXIT_MS = 3000

OnReply = Callable[[Any], object]
OnRefusal = Callable[[str], object]


class Client(QObject):
    device_changed = Signal(str, str)
    """The device in use, in words, and any notice about it."""

    def __init__(self, device: str, engine: str = BOTH, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._device, self._engine = device, engine
        self.is_open = True
        self._waiting: deque[tuple[OnReply, OnRefusal]] = deque()
        self.process = Child("rxndesk.service", protocol.Reply, self)
        self.process.replied.connect(self._take)
        self.process.stopped.connect(self._refuse_waiting)

    @property
    def is_idle(self) -> bool:
        return not self._waiting

    def ask(self, request: protocol.Request, on_reply: OnReply, on_refusal: OnRefusal) -> None:
        """Exactly one of the two is called, later. A process that has died is started again."""
        if not self.process.is_running:
            self.reload_models()
        self._send(request, on_reply, on_refusal)

    def use_device(self, device: str) -> None:
        self._device = device
        self.reload_models()

    def use_engine(self, engine: str) -> None:
        self._engine = engine
        self.reload_models()

    def reload_models(self) -> None:
        """Call this when another model has been activated."""
        engine = None if self._engine == BOTH else self._engine
        self._send(messages.UseDevice(self._device, engine), _ignore, _ignore)

    def close(self) -> None:
        """Let a prediction in hand reach the log, then end the process."""
        self.is_open = False
        self._waiting.clear()
        self.process.end(_EXIT_MS)

    def _send(self, request: protocol.Request, on_reply: OnReply, on_refusal: OnRefusal) -> None:
        self._waiting.append((on_reply, on_refusal))
        self.process.send(request)

    def _take(self, reply: protocol.Reply) -> None:
        if isinstance(reply, messages.DeviceNews):
            self.device_changed.emit(reply.device, reply.notice)
        elif isinstance(reply, messages.Refused):
            self._waiting.popleft()[1](reply.reason)
        else:
            self._waiting.popleft()[0](reply)

    def _refuse_waiting(self) -> None:
        waiting, self._waiting = self._waiting, deque()
        for _, on_refusal in waiting:
            on_refusal(STOPPED)


class Latest:
    """Requests of which only the newest matters: an earlier one's reply is dropped."""

    def __init__(self, client: Client) -> None:
        self._client = client
        self._awaited: object = None

    @property
    def is_idle(self) -> bool:
        return self._awaited is None

    def ask(self, request: protocol.Request, on_reply: OnReply, on_refusal: OnRefusal) -> None:
        def take(handle: OnReply, answer: object) -> None:
            if self._awaited is ticket:
                self._awaited = None
                handle(answer)

        self._awaited = ticket = object()
        self._client.ask(request, partial(take, on_reply), partial(take, on_refusal))

    def forget(self) -> None:
        self._awaited = None


def _ignore(_reply: object) -> None:
    pass
