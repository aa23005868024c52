"""A molecule node of Ketcher's KET format, to and from RDKit."""

import re
from collections import defaultdict
from typing import Any

from rdkit import Chem

from rxndesk.chem.formats import molblock
from rxndesk.chem.formats.geometry import atom_positions
from rxndesk.chem.formats.mdl import V3000_HEADER
from rxndesk.errors import InputError

Node = dict[str, Any]

SYMBOLS = {number: Chem.GetPeriodicTable().GetElementSymbol(number) for number in range(1, 119)}
_ELEMENTS = {*SYMBOLS.values(), "D", "T"}
_RADICAL_ELEMENTS = {"C", "N", "O", "S"}  # RDKit also counts the odd electron of a bare metal.
# KET numbers bonds, wedges and radicals as a V2000 molfile does.
_BOND_NUMBERS = {
    Chem.BondType.SINGLE: 1,
    Chem.BondType.DOUBLE: 2,
    Chem.BondType.TRIPLE: 3,
    Chem.BondType.AROMATIC: 4,
    Chem.BondType.DATIVE: 9,
    Chem.BondType.HYDROGEN: 10,
}
UP, CROSSED, WAVY, DOWN = 1, 3, 4, 6
_V3000_CONFIGURATIONS = {UP: 1, CROSSED: 2, WAVY: 2, DOWN: 3}
_RADICAL_NUMBERS = {1: 2, 2: 3}
_STEREO_PREFIXES = {Chem.StereoGroupType.STEREO_AND: "&", Chem.StereoGroupType.STEREO_OR: "or"}


def mol_from_node(node: Node) -> Chem.Mol:
    """Build the molecule, unsanitised and with its labels still in place."""
    _check_groups(node.get("sgroups", []))
    atoms, bonds = node["atoms"], node.get("bonds", [])
    # Going through a molfile leaves the reading of wedges and double bonds to RDKit.
    lines = [
        "BEGIN CTAB",
        f"COUNTS {len(atoms)} {len(bonds)} 0 0 1",
        *_section("ATOM", [_atom_line(n, atom) for n, atom in enumerate(atoms, 1)]),
        *_section("BOND", [_bond_line(n, bond) for n, bond in enumerate(bonds, 1)]),
        *_section("COLLECTION", _stereo_group_lines(atoms)),
        "END CTAB",
    ]
    block = V3000_HEADER + "".join(f"M  V30 {line}\n" for line in lines) + "M  END\n"
    mol = molblock.parse_molblock(block)
    for atom, source in zip(mol.GetAtoms(), atoms, strict=True):
        if atom.GetAtomicNum() == 0 or source.get("alias"):
            atom.SetProp("molFileAlias", source.get("alias") or _label(source))
        elif source.get("implicitHCount") is not None:
            atom.SetNumExplicitHs(source["implicitHCount"])
            atom.SetNoImplicit(True)
    return mol


def node_from_mol(mol: Chem.Mol) -> Node:
    """Describe a sanitised molecule that has 2D coordinates."""
    mol = Chem.Mol(mol)
    Chem.Kekulize(mol, clearAromaticFlags=True)
    Chem.WedgeMolBonds(mol, mol.GetConformer())
    atoms = [_atom_node(atom) for atom in mol.GetAtoms()]
    for atom, (x, y) in zip(atoms, atom_positions(mol), strict=True):
        atom["location"] = [x, y, 0.0]
    for number, group in enumerate(mol.GetStereoGroups(), 1):
        if prefix := _STEREO_PREFIXES.get(group.GetGroupType()):
            for member in group.GetAtoms():
                atoms[member.GetIdx()]["stereoLabel"] = f"{prefix}{number}"
    open_bonds = _undefined_double_bonds(mol)
    bonds = [_bond_node(bond, bond.GetIdx() in open_bonds) for bond in mol.GetBonds()]
    return {"type": "molecule", "atoms": atoms, "bonds": bonds}


def _check_groups(groups: list[Node]) -> None:
    for group in groups:
        if group["type"] in molblock.POLYMER_GROUPS:
            raise InputError(molblock.POLYMER_MESSAGE)
        if group["type"] == "MUL" and int(group.get("mul", 1)) > 1:
            raise InputError("Brackets with a count (a multiple group) are not read. Draw it out.")


def _section(name: str, lines: list[str]) -> list[str]:
    return [f"BEGIN {name}", *lines, f"END {name}"] if lines else []


