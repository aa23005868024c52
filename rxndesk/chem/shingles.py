"""The shingles of one molecule: each atom's surroundings at radii 1 to 3, and each ring.

A shingle is the subgraph induced on its atoms (ReaDISH, equation 1). Its name is a canonical
SMILES that gives each atom's element, charge, isotope, aromaticity and hydrogens, and leaves
bonds to the rest of the molecule open. Stereochemistry is not part of it.
"""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from rdkit import Chem

from rxndesk.chem.reaction import molecule

MAX_RADIUS = 3
RING = 0
"""The radius given to rings, which are there at every radius."""

_BOND_SYMBOLS = {
    Chem.BondType.DOUBLE: "=",
    Chem.BondType.TRIPLE: "#",
    Chem.BondType.AROMATIC: ":",
}
_BOND_TYPES = {symbol: kind for kind, symbol in _BOND_SYMBOLS.items()} | {"-": Chem.BondType.SINGLE}
_BOND = re.compile(r"(\D)(\d+)")

_Bonds = list[list[tuple[int, str]]]

Subgraph = tuple[str, int, tuple[int, ...]]
"""A shingle that is not named yet: its description, radius and atoms.

A description has a word for each atom: its label, then a symbol and a place for each bond to an
earlier atom. Equal descriptions are equal shingles, and cost far less than a canonical name.
"""


class Shingle(NamedTuple):
    smiles: str
    radius: int
    atoms: tuple[int, ...]


def molecule_shingles(smiles: str, largest: int = MAX_RADIUS) -> tuple[Shingle, ...]:
    """Every occurrence of a shingle. A set of atoms counts once, at its smallest radius."""
    return _named(smiles, largest)


@lru_cache(maxsize=4096)
def _named(smiles: str, largest: int) -> tuple[Shingle, ...]:
    found = subgraphs(smiles, largest)
    return tuple(Shingle(name_of(text), radius, atoms) for text, radius, atoms in found)


def subgraphs(smiles: str, largest: int = MAX_RADIUS) -> list[Subgraph]:
    mol = molecule(smiles)
    labels, bonds = _labelled_graph(mol)
    found: dict[frozenset[int], Subgraph] = {}
    for ring in mol.GetRingInfo().AtomRings():
        found[frozenset(ring)] = _extend("", {}, ring, labels, bonds)[0], RING, ring
    for centre, description in enumerate(labels):
        places, shell = {centre: "0"}, [other for other, _ in bonds[centre]]
        for radius in range(1, largest + 1):
            description, shell = _extend(description, places, shell, labels, bonds)
            members = frozenset(places)
            if members not in found or radius < found[members][1]:
                found[members] = description, radius, tuple(places)
    return list(found.values())


@lru_cache(maxsize=200_000)
def name_of(description: str) -> str:
    """Rebuilt apart from its molecule, so that nothing outside the shingle can affect the name."""
    fragment = Chem.RWMol()
    add_atom, add_bond = fragment.AddAtom, fragment.AddBond
    for atom, bonds in map(_read_word, description.split()):
        last = add_atom(atom)
        for place, kind in bonds:
            add_bond(place, last, kind)
    fragment.SetIntProp("_StereochemDone", 1)  # There is none to look for.
    return str(Chem.MolToSmiles(fragment)).replace(":1]", "]").replace(":2]", "]")


def _labelled_graph(mol: Chem.Mol) -> tuple[list[str], _Bonds]:
    atoms = map(mol.GetAtomWithIdx, range(mol.GetNumAtoms()))
    # Given by keyword, allHsExplicit takes twice as long.
    labels = [" " + atom.GetSmarts(False, True).replace("@", "") for atom in atoms]
    bonds: _Bonds = [[] for _ in labels]
    for bond in map(mol.GetBondWithIdx, range(mol.GetNumBonds())):
        begin, end = bond.GetBeginAtomIdx(), bond.GetEndAtomIdx()
        symbol = _BOND_SYMBOLS.get(bond.GetBondType(), "-")
        bonds[begin].append((end, symbol))
        bonds[end].append((begin, symbol))
    # Walking neighbours in a chemical order gives like surroundings the same description.
    looks = [
        label + "".join(sorted([labels[i] for i, _ in own]))
        for label, own in zip(labels, bonds, strict=True)
    ]
    for own in bonds:
        own.sort(key=lambda bond: looks[bond[0]])
    return labels, bonds


def _extend(
    description: str, places: dict[int, str], atoms: Sequence[int], labels: list[str], bonds: _Bonds
) -> tuple[str, list[int]]:
    """Add atoms to a description, noting each one's place. Also gives the atoms next beyond."""
    beyond = []
    for atom in atoms:
        if atom not in places:
            description += labels[atom]
            for other, symbol in bonds[atom]:
                if other in places:
                    description += symbol + places[other]
                else:
                    beyond.append(other)
            places[atom] = str(len(places))
    return description, beyond


@lru_cache(maxsize=16_384)
def _read_word(word: str) -> tuple[Chem.Atom, tuple[tuple[int, Chem.BondType], ...]]:
    label, bonds = word.split("]")
    atom = Chem.AtomFromSmiles(f"{label}]")
    # RDKit's canonical order ignores aromaticity that no bond shows, but it heeds map numbers.
    # They also keep every atom in brackets, with its hydrogens.
    atom.SetAtomMapNum(1 if atom.GetIsAromatic() else 2)
    return atom, tuple((int(place), _BOND_TYPES[symbol]) for symbol, place in _BOND.findall(bonds))
