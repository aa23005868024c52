"""Starting the window."""

import os
import signal
import sys

from PySide6.QtWidgets import QApplication

from rxndesk.errors import RxnDeskError
from rxndesk.ui import settings, theme
from rxndesk.ui.client import Client
from rxndesk.ui.sketcher import prepare_application
from rxndesk.ui.window import MainWindow


def make_application() -> QApplication:
    # Without a screen, Qt would abort the process.
    screens = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    if sys.platform == "linux" and not any(map(os.environ.get, screens)):
        raise RxnDeskError("There is no screen to open the window on. See `rxndesk --help`.")
    prepare_application()
    application = QApplication(sys.argv[:1])
    application.setApplicationName("RxnDesk")
    application.setStyle("Fusion")
    application.styleHints().colorSchemeChanged.connect(lambda: theme.apply(settings.THEME.get()))
    return application


def open_window() -> MainWindow:
    theme.apply(settings.THEME.get())
    window = MainWindow(Client(settings.DEVICE.get(), settings.ENGINE.get()))
    window.show()
    return window


def run() -> int:
    # Python's own handler never runs inside Qt's loop.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    application = make_application()
    window = open_window()
    window.keeping.catch_faults()
    status = application.exec()
    window.deleteLater()
    return status