def _label(atom: Node) -> str:
    if atom.get("type") == "atom-list":
        raise InputError(molblock.VARIABLE_ATOM_MESSAGE)
    if atom.get("type") == "rg-label":
        return "R" + "".join(atom.get("$refs", [])[:1]).removeprefix("rg-")
    return "*" if atom.get("attachmentPoints") else str(atom.get("label") or "*")


def _atom_line(number: int, atom: Node) -> str:
    label = _label(atom)
    x, y, *_ = atom["location"]
    line = f"{number} {label if label in _ELEMENTS else '*'} {x:.4f} {y:.4f} 0 0"
    for key, keyword in (("charge", "CHG"), ("isotope", "MASS"), ("radical", "RAD")):
        if atom.get(key):
            line += f" {keyword}={int(atom[key])}"
    if atom.get("explicitValence", -1) >= 0:
        line += f" VAL={int(atom['explicitValence']) or -1}"  # A molfile spells zero as -1.
    return line


def _bond_line(number: int, bond: Node) -> str:
    if bond.get("type") not in _BOND_NUMBERS.values():
        raise InputError(molblock.VARIABLE_BOND_MESSAGE)
    begin, end = bond["atoms"]
    configuration = _V3000_CONFIGURATIONS.get(bond.get("stereo", 0), 0)
    return f"{number} {bond['type']} {begin + 1} {end + 1} CFG={configuration}"


def _stereo_group_lines(atoms: list[Node]) -> list[str]:
    members = defaultdict(list)
    for number, atom in enumerate(atoms, 1):
        if match := re.fullmatch(r"(&|or)(\d+)", atom.get("stereoLabel") or ""):
            members[("STERAC" if match[1] == "&" else "STEREL") + match[2]].append(str(number))
    return [f"MDLV30/{name} ATOMS=({len(ids)} {' '.join(ids)})" for name, ids in members.items()]


def _atom_node(atom: Chem.Atom) -> Node:
    node: Node = {"label": atom.GetSymbol()}
    if atom.GetFormalCharge():
        node["charge"] = atom.GetFormalCharge()
    if atom.GetIsotope():
        node["isotope"] = atom.GetIsotope()
    if atom.GetChiralTag() != Chem.ChiralType.CHI_UNSPECIFIED:
        node["stereoLabel"] = "abs"
    if atom.GetSymbol() in _RADICAL_ELEMENTS and atom.GetNumRadicalElectrons() in _RADICAL_NUMBERS:
        node["radical"] = _RADICAL_NUMBERS[atom.GetNumRadicalElectrons()]
    elif atom.GetTotalNumHs() != _default_hydrogens(atom):
        node["explicitValence"] = atom.GetTotalValence()
    return node


def _default_hydrogens(atom: Chem.Atom) -> int:
    """The count that a reader would assume. Stating it needlessly would hamper editing."""
    if not atom.GetNoImplicit():
        return int(atom.GetTotalNumHs())
    scratch = Chem.Mol(atom.GetOwningMol())
    plain = scratch.GetAtomWithIdx(atom.GetIdx())
    plain.SetNoImplicit(False)
    plain.SetNumExplicitHs(0)
    plain.SetNumRadicalElectrons(0)
    plain.UpdatePropertyCache(strict=False)
    return int(plain.GetTotalNumHs())


def _undefined_double_bonds(mol: Chem.Mol) -> set[int]:
    """Drawn plainly, these would come back as whichever isomer the layout happened to show."""
    return {
        element.centeredOn
        for element in Chem.FindPotentialStereo(Chem.Mol(mol))
        if element.type == Chem.StereoType.Bond_Double
        and element.specified != Chem.StereoSpecified.Specified
    }


def _bond_node(bond: Chem.Bond, is_undefined: bool) -> Node:
    wedges = {Chem.BondDir.BEGINWEDGE: UP, Chem.BondDir.BEGINDASH: DOWN}
    return {
        # A bond of no order, as "~" in SMILES, is drawn as the nearest kind that KET has.
        "type": _BOND_NUMBERS.get(bond.GetBondType(), _BOND_NUMBERS[Chem.BondType.DATIVE]),
        "atoms": [bond.GetBeginAtomIdx(), bond.GetEndAtomIdx()],
        "stereo": CROSSED if is_undefined else wedges.get(bond.GetBondDir(), 0),
    }
