"""Putting a salt back together from the ways in which SMILES takes it apart."""

from collections.abc import Iterable
from functools import lru_cache, reduce

from rdkit import Chem

from rxndesk.chem.metals import METAL
from rxndesk.chem.reaction import Component, canonical_smiles

_ANY_BOND = Chem.MolFromSmarts("*!-&!=&!#&!:*")
_BARE_METAL = Chem.MolFromSmarts(f"[{METAL};D0;+0]")
_ACID = Chem.MolFromSmarts("[$([OH][C,S,P]=O),$([F,Cl,Br,I;H1])]")


def join_loose_ions(components: Iterable[Component]) -> tuple[Component, ...]:
    """Make one component of each run of ions whose charges cancel.

    This decides only what is shown and weighed together. Models see the same either way.
    """
    joined = dict(enumerate(components))
    loose: list[int] = []
    for position in [index for index, component in joined.items() if _charge(component)]:
        loose.append(position)
        total = 0
        for start in reversed(range(len(loose))):
            total += _charge(joined[loose[start]])
            if total == 0:
                ions = tuple(joined.pop(index) for index in loose[start:])
                joined[loose[start]] = _combine(ions)
                del loose[start:]
                break
    return tuple(joined[index] for index in sorted(joined))


def resolve_any_bonds(mol: Chem.Mol) -> Chem.Mol:
    """Remove `~` bonds, with which IBM's data sets join the parts of one component.

    Those sets write a metal salt as the bare metal beside its acids, so that is undone too.
    """
    pairs = [
        pair
        for pair in mol.GetSubstructMatches(_ANY_BOND)
        if mol.GetBondBetweenAtoms(*pair).GetBondType() == Chem.BondType.UNSPECIFIED
    ]
    if not pairs:
        return mol
    parts = Chem.RWMol(mol)
    for pair in pairs:
        parts.RemoveBond(*pair)
    parts.UpdatePropertyCache(strict=False)
    metals = parts.GetSubstructMatches(_BARE_METAL)
    if len(metals) == 1:
        acids = parts.GetSubstructMatches(_ACID)
        parts.GetAtomWithIdx(metals[0][0]).SetFormalCharge(len(acids))
        for (index,) in acids:
            parts.GetAtomWithIdx(index).SetFormalCharge(-1)
            parts.GetAtomWithIdx(index).SetNumExplicitHs(0)
    return parts


@lru_cache(maxsize=8192)
def _charge(component: Component) -> int:
    return int(Chem.GetFormalCharge(component.mol))


@lru_cache(maxsize=1024)
def _combine(ions: tuple[Component, ...]) -> Component:
    return Component(canonical_smiles(reduce(Chem.CombineMols, (ion.mol for ion in ions))))
