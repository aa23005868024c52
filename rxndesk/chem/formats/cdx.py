"""ChemDraw's binary CDX, decoded to the element tree that its CDXML twin would give.

Only the objects and properties that bear on a reaction are kept. Tag numbers are those of the
published CDX specification.
"""

import codecs
import struct
from collections.abc import Callable
from xml.etree.ElementTree import Element, SubElement

from rxndesk.errors import InputError

CDX_SIGNATURE = b"VjCD0100"

_FIRST_TAG_OFFSET = 28  # after the header, and the document's own tag and id
_OBJECT_FLAG = 0x8000
_LONG_PROPERTY = 0xFFFF
_UNITS_PER_POINT = 65536
_FONT_TABLE, _TEXT, _UTF8_TEXT = 0x0100, 0x0700, 0x0709
_MAC_ROMAN = 10000

_Decoder = Callable[[bytes], str]


def _integer(data: bytes) -> str:
    return str(int.from_bytes(data, "little", signed=True))


def _charge(data: bytes) -> str:
    """A charge is one byte, or four bytes with 24 binary places."""
    return str(int(_integer(data)) >> 24) if len(data) == 4 else _integer(data)


def _ids(data: bytes) -> str:
    return " ".join(str(number) for (number,) in struct.iter_unpack("<i", data))


def _coordinates(*order: int) -> _Decoder:
    def decode(data: bytes) -> str:
        values = [value / _UNITS_PER_POINT for (value,) in struct.iter_unpack("<i", data)]
        return " ".join(str(values[index]) for index in order)

    return decode


def _choice(names: str | dict[int, str]) -> _Decoder:
    table = dict(enumerate(names.split())) if isinstance(names, str) else names
    return lambda data: table.get(int.from_bytes(data, "little"), "Other")


_OBJECTS = {
    0x8001: "page",
    0x8002: "group",
    0x8003: "fragment",
    0x8004: "n",
    0x8005: "b",
    0x8006: "t",
    0x8007: "graphic",
    0x8008: "curve",
    0x8009: "embeddedobject",
    0x800A: "altgroup",
    0x8011: "objecttag",
    0x8016: "table",
    0x8017: "bracketedgroup",
    0x8021: "arrow",
}
_NODE_TYPES = """Unspecified Element ElementList ElementListNickname Nickname Fragment Formula
    GenericNickname AnonymousAlternativeGroup NamedAlternativeGroup MultiAttachment
    VariableAttachment ExternalConnectionPoint LinkNode"""
_BOND_DISPLAYS = """Solid Dash Hash WedgedHashBegin WedgedHashEnd Bold WedgeBegin WedgeEnd Wavy
    HollowWedgeBegin HollowWedgeEnd"""
_BRACKET_USAGES = """Unspecified Unused1 Unused2 SRU Monomer Mer Copolymer CopolymerAlternating
    CopolymerRandom CopolymerBlock Crosslink Graft Modification Component MixtureUnordered
    MixtureOrdered MultipleGroup Generic Anypolymer"""
_ARROWHEADS = "Unspecified None Full HalfLeft HalfRight"
_PROPERTIES: dict[int, tuple[str, _Decoder]] = {
    0x0200: ("p", _coordinates(1, 0)),  # In two dimensions, CDX puts y before x.
    0x0204: ("BoundingBox", _coordinates(1, 0, 3, 2)),
    0x0207: ("Head3D", _coordinates(0, 1)),
    0x0208: ("Tail3D", _coordinates(0, 1)),
    0x0400: ("NodeType", _choice(_NODE_TYPES)),
    0x0402: ("Element", _integer),
    0x0420: ("Isotope", _integer),
    0x0421: ("Charge", _charge),
    0x0422: ("Radical", _choice("None Singlet Doublet Triplet")),
    0x042B: ("NumHydrogens", _integer),
    0x0431: ("BondOrdering", _ids),
    0x0446: ("EnhancedStereoType", _choice("Unspecified None Absolute Or And")),
    0x0447: ("EnhancedStereoGroupNum", _integer),
    0x0505: ("ConnectionOrder", _ids),
    0x0600: ("Order", _choice({1: "1", 2: "2", 4: "3", 0x80: "1.5", 0x1000: "dative"})),
    0x0601: ("Display", _choice(_BOND_DISPLAYS)),
    0x0604: ("B", _integer),
    0x0605: ("E", _integer),
    0x0A00: ("GraphicType", _choice("Undefined Line Arc Rectangle Oval Orbital Bracket Symbol")),
    0x0A02: ("ArrowType", _choice({0: "NoHead", 2: "FullHead", 32: "RetroSynthetic"})),
    0x0A07: ("SymbolType", _choice({8: "Plus"})),
    0x0A21: ("AngularSize", _integer),
    0x0A24: ("BracketUsage", _choice(_BRACKET_USAGES)),
    0x0A2F: ("ArrowheadType", _choice("Unspecified Solid Hollow Angle")),
    0x0A33: ("ArrowShaftSpacing", _integer),
    0x0A35: ("ArrowheadHead", _choice(_ARROWHEADS)),
    0x0A36: ("ArrowheadTail", _choice(_ARROWHEADS)),
}


