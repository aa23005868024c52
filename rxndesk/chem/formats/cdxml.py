"""A ChemDraw page, from CDXML or CDX, as a drawing.

It is read here because the libraries fall short: RDKit drops the text and turns an unknown label
into carbon, and Indigo can end the process on a binary file.
"""

from collections.abc import Iterator
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from rxndesk.chem.formats.cdxml_fragment import node_from_fragment, points
from rxndesk.chem.formats.drawing import Caption, Drawing, interpret
from rxndesk.chem.formats.geometry import Arrow, Box
from rxndesk.chem.formats.ket_reader import add_molecule
from rxndesk.chem.formats.molblock import POLYMER_MESSAGE
from rxndesk.chem.formats.scheme import Scheme
from rxndesk.errors import InputError

_CONTAINERS = {"page", "group", "table"}
_NOT_POLYMERS = {"Unspecified", "Generic", "Component", "MultipleGroup"}
_NO_HEAD = {None, "None", "Unspecified", "NoHead"}
# In the Symbol font these letters show as Greek, so "mL" would be wrong by a factor of 1,000.
_GREEK = str.maketrans("abDdmn", "αβΔδµν")
_SHAPES_NOTE = "Shapes, curved arrows and pictures in the drawing were not read."


def cdxml_to_tree(text: str) -> Element:
    try:
        # The prologue is skipped: the text is decoded already, and no DTD is wanted.
        return ElementTree.fromstring(text[text.index("<CDXML") :])
    except ElementTree.ParseError as error:
        raise InputError("The ChemDraw file is damaged: it is cut short or malformed.") from error


def read_chemdraw(root: Element) -> Scheme:
    _check_definite(root)
    _spell_out_greek(root)
    try:
        drawing = _drawing(root)
    except InputError:
        raise
    except (ValueError, LookupError, OverflowError, RecursionError) as error:
        raise InputError("The ChemDraw file is damaged: its parts do not fit together.") from error
    return interpret(drawing)


def _check_definite(root: Element) -> None:
    if root.find(".//altgroup") is not None:
        raise InputError("The drawing defines an R-group. Draw one compound.")
    for brackets in root.iter("bracketedgroup"):
        usage = brackets.get("BracketUsage", "Unspecified")
        if usage not in _NOT_POLYMERS and not usage.startswith("Mixture"):
            raise InputError(POLYMER_MESSAGE)


def _spell_out_greek(root: Element) -> None:
    symbol_fonts = {font.get("id") for font in root.iter("font") if font.get("name") == "Symbol"}
    for run in root.iter("s"):
        if run.text and run.get("font") in symbol_fonts:
            run.text = run.text.translate(_GREEK)


def _drawing(root: Element) -> Drawing:
    drawing = Drawing()
    objects = list(_objects(root))
    # Newer files also hold each arrow as a graphic, for older programs.
    has_arrow_objects = any(item.tag == "arrow" for item in objects)
    for item in objects:
        match item.tag:
            case "fragment":
                add_molecule(drawing, node_from_fragment(item))
            case "t":
                drawing.add_caption(_caption(item))
            case "arrow":
                _add_arrow(drawing, item)
            case "graphic" if item.get("SymbolType") == "Plus":
                drawing.pluses.append(points(item, "BoundingBox")[0])
            case "graphic" if item.get("ArrowType") not in _NO_HEAD:
                if not has_arrow_objects:
                    _add_arrow_graphic(drawing, item)
            case "graphic" | "curve" | "embeddedobject":
                drawing.add_note(_SHAPES_NOTE)
    if any(bond.get("Display") in {"Bold", "Hash"} for bond in root.iter("b")):
        drawing.add_note("Bold or hashed bonds that are no wedges were read as plain bonds.")
    return drawing


def _objects(parent: Element) -> Iterator[Element]:
    for child in parent:
        if child.tag in _CONTAINERS:
            yield from _objects(child)
        else:
            yield child
            if child.tag == "fragment":
                yield from child.findall("t")


def _caption(text: Element) -> Caption:
    box = Box.around(points(text, "BoundingBox" if "BoundingBox" in text.attrib else "p"))
    return Caption("".join(run.text or "" for run in text.findall("s")), box)


def _add_arrow(drawing: Drawing, arrow: Element) -> None:
    has_head, has_tail = (arrow.get(f"Arrowhead{end}") not in _NO_HEAD for end in ("Head", "Tail"))
    if float(arrow.get("AngularSize", 0)) or not (has_head or has_tail):
        drawing.add_note(_SHAPES_NOTE)
        return
    tail, head = points(arrow, "Tail3D")[0], points(arrow, "Head3D")[0]
    is_retro = (
        arrow.get("ArrowheadType") == "Angle" and float(arrow.get("ArrowShaftSpacing", 0)) > 0
    )
    drawing.add_arrow(Arrow(tail, head) if has_head else Arrow(head, tail), is_retro)


def _add_arrow_graphic(drawing: Drawing, graphic: Element) -> None:
    if graphic.get("GraphicType") == "Line":
        head, tail = points(graphic, "BoundingBox")
        drawing.add_arrow(Arrow(tail, head), graphic.get("ArrowType") == "RetroSynthetic")
    else:
        drawing.add_note(_SHAPES_NOTE)
