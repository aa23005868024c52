"""An entry as a one-page PDF."""

from pathlib import Path

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPageLayout, QPainter

from rxndesk.chem.pictures.svg import ON_WHITE
from rxndesk.prediction.wording import KIND_NAMES
from rxndesk.service.notebook_messages import Page
from rxndesk.ui.pdf import font, pdf_file
from rxndesk.ui.predict.selection import Selection
from rxndesk.ui.tiles import paint_svg

_SCHEME_HEIGHT, _LABEL_WIDTH, _GAP = 190, 96, 8
_SIZES = (10, 9, 8, 7, 6, 5)
"""Long notes are set smaller, to stay on the page."""
_WRAPPED = Qt.TextFlag.TextWordWrap | Qt.TextFlag.TextWrapAnywhere


def write_page(page: Page, selection: Selection | None, path: Path) -> None:
    writing = page.writing
    facts = {
        "Conditions": page.conditions,
        "Measured": "\n".join(f"{KIND_NAMES[kind]} {text}" for kind, text in page.results.items()),
        "Predicted": "\n".join(page.frozen),
        "Run on": str(writing.performed_on or ""),
        "Logged": f"{page.logged.astimezone():%Y-%m-%d %H:%M}",
        "Project": writing.project,
        "Notebook page": writing.page,
        "Tags": ", ".join(writing.tags),
        "SMILES": selection.reaction.smiles if selection else "",
        "Notes": writing.notes,
    }
    rows = [(name, text) for name, text in facts.items() if text]
    with pdf_file(path, page.title, QPageLayout.Orientation.Portrait) as (_, painter, paper):
        painter.setFont(font(18))
        painter.drawText(paper, page.title)
        if selection:
            paint_svg(
                painter, QRectF(0, 36, paper.width(), _SCHEME_HEIGHT), selection.svg(ON_WHITE)
            )
        area = paper.adjusted(_LABEL_WIDTH, 48 + _SCHEME_HEIGHT, 0, -14)
        for size in _SIZES:
            painter.setFont(font(size))
            if sum(_height(painter, area, text) for _, text in rows) <= area.height():
                break
        else:
            painter.drawText(paper, Qt.AlignmentFlag.AlignBottom, "The notes go on in RxnDesk.")
        for name, text in rows:
            painter.setPen("dimgray")
            painter.drawText(area.adjusted(-_LABEL_WIDTH, 0, 0, 0), name)
            painter.setPen("black")
            painter.drawText(area, _WRAPPED, text)
            area.setTop(area.top() + _height(painter, area, text))


def _height(painter: QPainter, area: QRectF, text: str) -> float:
    return painter.boundingRect(area, _WRAPPED, text).height() + _GAP