def cdx_to_tree(data: bytes) -> Element:
    try:
        return _walk(data)
    except (struct.error, IndexError, ValueError) as error:
        raise InputError("The ChemDraw file is damaged: it is cut short or garbled.") from error


def _walk(data: bytes) -> Element:
    root = Element("CDXML")
    fonts = SubElement(root, "fonttable")
    open_elements = [root]
    position = _FIRST_TAG_OFFSET
    while open_elements:
        (tag,) = struct.unpack_from("<H", data, position)
        position += 2
        if tag == 0:
            open_elements.pop()
        elif tag & _OBJECT_FLAG:
            name, identity = _OBJECTS.get(tag, "other"), _integer(data[position : position + 4])
            open_elements.append(SubElement(open_elements[-1], name, id=identity))
            position += 4
        else:
            value, position = _property_value(data, position)
            _set_property(open_elements[-1], tag, value, fonts)
    return root


def _property_value(data: bytes, position: int) -> tuple[bytes, int]:
    (length,) = struct.unpack_from("<H", data, position)
    position += 2
    if length == _LONG_PROPERTY:
        (length,) = struct.unpack_from("<I", data, position)
        position += 4
    return data[position : position + length], position + length


def _set_property(element: Element, tag: int, value: bytes, fonts: Element) -> None:
    if not value:
        return
    if tag in _PROPERTIES:
        name, decode = _PROPERTIES[tag]
        element.set(name, decode(value))
    elif tag == _FONT_TABLE:
        _add_fonts(fonts, value)
    elif tag == _UTF8_TEXT:
        # Newer files hold each text twice, and this copy is the one that loses no characters.
        element[:] = [_run(font, text, "utf-8") for font, text in _styled_runs(value)]
    elif tag == _TEXT and element.find("s") is None:
        encodings = {font.get("id"): font.attrib["encoding"] for font in fonts}
        for font, text in _styled_runs(value):
            element.append(_run(font, text, encodings.get(font, "cp1252")))


def _add_fonts(fonts: Element, value: bytes) -> None:
    (count,) = struct.unpack_from("<H", value, 2)
    position = 4
    for _ in range(count):
        identity, code_page, length = struct.unpack_from("<3H", value, position)
        position += 6 + length
        name = value[position - length : position].decode("latin-1")
        SubElement(fonts, "font", id=str(identity), name=name, encoding=_encoding(code_page))


def _encoding(code_page: int) -> str:
    try:
        return codecs.lookup("mac-roman" if code_page == _MAC_ROMAN else f"cp{code_page}").name
    except LookupError:
        return "cp1252"


def _styled_runs(value: bytes) -> list[tuple[str, bytes]]:
    """Split a text into its stretches of one style, each with the id of its font."""
    (count,) = struct.unpack_from("<H", value)
    text = value[2 + 10 * count :]
    styles = [(0, 0), *(struct.unpack_from("<2H", value, 2 + 10 * n) for n in range(count))]
    ends = [start for start, _ in styles[1:]] + [len(text)]
    return [(str(font), text[start:end]) for (start, font), end in zip(styles, ends, strict=True)]


def _run(font: str, text: bytes, encoding: str) -> Element:
    run = Element("s", font=font)
    try:
        # Indigo, and so Ketcher, writes UTF-8 whatever code page the font declares.
        run.text = text.decode("utf-8")
    except UnicodeDecodeError:
        run.text = text.decode(encoding, errors="replace")
    return run
