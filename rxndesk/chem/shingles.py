"""The shingles of one molecule: each atom's surroundings at radii 1 to 3, and each ring.

A shingle is the subgraph induced on its atoms (ReaDISH, equation 1). Its name is a canonical
SMILES that gives each atom's element, charge, isotope, aromaticity and hydrogens, and leaves
bonds to the rest of the molecule open. Stereochemistry is not part of it.
"""

from collections.abc import Iterator, Sequence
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

    def add(radius: int, atoms: Sequence[int]) -> None:
        members = frozenset(atoms)
        if members not in found or radius < found[members].radius:
            found[members] = Shingle(_name(_describe(atoms, labels, bonds)), radius, tuple(atoms))

    for ring in mol.GetRingInfo().AtomRings():
        add(RING, ring)
    for centre in range(len(labels)):
        for radius, atoms in enumerate(_surroundings(centre, bonds), start=1):
            add(radius, atoms)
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


def _surroundings(centre: int, bonds: _Bonds) -> Iterator[list[int]]:
    """The atoms within one, two and three bonds, nearest first."""
    atoms, start = [centre], 0
    for _ in range(MAX_RADIUS):
        shell, start = atoms[start:], len(atoms)
        for atom in shell:
            for other, _symbol in bonds[atom]:
                if other not in atoms:
                    atoms.append(other)
        yield atoms


def _describe(atoms: Sequence[int], labels: list[str], bonds: _Bonds) -> tuple[str | int, ...]:
    """The subgraph in full: each atom's label, then its bonds to earlier atoms as (place, symbol)."""
    places: dict[int, int] = {}
    description: list[str | int] = []
    for place, atom in enumerate(atoms):
        description.append(labels[atom])
        for other, symbol in bonds[atom]:
            if other in places:
                description += (places[other], symbol)
        places[atom] = place
    return tuple(description)


@lru_cache(maxsize=200_000)
def _name(description: tuple[str | int, ...]) -> str:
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
