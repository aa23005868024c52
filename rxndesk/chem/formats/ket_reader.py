"""Reads KET, the JSON format of Ketcher."""

import json

from rxndesk.chem.formats.drawing import Caption, Drawing, fragments_of, interpret
from rxndesk.chem.formats.geometry import Arrow, Box, Point, box_of
from rxndesk.chem.formats.ket_molecule import Node, mol_from_node
from rxndesk.chem.formats.labels import is_generic, label_of
from rxndesk.chem.formats.molblock import as_compound
from rxndesk.chem.formats.scheme import Scheme
from rxndesk.errors import InputError

# ChemDraw may spell these reagents out letter by letter, as nitrogen, boron and sulfur.
_NAMES_THAT_LOOK_LIKE_ATOMS = {"NBS", "NCS", "NIS", "BOP"}
_REFUSALS = {
    "rgroup": "The drawing defines an R-group. Draw one compound.",
    "monomer": "The drawing holds a polymer sequence. Draw its atoms.",
    "ambiguousMonomer": "The drawing holds a polymer sequence. Draw its atoms.",
    "multi-tailed-arrow": "The drawing has a branched arrow. Keep one step, with one plain arrow.",
}


def read_ket(text: str) -> Scheme | None:
    """Read a KET document. The result is None if it holds neither structure nor text."""
    try:
        drawing = _drawing(json.loads(text))
    except InputError:
        raise
    except (
        ValueError,
        LookupError,
        TypeError,
        AttributeError,
        OverflowError,
        RecursionError,
    ) as error:
        raise InputError("The KET drawing is damaged and cannot be read.") from error
    return interpret(drawing) if drawing.structures or drawing.captions else None


def _drawing(document: Node) -> Drawing:
    drawing = Drawing()
    for entry in document["root"]["nodes"]:
        node = document[entry["$ref"]] if "$ref" in entry else entry
        match node["type"]:
            case "molecule":
                add_molecule(drawing, node)
            case "arrow":
                _add_arrow(drawing, node["data"])
            case "plus":
                drawing.pluses.append((float(node["location"][0]), float(node["location"][1])))
            case "text":
                drawing.add_caption(_caption(node))
            case kind if kind in _REFUSALS:
                raise InputError(_REFUSALS[kind])
            case _:
                drawing.add_note("Shapes and pictures in the drawing were not read.")
    return drawing


def add_molecule(drawing: Drawing, node: Node) -> None:
    """Add the structures of a molecule node, or its text if it is only a name."""
    if not node["atoms"]:
        return
    mol = mol_from_node(node)
    if name := _reagent_name(node, label_of(mol.GetAtomWithIdx(0))):
        drawing.add_caption(Caption(name, box_of(mol)))
        return
    groups = node.get("sgroups", [])
    for group in groups:
        if group["type"] == "DAT":
            drawing.add_note(f"The attached data “{group.get('fieldData')}” was not read.")
    # Brackets or one name around all the pieces say that they are one compound.
    is_one = any(len(group["atoms"]) == mol.GetNumAtoms() for group in groups)
    is_one = is_one or any(group["type"] == "GEN" for group in groups)
    compound = as_compound(mol)
    drawing.structures += [compound] if is_one else fragments_of(compound)


def _reagent_name(node: Node, first_label: str | None) -> str | None:
    """The text of a structure that is only a label, such as “DMF” typed as an atom."""
    if len(node["atoms"]) == 1 and first_label and not is_generic(first_label):
        return first_label
    for group in node.get("sgroups", []):
        if group.get("name") in _NAMES_THAT_LOOK_LIKE_ATOMS and len(node["atoms"]) == 3:
            return str(group["name"])
    return None


def _add_arrow(drawing: Drawing, data: Node) -> None:
    tail, head = map(_point, data["pos"])
    mode = data.get("mode", "")
    if mode.startswith("elliptical"):
        drawing.add_note("Curved arrows were not read.")
        return
    drawing.add_arrow(Arrow(tail, head), mode == "retrosynthetic")
    if mode == "failed":
        drawing.add_note("The crossed-out arrow was read as a plain one.")


def _caption(node: Node) -> Caption:
    """Ketcher writes paragraphs; Indigo and older Ketchers write blocks as JSON within JSON."""
    if "paragraphs" in node:
        lines = ["".join(part["text"] for part in row["parts"]) for row in node["paragraphs"]]
        frame = node["boundingBox"]
        left, top = _point(frame)
        box = Box(left, top - frame["height"], left + frame["width"], top)
    else:
        data = node["data"]
        lines = [block["text"] for block in json.loads(data["content"])["blocks"]]
        box = Box.around(map(_point, data.get("pos") or [data["position"]]))
    return Caption("\n".join(lines), box)


def _point(node: Node) -> Point:
    return float(node["x"]), float(node["y"])
