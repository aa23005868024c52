"""A child process that is spoken to in lines of JSON.

A thread would not do. Loading torch and most of RDKit hold Python's lock, and the window with it.
"""

import os
import sys
from typing import Any

import msgspec
from PySide6.QtCore import QObject, QProcess, QProcessEnvironment, Signal

STOPPED = "The calculation stopped unexpectedly. Nothing was lost; try again."


class Child(QProcess):
    replied = Signal(object)
    stopped = Signal()

    def __init__(self, module: str, replies: Any, parent: QObject) -> None:
        """`module` is run with `python -m`, and `replies` is the type of what it writes."""
        super().__init__(parent)
        self._decoder = msgspec.json.Decoder(replies)
        environment = QProcessEnvironment.systemEnvironment()
        environment.insert("PYTHONPATH", os.pathsep.join(sys.path))
        self.setProcessEnvironment(environment)
        self.setProgram(sys.executable)
        self.setArguments(["-P", "-m", module])
        self.setProcessChannelMode(QProcess.ProcessChannelMode.ForwardedErrorChannel)
        self.readyReadStandardOutput.connect(self._read)
        self.finished.connect(self._note_stop)
        self.errorOccurred.connect(self._note_stop)

    @property
    def is_running(self) -> bool:
        return self.state() != QProcess.ProcessState.NotRunning

    def send(self, message: msgspec.Struct) -> None:
        """A process that has not started, or has died, is started first."""
        line = msgspec.json.encode(message) + b"\n"
        if not self.is_running:
            self.start()
        self.write(line)

    def end(self, patience_ms: int) -> None:
        """Close its pipe, and kill it if it has not finished in time. It is heard from no more."""
        self.blockSignals(True)
        self.closeWriteChannel()
        if not self.waitForFinished(patience_ms):
            self.kill()
            self.waitForFinished()

    def _read(self) -> None:
        while self.canReadLine():
            self.replied.emit(self._decoder.decode(self.readLine().data()))

    def _note_stop(self) -> None:
        if not self.is_running:
            self.stopped.emit()
