"""One ChemDraw structure as a KET molecule node, with its contracted labels opened."""

import math
from dataclasses import dataclass, field
from xml.etree.ElementTree import Element

from rxndesk.chem.formats.geometry import Point
from rxndesk.chem.formats.ket_molecule import DOWN, SYMBOLS, UP, WAVY, Node
from rxndesk.errors import InputError

POINTS_PER_BOND = 14.4  # the length in the ACS style; other styles only scale the page

_BOND_TYPES = {"1": 1, "2": 2, "3": 3, "1.5": 4, "dative": 9, "hydrogen": 10}
_WEDGES = {"Wedge": UP, "HollowWedge": UP, "WedgedHash": DOWN, "Wavy": WAVY}
_RADICALS = {"Singlet": 1, "Doublet": 2, "Triplet": 3}
_STEREO_PREFIXES = {"And": "&", "Or": "or"}
_REFUSALS = {
    "LinkNode": "A link node is a repeat unit, as in a polymer. Draw one compound.",
    "VariableAttachment": "A bond into a ring is variable, like an R-group. Draw one compound.",
    "MultiAttachment": (
        "A bond to a ring's centre (a multi-centre attachment) cannot be read. "
        "Draw the complex as ions, or name it in the conditions."
    ),
}


def points(element: Element, attribute: str) -> list[Point]:
    """The positions in an attribute. ChemDraw's y axis points down."""
    values = [float(word) / POINTS_PER_BOND for word in element.attrib[attribute].split()]
    if not all(map(math.isfinite, values)):
        raise ValueError(attribute)
    return [(x, -y) for x, y in zip(values[::2], values[1::2], strict=False)]


def node_from_fragment(fragment: Element) -> Node:
    graph = _Graph()
    graph.add(fragment)
    node: Node = {"type": "molecule", "atoms": list(graph.atoms.values()), "bonds": graph.edges()}
    visible = fragment.findall("n")
    if len(visible) == 1:
        everything = list(range(len(graph.atoms)))
        node["sgroups"] = [{"type": "SUP", "name": _label(visible[0]), "atoms": everything}]
    return node


@dataclass
class _Graph:
    """Atoms and bonds by their ChemDraw ids."""

    atoms: dict[str, Node] = field(default_factory=dict)
    bonds: dict[str, Node] = field(default_factory=dict)

    def add(self, fragment: Element) -> None:
        for bond in fragment.findall("b"):
            self.bonds[bond.get("id") or f"unnamed {len(self.bonds)}"] = _bond(bond)
        for node in fragment.findall("n"):
            self.atoms[node.attrib["id"]] = _atom(node)
        for node in fragment.findall("n"):
            if (inner := node.find("fragment")) is not None:
                self._open(node, inner)

    def edges(self) -> list[Node]:
        index = {identity: number for number, identity in enumerate(self.atoms)}
        return [{**b, "atoms": [index[end] for end in b["atoms"]]} for b in self.bonds.values()]

    def _open(self, label: Element, inner: Element) -> None:
        """Put the atoms in the label's place, and move its bonds to the atoms they lead to."""
        identity = label.attrib["id"]
        outer_bonds = self._bonds_at(identity, label.get("BondOrdering", ""))
        stubs = [n.attrib["id"] for n in inner.findall("n") if _is_stub(n)]
        if len(stubs) != len(outer_bonds):
            return  # The label stays, and is looked up or refused by name.
        place = self.atoms.pop(identity)["location"]
        known = set(self.atoms)
        self.add(inner)
        added = [key for key in self.atoms if key not in known and key not in stubs]
        anchors = []
        for stub, key in zip(
            _ordered(stubs, inner.get("ConnectionOrder", "")), outer_bonds, strict=True
        ):
            [stub_bond] = self._bonds_at(stub)
            [anchor] = set(self.bonds.pop(stub_bond)["atoms"]) - {stub}
            del self.atoms[stub]
            ends = self.bonds[key]["atoms"]
            ends[ends.index(identity)] = anchor
            anchors.append(anchor)
        # The wedges around the label were drawn to where the label stands.
        self._move(added, self.atoms[(anchors or added)[0]]["location"], place)

    def _bonds_at(self, atom: str, order: str = "") -> list[str]:
        return _ordered([key for key, bond in self.bonds.items() if atom in bond["atoms"]], order)

    def _move(self, atoms: list[str], start: Point, end: Point) -> None:
        for key in atoms:
            x, y = self.atoms[key]["location"]
            self.atoms[key]["location"] = (x + end[0] - start[0], y + end[1] - start[1])


def _ordered(ids: list[str], order: str) -> list[str]:
    rank = {identity: number for number, identity in enumerate(order.split())}
    return sorted(ids, key=lambda identity: rank.get(identity, len(rank)))


def _is_stub(node: Element) -> bool:
    return node.get("NodeType") == "ExternalConnectionPoint"


def _label(node: Element) -> str:
    return "".join(run.text or "" for run in node.findall("t/s")).strip()


def _atom(node: Element) -> Node:
    kind = node.get("NodeType", "Element")
    if kind in _REFUSALS:
        raise InputError(_REFUSALS[kind])
    atom: Node = {"location": points(node, "p")[0] if node.get("p") else (0.0, 0.0)}
    if kind.startswith("ElementList"):
        return {**atom, "type": "atom-list"}
    if kind != "Element":
        return {**atom, "label": _label(node) or node.get("GenericNickname")}
    atom["label"] = SYMBOLS[int(node.get("Element", 6))]
    atom["charge"] = int(node.get("Charge", 0))
    atom["isotope"] = int(node.get("Isotope", 0))
    atom["radical"] = _RADICALS.get(node.get("Radical", ""), 0)
    if "NumHydrogens" in node.attrib:
        atom["implicitHCount"] = int(node.attrib["NumHydrogens"])
    if prefix := _STEREO_PREFIXES.get(node.get("EnhancedStereoType", "")):
        atom["stereoLabel"] = prefix + node.get("EnhancedStereoGroupNum", "1")
    return atom


def _bond(bond: Element) -> Node:
    ends = [bond.attrib["B"], bond.attrib["E"]]
    display = bond.get("Display", "")
    return {
        "type": _BOND_TYPES.get(bond.get("Order", "1")),
        "atoms": ends[::-1] if display.endswith("End") else ends,
        "stereo": _WEDGES.get(display.removesuffix("Begin").removesuffix("End"), 0),
    }
