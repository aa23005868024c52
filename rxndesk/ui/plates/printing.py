"""A design as a PDF for the bench: a page for each plate, and then the key."""

import html
from collections.abc import Iterator, Sequence
from pathlib import Path

from PySide6.QtCore import QRectF, QSizeF, Qt
from PySide6.QtGui import (
    QAbstractTextDocumentLayout,
    QColor,
    QPageLayout,
    QPainter,
    QPalette,
    QPen,
    QTextDocument,
)

from rxndesk.plates.design import Design, Factor, Role, Use
from rxndesk.plates.layout import Filled, Layout, margins
from rxndesk.plates.wells import ROW_NAMES
from rxndesk.ui.pdf import font, pdf_file

_HEAD, _SIDE = 86, 110
_ROOM_FOR_NAMES = 96
_SMALLEST = 3
_CENTRED = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap


def write_pdf(design: Design, layout: Layout, path: Path) -> None:
    with pdf_file(path, design.name, QPageLayout.Orientation.Landscape) as (pdf, painter, page):
        for plate in range(1, design.plates + 1):
            wells = [one for one in layout.values() if one.well.plate == plate]
            _paint_plate(painter, page, design, plate, wells)
            pdf.newPage()
        key = QTextDocument()
        key.setDefaultFont(font(9))
        key.setHtml("".join(_key(design, layout)))
        key.setPageSize(QSizeF(page.width(), page.height()))
        painter.setPen("black")
        for number in range(key.pageCount()):
            if number:
                pdf.newPage()
                painter.translate(0, -page.height())
            _paint_text(painter, key, page.translated(0, number * page.height()))


def _paint_text(painter: QPainter, document: QTextDocument, area: QRectF) -> None:
    """In black, since a document would otherwise take the dark theme's pale ink to the paper."""
    context = QAbstractTextDocumentLayout.PaintContext()
    context.clip = area
    context.palette.setColor(QPalette.ColorRole.Text, QColor("black"))
    painter.setClipRect(area)
    document.documentLayout().draw(painter, context)


def _paint_plate(
    painter: QPainter, page: QRectF, design: Design, plate: int, wells: Sequence[Filled]
) -> None:
    def write(area: QRectF, text: str, size: float) -> None:
        room = area.adjusted(1, 0, -1, 0)
        for fitted in range(max(round(size), _SMALLEST), _SMALLEST - 1, -1):
            painter.setFont(font(fitted))
            if room.contains(painter.boundingRect(room, _CENTRED, text)):
                break
        painter.drawText(room, _CENTRED, text)

    def short(factor: Factor, level: str) -> str:
        is_roomy = design.size <= _ROOM_FOR_NAMES
        if level not in factor.stock or (is_roomy and max(map(len, level.split() or [""])) <= 18):
            return level
        return f"{factor.name} " * is_roomy + str(factor.stock.index(level) + 1)

    painter.setPen("black")
    write(QRectF(0, 0, page.width(), 20), f"{design.name}: plate {plate} of {design.plates}", 14)
    write(QRectF(0, 20, page.width(), 14), _conditions(design), 9)
    rows, columns = design.shape
    width, height = (page.width() - _SIDE) / columns, (page.height() - _HEAD) / rows
    size = min(8.0, height / 2.6, width / 4)
    by_row, by_column = margins(wells, design.varied)
    samples = [one for one in wells if one.use == Use.SAMPLE]
    factors = {factor.name: factor for factor in design.factors}
    for row in range(rows):
        levels = next((one.levels for one in samples if one.well.row == row), {})
        names = ", ".join(short(factors[n], levels[n]) for n in by_row if n in levels)
        write(QRectF(0, _HEAD + row * height, _SIDE - 18, height), names, max(size, 6))
        write(QRectF(_SIDE - 18, _HEAD + row * height, 18, height), ROW_NAMES[row], 9)
    for column in range(columns):
        levels = next((one.levels for one in samples if one.well.column == column), {})
        names = "\n".join(short(factors[n], levels[n]) for n in by_column if n in levels)
        write(QRectF(_SIDE + column * width, 36, width, _HEAD - 50), names, max(size, 6))
        write(QRectF(_SIDE + column * width, _HEAD - 14, width, 14), str(column + 1), 8)
    filled = {one.well[1:]: one for one in wells}
    for row, column in ((row, column) for row in range(rows) for column in range(columns)):
        area = QRectF(_SIDE + column * width, _HEAD + row * height, width, height)
        one = filled.get((row, column))
        painter.setPen(QPen(QColor("grey"), 0.5))
        painter.setBrush(QColor("white" if one else "gainsboro"))
        painter.drawRect(area)
        painter.setPen("black")
        if one and one.use == Use.CONTROL:
            write(area, "Control" if design.size <= _ROOM_FOR_NAMES else "C", size)
        elif one:
            # Where there is room, every well says what it holds.
            own = [
                f
                for f in design.varied
                if design.size <= _ROOM_FOR_NAMES or f.name not in by_row + by_column
            ]
            between = "\n" if design.size <= _ROOM_FOR_NAMES else "·"
            write(area, between.join(short(f, one.levels[f.name]) for f in own), size)


def _conditions(design: Design) -> str:
    numbers = (design.temperature_c, design.time_h, design.scale_umol, design.volume_ul)
    pairs = zip(numbers, ("°C", "h", "µmol a well", "µL"), strict=True)
    return ", ".join(f"{number:g} {unit}" for number, unit in pairs if number is not None)


def _key(design: Design, layout: Layout) -> Iterator[str]:
    yield "<h3>Key</h3>"
    for factor in design.factors:
        amount = "" if factor.role in (Role.SOLVENT, Role.PRODUCT) else f", {factor.amount:g} eq"
        stock = f", {factor.stock_molar:g} M stock" if factor.stock_molar else ""
        used = {filled.levels[factor.name] for filled in layout.values()}
        levels = (
            f"<b>{n}</b>&nbsp;{html.escape(one)}"
            for n, one in enumerate(factor.stock, 1)
            if one in used
        )
        head = f"<b>{html.escape(factor.name)}</b>{amount}{stock}"
        yield f"<p>{head}<br>{' &nbsp; '.join(levels)}</p>"
    for filled in layout.values():
        if filled.use == Use.CONTROL or filled.note:
            held = ", ".join(f"{name}: {level}" for name, level in filled.levels.items())
            text = f"{held}. {filled.note}" if filled.use == Use.CONTROL else filled.note
            yield f"<div><b>{design.well_name(filled.well)}</b> {html.escape(text)}</div>"
