"""The shingles of one molecule: each atom's surroundings at radii 1 to 3, and each ring.

A shingle is the subgraph induced on its atoms (ReaDISH, equation 1). Its name is a canonical
SMILES that gives each atom's element, charge, isotope, aromaticity and hydrogens, and leaves
bonds to the rest of the molecule open. Stereochemistry is not part of it.
"""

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

_Bonds = list[list[tuple[int, str]]]
_Description = tuple[str | int, ...]
"""A subgraph in full: each atom's label, then a place and a symbol for each bond to an earlier
atom. Equal descriptions are equal shingles, so most names come from a cache."""


class Shingle(NamedTuple):
    smiles: str
    radius: int
    atoms: tuple[int, ...]


@lru_cache(maxsize=4096)
def molecule_shingles(smiles: str) -> tuple[Shingle, ...]:
    """Every occurrence of a shingle. A set of atoms counts once, at its smallest radius."""
    mol = molecule(smiles)
    labels, bonds = _labelled_graph(mol)
    found: dict[frozenset[int], Shingle] = {}
    for ring in mol.GetRingInfo().AtomRings():
        description: list[str | int] = []
        _extend(description, {}, ring, labels, bonds)
        found[frozenset(ring)] = Shingle(_name(tuple(description)), RING, ring)
    for centre, label in enumerate(labels):
        description, places, shell = [label], {centre: 0}, [centre]
        for radius in range(1, MAX_RADIUS + 1):
            shell = [other for atom in shell for other, _ in bonds[atom] if other not in places]
            _extend(description, places, shell, labels, bonds)
            members = frozenset(places)
            if members not in found or radius < found[members].radius:
                found[members] = Shingle(_name(tuple(description)), radius, tuple(places))
    return tuple(found.values())


def _labelled_graph(mol: Chem.Mol) -> tuple[list[str], _Bonds]:
    labels = [
        mol.GetAtomWithIdx(index).GetSmarts(allHsExplicit=True).replace("@", "")
        for index in range(mol.GetNumAtoms())
    ]
    bonds: _Bonds = [[] for _ in labels]
    for bond in map(mol.GetBondWithIdx, range(mol.GetNumBonds())):
        begin, end = bond.GetBeginAtomIdx(), bond.GetEndAtomIdx()
        symbol = _BOND_SYMBOLS.get(bond.GetBondType(), "-")
        bonds[begin].append((end, symbol))
        bonds[end].append((begin, symbol))
    # Walking neighbours in a chemical order makes like surroundings share one cached name.
    looks = [
        (label, sorted([labels[i] for i, _ in own]))
        for label, own in zip(labels, bonds, strict=True)
    ]
    for own in bonds:
        own.sort(key=lambda bond: looks[bond[0]])
    return labels, bonds


def _extend(
    description: list[str | int],
    places: dict[int, int],
    atoms: Sequence[int],
    labels: list[str],
    bonds: _Bonds,
) -> None:
    """Add atoms to a description, and note the place that each takes in it."""
    for atom in atoms:
        if atom not in places:
            description.append(labels[atom])
            for other, symbol in bonds[atom]:
                if other in places:
                    description += places[other], symbol
            places[atom] = len(places)


@lru_cache(maxsize=200_000)
def _name(description: _Description) -> str:
    """Rebuilt apart from its molecule, so that nothing outside the shingle can affect the name."""
    fragment = Chem.RWMol()
    items = iter(description)
    last = -1
    for item in items:
        if isinstance(item, str):
            last = fragment.AddAtom(_atom(item))
        else:
            fragment.AddBond(item, last, _BOND_TYPES[str(next(items))])
    return str(Chem.MolToSmiles(fragment)).replace(":1]", "]").replace(":2]", "]")


@lru_cache(maxsize=1024)
def _atom(label: str) -> Chem.Atom:
    atom = Chem.AtomFromSmiles(label)
    # RDKit's canonical order ignores aromaticity that no bond shows, but it heeds map numbers.
    # They also keep every atom in brackets, with its hydrogens.
    atom.SetAtomMapNum(1 if atom.GetIsAromatic() else 2)
    return atom
