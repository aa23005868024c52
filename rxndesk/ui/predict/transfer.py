"""Reactions to and from the clipboard, drops and files."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QBuffer, QMimeData, Qt
from PySide6.QtGui import QImage, QImageWriter, QPainter
from PySide6.QtSvg import QSvgRenderer

from rxndesk.chem.formats import CLIPBOARD_TYPES, write_rxn
from rxndesk.chem.notation import MAX_CHARACTERS
from rxndesk.chem.pictures.svg import ON_WHITE
from rxndesk.errors import InputError
from rxndesk.files import replacing
from rxndesk.service.messages import Read
from rxndesk.ui.predict.selection import Selection

_PNG_SCALE = 3
_PNG_LONGEST_SIDE = 8000


def foreign_content(source: QMimeData) -> Read | None:
    """A request to read whatever this holds, unless it is just a line of SMILES."""
    for kind in CLIPBOARD_TYPES:
        if source.hasFormat(kind) and (data := source.data(kind)):
            return Read(data=bytes(data.data()))
    if files := [url.toLocalFile() for url in source.urls() if url.isLocalFile()]:
        return Read(paths=tuple(files))
    text = source.text().strip()
    if "\n" in text or text.startswith(("InChI=", "<", "{")) or len(text) > MAX_CHARACTERS:
        return Read(text=source.text())
    return None


def _png(selection: Selection) -> bytes:
    renderer = QSvgRenderer(selection.svg(ON_WHITE).encode())
    size = renderer.defaultSize()
    scale = min(_PNG_SCALE, _PNG_LONGEST_SIDE / max(size.width(), size.height()))
    image = QImage(size * scale, QImage.Format.Format_RGB32)
    image.fill(Qt.GlobalColor.white)
    with QPainter(image) as painter:
        renderer.render(painter)
    buffer = QBuffer()
    QImageWriter(buffer, b"png").write(image)
    return bytes(buffer.data().data())


# Pictures are drawn for white paper in either theme, since they go into slides and reports.
FORMATS: dict[str, tuple[str, str, Callable[[Selection], bytes]]] = {
    "PNG": (".png", "image/png", _png),
    "SVG": (".svg", "image/svg+xml", lambda selection: selection.svg(ON_WHITE).encode()),
    "RXN": (".rxn", "chemical/x-mdl-rxnfile", lambda s: write_rxn(s.reaction).encode()),
    "SMILES": (".smi", "text/plain", lambda selection: selection.reaction.smiles.encode()),
}


def clipboard_content(selection: Selection, name: str) -> QMimeData:
    _, kind, write = FORMATS[name]
    data, content = write(selection), QMimeData()
    content.setData(kind, data)
    if name == "PNG":
        content.setImageData(QImage.fromData(data))
    else:
        content.setText(data.decode())
    return content


def save_scheme(selection: Selection, path: Path) -> None:
    """The file's ending chooses its format."""
    writers = {suffix: write for suffix, _, write in FORMATS.values()}
    if path.suffix.lower() not in writers:
        raise InputError(f"End the file's name with one of {', '.join(writers)}.")
    data = writers[path.suffix.lower()](selection)
    with replacing(path) as draft:
        draft.write_bytes(data)
