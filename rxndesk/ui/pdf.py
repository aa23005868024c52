"""A4 pages, measured in points."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from PySide6.QtCore import QBuffer, QMarginsF, QRectF
from PySide6.QtGui import QFont, QPageLayout, QPageSize, QPainter, QPdfWriter

from rxndesk.files import replacing

_POINTS_AN_INCH = 72


@contextmanager
def pdf_file(
    path: Path, title: str, orientation: QPageLayout.Orientation
) -> Iterator[tuple[QPdfWriter, QPainter, QRectF]]:
    """The writer, its painter and the area within the margins. The file appears only when whole."""
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    pdf = QPdfWriter(buffer)
    pdf.setTitle(title)
    pdf.setResolution(_POINTS_AN_INCH)
    paper = QPageSize(QPageSize.PageSizeId.A4)
    pdf.setPageLayout(QPageLayout(paper, orientation, QMarginsF(30, 30, 30, 30)))
    with QPainter(pdf) as painter:
        yield pdf, painter, QRectF(0, 0, pdf.width(), pdf.height())
    with replacing(path) as draft:
        draft.write_bytes(bytes(buffer.data().data()))


def font(size: int) -> QFont:
    made = QFont()
    made.setPixelSize(size)
    return made
