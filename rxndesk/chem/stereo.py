"""Carrying stereochemistry across edits to a molecule's bonds.

RDKit stores a centre relative to the order of its bonds, and a double bond relative to one
neighbour at each end. Both go stale when a bond is removed, so they are noted first.
"""

from collections.abc import Collection, Mapping, Sequence
from itertools import combinations

from rdkit import Chem
from rdkit.Chem import rdCIPLabeler

Site = tuple[int, int]
"""A stereocentre (one atom twice) or a double bond (its atoms, in ascending order)."""

_HYDROGEN = -1  # or a lone pair; RDKit counts either as the last neighbour
_TETRAHEDRAL = (Chem.ChiralType.CHI_TETRAHEDRAL_CW, Chem.ChiralType.CHI_TETRAHEDRAL_CCW)
_CIS, _TRANS = Chem.BondStereo.STEREOCIS, Chem.BondStereo.STEREOTRANS
_GEOMETRY = {
    _CIS: _CIS,
    _TRANS: _TRANS,
    Chem.BondStereo.STEREOZ: _CIS,
    Chem.BondStereo.STEREOE: _TRANS,
}
_DOUBLE_BOND = Chem.MolFromSmarts("[!D1]=[!D1]")


class StereoRecord:
    """A mixture's stereochemistry, to `restore` after editing and to `finish` once sanitised."""

    def __init__(self, mixture: Chem.Mol, touched: Collection[int]) -> None:
        self._before = mixture
        self._centres = [
            i for i in touched if mixture.GetAtomWithIdx(i).GetChiralTag() in _TETRAHEDRAL
        ]
        bonds = (mixture.GetBondBetweenAtoms(*p) for p in mixture.GetSubstructMatches(_DOUBLE_BOND))
        self._bonds = [bond for bond in bonds if bond.GetStereo() in _GEOMETRY]
        self._new_bonds: dict[Site, bool] = {}

    def restore(self, edited: Chem.RWMol, flips: Mapping[Site, bool]) -> None:
        for index in self._centres:
            self._restore_centre(edited.GetAtomWithIdx(index), flips.get((index, index)))
        for bond in self._bonds:
            self._restore_bond(edited, bond)
        self._new_bonds = {site: is_z for site, is_z in flips.items() if site[0] != site[1]}

    def finish(self, product: Chem.Mol, atoms: Sequence[int]) -> None:
        """Set new double bonds in the product, whose atoms had the given mixture indices."""
        if not self._bonds and not self._new_bonds:
            return
        for (first, second), is_z in self._new_bonds.items():
            if first in atoms and second in atoms:
                bond = product.GetBondBetweenAtoms(atoms.index(first), atoms.index(second))
                _set_by_priority(product, bond, "Z" if is_z else "E")
        for bond in product.GetBonds():
            bond.SetBondDir(Chem.BondDir.NONE)
        Chem.SetDoubleBondNeighborDirections(product)

    def _restore_centre(self, atom: Chem.Atom, invert: bool | None) -> None:
        before, after = _around(self._before.GetAtomWithIdx(atom.GetIdx())), _around(atom)
        left, came = set(before) - set(after), set(after) - set(before)
        substituted = len(left) == len(came) == 1 and _HYDROGEN not in left | came
        if substituted and invert is not None:
            before[before.index(left.pop())] = came.pop()
        elif left or came:
            atom.SetChiralTag(Chem.ChiralType.CHI_UNSPECIFIED)
            return
        swaps = sum(a > b for a, b in combinations(map(after.index, before), 2))
        if (swaps + bool(substituted and invert)) % 2:
            atom.InvertChirality()

    def _restore_bond(self, edited: Chem.RWMol, old: Chem.Bond) -> None:
        """A group that replaces another at a double bond takes its place, as in couplings."""
        ends = (old.GetBeginAtomIdx(), old.GetEndAtomIdx())
        bond = edited.GetBondBetweenAtoms(*ends)
        if bond is None or bond.GetBondType() != Chem.BondType.DOUBLE:
            return
        markers = []
        for end, marker in zip(ends, old.GetStereoAtoms(), strict=True):
            after = _neighbours(edited.GetAtomWithIdx(end))
            came = set(after) - set(_neighbours(self._before.GetAtomWithIdx(end)))
            markers.append(marker if marker in after else came.pop() if len(came) == 1 else None)
        if None in markers or bond.GetBeginAtomIdx() != ends[0]:
            bond.SetStereo(Chem.BondStereo.STEREONONE)
        else:
            bond.SetStereoAtoms(*markers)
            bond.SetStereo(_GEOMETRY[old.GetStereo()])


def _neighbours(atom: Chem.Atom) -> list[int]:
    return [bond.GetOtherAtomIdx(atom.GetIdx()) for bond in atom.GetBonds()]


def _around(atom: Chem.Atom) -> list[int]:
    neighbours = _neighbours(atom)
    return neighbours + [_HYDROGEN] * (4 - len(neighbours))


def _set_by_priority(mol: Chem.Mol, bond: Chem.Bond | None, wanted: str) -> None:
    if bond is None or bond.GetBondType() != Chem.BondType.DOUBLE or bond.IsInRing():
        return
    ends = (bond.GetBeginAtom(), bond.GetEndAtom())
    own = {atom.GetIdx() for atom in ends}
    markers = [next((i for i in _neighbours(atom) if i not in own), None) for atom in ends]
    if None in markers:
        return
    for geometry in (_TRANS, _CIS):
        bond.SetStereoAtoms(*markers)
        bond.SetStereo(geometry)
        rdCIPLabeler.AssignCIPLabels(mol, atomsToLabel=[], bondsToLabel=[bond.GetIdx()])
        if bond.HasProp("_CIPCode") and bond.GetProp("_CIPCode") == wanted:
            return
    bond.SetStereo(Chem.BondStereo.STEREONONE)
