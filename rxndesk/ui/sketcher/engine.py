"""Ketcher's web view, cut off from the network. Importing this module loads QtWebEngine."""

import logging
from pathlib import Path

from PySide6.QtCore import QObject, Qt, QUrl, Signal, Slot
from PySide6.QtWebChannel import QWebChannel
from PySide6.QtWebEngineCore import (
    QWebEngineNavigationRequest,
    QWebEnginePage,
    QWebEngineProfile,
    QWebEngineSettings,
    QWebEngineUrlRequestInfo,
    QWebEngineUrlRequestInterceptor,
)
from PySide6.QtWebEngineWidgets import QWebEngineView
from PySide6.QtWidgets import QWidget

# Ketcher's toolbars are made for a full browser window; at this scale they fit a 430 px pane.
_ZOOM = 0.8

_log = logging.getLogger(__name__)


class Bridge(QObject):
    """All that the page can see of the application. Its other end is editor.js."""

    drawing_sent = Signal(int, str)

    started = Signal()
    changed = Signal(int, str)
    complained = Signal(str)

    @Slot()
    def report_ready(self) -> None:
        self.started.emit()

    @Slot(int, str)
    def report_change(self, revision: int, ket: str) -> None:
        self.changed.emit(revision, ket)

    @Slot(str)
    def report_error(self, message: str) -> None:
        self.complained.emit(message)


class KetcherView(QWebEngineView):
    """Shows the bundle's page, and nothing else."""

    failed = Signal(str)

    def __init__(self, index: Path, parent: QWidget) -> None:
        super().__init__(parent)
        self._home = QUrl.fromLocalFile(index)
        self.bridge = Bridge(self)
        profile = QWebEngineProfile()  # Without a name, it keeps nothing on disk.
        # Qt does not own the interceptor; without this reference it would stop blocking, silently.
        self._interceptor = _BundleOnly(index.parent, self)
        profile.setUrlRequestInterceptor(self._interceptor)
        page = _QuietPage(profile, self)
        profile.setParent(self)  # Children die in order, and a profile must outlive its page.
        channel = QWebChannel(page)
        channel.registerObject("bridge", self.bridge)
        page.setWebChannel(channel)
        page.navigationRequested.connect(self._stay_home)
        page.loadFinished.connect(self._check_load)
        page.renderProcessTerminated.connect(self._report_crash)
        self.setPage(page)
        self._configure()
        self.load(self._home)

    def _configure(self) -> None:
        attribute = QWebEngineSettings.WebAttribute
        self.settings().setAttribute(attribute.JavascriptCanAccessClipboard, True)
        self.settings().setAttribute(attribute.JavascriptCanPaste, True)
        self.settings().setAttribute(attribute.JavascriptCanOpenWindows, False)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self.setAcceptDrops(False)  # A dropped file is for the window to read.

    def _stay_home(self, request: QWebEngineNavigationRequest) -> None:
        if request.url() != self._home:
            request.reject()

    def _check_load(self, succeeded: bool) -> None:
        self.page().loadFinished.disconnect(self._check_load)  # A refused link also "fails".
        if succeeded:
            self.setZoomFactor(_ZOOM)
        else:
            self.failed.emit("its page did not load")

    def _report_crash(self, _: QWebEnginePage.RenderProcessTerminationStatus, code: int) -> None:
        self.failed.emit(f"the web engine's process ended unexpectedly (code {code})")


class _BundleOnly(QWebEngineUrlRequestInterceptor):
    def __init__(self, folder: Path, parent: QObject) -> None:
        super().__init__(parent)
        self._folder = QUrl.fromLocalFile(folder)

    def interceptRequest(self, info: QWebEngineUrlRequestInfo) -> None:
        url = info.requestUrl()
        if not (url.scheme() in {"qrc", "data", "blob"} or self._folder.isParentOf(url)):
            info.block(True)


class _QuietPage(QWebEnginePage):
    def javaScriptConsoleMessage(
        self,
        level: QWebEnginePage.JavaScriptConsoleMessageLevel,
        message: str,
        line: int,
        source: str,
    ) -> None:
        _log.debug("%s:%d: %s", source, line, message)
