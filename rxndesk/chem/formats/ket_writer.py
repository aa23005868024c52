"""Writes a scheme as KET, the only format in which Ketcher keeps the text at the arrow."""

import json
import re

from rdkit import Chem

from rxndesk.chem.formats.geometry import Arrow
from rxndesk.chem.formats.ket_molecule import Node, node_from_mol
from rxndesk.chem.formats.layout import lay_out
from rxndesk.chem.formats.scheme import Scheme

_LINE_CHARACTERS = 32
# Of Ketcher's default font, in bond lengths.
_CHARACTER_WIDTH = 0.17
_LINE_HEIGHT = 0.4


def write_ket(scheme: Scheme) -> str:
    """Draw the scheme, with agents over the arrow and the conditions under it."""
    lines = _wrapped(scheme.conditions)
    width = _CHARACTER_WIDTH * max(map(len, lines), default=0)
    layout = lay_out(scheme.reaction, width)
    mols = layout.reactants + layout.agents + layout.products
    molecules = {f"mol{number}": _component_node(mol) for number, mol in enumerate(mols)}
    nodes: list[Node] = [{"$ref": name} for name in molecules]
    nodes += [{"type": "plus", "location": [x, y, 0.0]} for x, y in layout.pluses]
    ends = [{"x": x, "y": y, "z": 0.0} for x, y in (layout.arrow.tail, layout.arrow.head)]
    nodes.append({"type": "arrow", "data": {"mode": "open-angle", "pos": ends}})
    if lines:
        nodes.append(_text_node(lines, width, layout.arrow))
    return json.dumps({"root": {"nodes": nodes}, **molecules})


def _component_node(mol: Chem.Mol) -> Node:
    node = node_from_mol(mol)
    if len(Chem.GetMolFrags(mol)) > 1:
        # Without brackets, Ketcher forgets that the parts of a salt or solvate belong together.
        node["sgroups"] = [{"type": "GEN", "atoms": list(range(mol.GetNumAtoms()))}]
    return node


def _wrapped(conditions: str) -> list[str]:
    """Break lines only after a comma or semicolon, where reading joins them back unchanged."""
    lines: list[str] = []
    for item in filter(None, re.split(r"(?<=[,;]) |\n", conditions.strip())):
        if lines and lines[-1][-1] in ",;" and len(lines[-1] + item) < _LINE_CHARACTERS:
            lines[-1] += " " + item
        else:
            lines.append(item)
    return lines


def _text_node(lines: list[str], width: float, arrow: Arrow) -> Node:
    left = (arrow.tail[0] + arrow.head[0] - width) / 2
    return {
        "type": "text",
        "boundingBox": {"x": left, "y": -0.4, "width": width, "height": _LINE_HEIGHT * len(lines)},
        "paragraphs": [{"parts": [{"text": line}]} for line in lines],
    }
