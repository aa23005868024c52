"""What the web engine needs of the process."""

import os
import sys

from PySide6.QtCore import QCoreApplication, Qt

_FLAGS_VARIABLE = "QTWEBENGINE_CHROMIUM_FLAGS"


def prepare_application() -> None:
    """Let the web engine be imported late. Call this before the QApplication is made."""
    QCoreApplication.setAttribute(Qt.ApplicationAttribute.AA_ShareOpenGLContexts)


def allow_running_as_root() -> None:
    """Chromium ends the process if root starts its sandbox. Everyone else keeps the sandbox."""
    flags = os.environ.get(_FLAGS_VARIABLE, "")
    if sys.platform != "win32" and os.geteuid() == 0 and "--no-sandbox" not in flags.split():
        os.environ[_FLAGS_VARIABLE] = f"{flags} --no-sandbox".strip()
