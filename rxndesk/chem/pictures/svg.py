"""Figures that can be set side by side or stacked, and written as SVG in a palette."""

from collections.abc import Sequence
from dataclasses import dataclass
from html import escape

from rxndesk.chem.pictures.depiction import ELEMENT_INKS, INK

_FONT_PIXELS = 14
_LETTER_WIDTH = 0.6 * _FONT_PIXELS


@dataclass(frozen=True)
class Palette:
    """Lost and gained are Okabe and Ito's orange and sky blue, told apart in any colour vision."""

    paper: str
    ink: str
    blue: str
    red: str
    green: str
    gold: str
    lost: str = "#E69F00"
    gained: str = "#56B4E9"


ON_WHITE = Palette("#FFFFFF", "#1B2330", "#1F4FC4", "#C42B2B", "#14753B", "#8A5A00")
ON_DARK = Palette("#1B2029", "#E6EAF0", "#A9C4FF", "#FFA39B", "#86E0A8", "#F4D17A")


@dataclass(frozen=True)
class Figure:
    width: float
    height: float
    body: str

    def at(self, x: float, y: float) -> str:
        return f'<g transform="translate({x:.1f},{y:.1f})">{self.body}</g>'

    def scaled(self, factor: float) -> "Figure":
        body = f'<g transform="scale({factor})">{self.body}</g>'
        return Figure(self.width * factor, self.height * factor, body)

    def svg(self, palette: Palette, margin: float = 8) -> str:
        body = self.at(margin, margin)
        for name, stand_in in {"ink": INK, **ELEMENT_INKS}.items():
            body = body.replace(stand_in, getattr(palette, name))
        width, height = round(self.width + 2 * margin), round(self.height + 2 * margin)
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
            f'viewBox="0 0 {width} {height}">{body}</svg>'
        )


def label(words: str) -> Figure:
    width = len(words) * _LETTER_WIDTH
    printable = "".join(letter for letter in words if letter.isprintable())
    return Figure(
        width,
        1.35 * _FONT_PIXELS,
        f'<text x="{width / 2:.1f}" y="{_FONT_PIXELS}" text-anchor="middle" fill="{INK}" '
        f'font-family="Arial, Helvetica, sans-serif" font-size="{_FONT_PIXELS}">'
        f"{escape(printable)}</text>",
    )


def line_art(width: float, height: float, path: str) -> Figure:
    style = f'fill="none" stroke="{INK}" stroke-width="1.6" stroke-linecap="round"'
    return Figure(width, height, f'<path d="{path}" {style}/>')


def row(figures: Sequence[Figure], gap: float) -> Figure:
    height = max((figure.height for figure in figures), default=0)
    x, parts = 0.0, []
    for figure in figures:
        parts.append(figure.at(x, (height - figure.height) / 2))
        x += figure.width + gap
    return Figure(max(x - gap, 0), height, "".join(parts))


def column(figures: Sequence[Figure]) -> Figure:
    width = max((figure.width for figure in figures), default=0)
    y, parts = 0.0, []
    for figure in figures:
        parts.append(figure.at((width - figure.width) / 2, y))
        y += figure.height
    return Figure(width, y, "".join(parts))


def blend(colour: str, paper: str, strength: float) -> str:
    """An opaque tint, since see-through shapes would darken where they overlap."""
    channels = zip(bytes.fromhex(colour[1:]), bytes.fromhex(paper[1:]), strict=True)
    return "#" + bytes(round(c * strength + p * (1 - strength)) for c, p in channels).hex()
