"""The window's one way to have work done: a child process, spoken to in lines of JSON.

A thread would not do. Loading torch and most of RDKit hold Python's lock, and the window with it.
"""

import os
import sys
from collections import deque
from collections.abc import Callable
from typing import Any

import msgspec
from PySide6.QtCore import QObject, QProcess, QProcessEnvironment, Signal

from rxndesk.service import messages

_EXIT_MS = 3000
_STOPPED = "The calculation stopped unexpectedly. Nothing was lost; try again."

OnReply = Callable[[Any], object]
OnRefusal = Callable[[str], object]


class Client(QObject):
    device_changed = Signal(str, str)
    """The device in use, in words, and any notice about it."""

    def __init__(self, device: str, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._device = device
        self._waiting: deque[tuple[OnReply, OnRefusal]] = deque()
        self._decoder = msgspec.json.Decoder(messages.Reply)
        environment = QProcessEnvironment.systemEnvironment()
        environment.insert("PYTHONPATH", os.pathsep.join(sys.path))
        self.process = QProcess(self)
        self.process.setProcessEnvironment(environment)
        self.process.setProcessChannelMode(QProcess.ProcessChannelMode.ForwardedErrorChannel)
        self.process.readyReadStandardOutput.connect(self._read)
        self.process.finished.connect(self._refuse_waiting)
        self.process.errorOccurred.connect(self._refuse_waiting)

    @property
    def is_idle(self) -> bool:
        return not self._waiting

    def ask(self, request: messages.Request, on_reply: OnReply, on_refusal: OnRefusal) -> None:
        """Exactly one of the two is called, later. A process that has died is started again."""
        if self.process.state() == QProcess.ProcessState.NotRunning:
            self.process.start(sys.executable, ["-P", "-m", "rxndesk.service"])
            self._write(messages.UseDevice(self._device), _ignore, _ignore)
        self._write(request, on_reply, on_refusal)

    def use_device(self, device: str) -> None:
        self._device = device
        self.ask(messages.UseDevice(device), _ignore, _ignore)

    def close(self) -> None:
        """Let a prediction in hand reach the log, then end the process."""
        self._waiting.clear()
        self.process.blockSignals(True)
        self.process.closeWriteChannel()
        if not self.process.waitForFinished(_EXIT_MS):
            self.process.kill()
            self.process.waitForFinished()

    def _write(self, request: messages.Request, on_reply: OnReply, on_refusal: OnRefusal) -> None:
        line = msgspec.json.encode(request) + b"\n"
        self._waiting.append((on_reply, on_refusal))
        self.process.write(line)

    def _read(self) -> None:
        while self.process.canReadLine():
            reply = self._decoder.decode(self.process.readLine().data())
            if isinstance(reply, messages.DeviceNews):
                self.device_changed.emit(reply.device, reply.notice)
            elif isinstance(reply, messages.Refused):
                self._waiting.popleft()[1](reply.reason)
            else:
                self._waiting.popleft()[0](reply)

    def _refuse_waiting(self) -> None:
        if self.process.state() == QProcess.ProcessState.NotRunning:
            waiting, self._waiting = self._waiting, deque()
            for _, on_refusal in waiting:
                on_refusal(_STOPPED)


class Latest:
    """Requests of which only the newest matters: an earlier one's reply is dropped."""

    def __init__(self, client: Client) -> None:
        self._client = client
        self._newest = 0

    def ask(self, request: messages.Request, on_reply: OnReply, on_refusal: OnRefusal) -> None:
        self._newest = number = self._newest + 1
        self._client.ask(
            request,
            lambda reply: number == self._newest and on_reply(reply),
            lambda reason: number == self._newest and on_refusal(reason),
        )

    def forget(self) -> None:
        self._newest += 1


def _ignore(_reply: object) -> None:
    pass
