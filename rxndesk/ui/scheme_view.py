"""The scheme as vectors: fitted to the view, or zoomed and dragged."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QMouseEvent, QPainter, QResizeEvent, QTransform, QWheelEvent
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtSvgWidgets import QGraphicsSvgItem
from PySide6.QtWidgets import QGraphicsScene, QGraphicsView

ZOOM_STEP = 1.25

_LARGEST_FIT = 1.5
_LARGEST_SCALE = 12.0


class SchemeView(QGraphicsView):
    def __init__(self) -> None:
        super().__init__()
        self.svg = ""
        self._zoom = 1.0
        self._renderer = QSvgRenderer(self)
        self._item = QGraphicsSvgItem()
        self._item.setCacheMode(QGraphicsSvgItem.CacheMode.NoCache)  # A cache is a bitmap.
        self.setScene(QGraphicsScene(self))
        self.scene().addItem(self._item)
        self.setAccessibleName("Reaction scheme")
        self.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.TextAntialiasing)
        self.setDragMode(QGraphicsView.DragMode.ScrollHandDrag)
        self.setTransformationAnchor(QGraphicsView.ViewportAnchor.AnchorUnderMouse)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setMinimumHeight(90)

    def show_svg(self, svg: str) -> None:
        self.svg = svg
        self._renderer.load(svg.encode())
        self._item.setSharedRenderer(self._renderer)
        self.setSceneRect(self._item.boundingRect())
        self.zoom(1)

    def zoom(self, factor: float) -> None:
        """Zooming out stops at the size that fits."""
        size, view = self.sceneRect().size(), self.viewport().size()
        if size.isEmpty() or view.isEmpty():
            return
        fit = min(view.width() / size.width(), view.height() / size.height(), _LARGEST_FIT)
        self._zoom = max(1.0, min(self._zoom * factor, _LARGEST_SCALE / fit))
        self.setTransform(QTransform.fromScale(fit * self._zoom, fit * self._zoom))

    def fit(self) -> None:
        self.zoom(0)

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.zoom(ZOOM_STEP ** (event.angleDelta().y() / 120))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.zoom(1)
