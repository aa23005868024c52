"""A product's SMILES, written as a copy of the source's with as few changes as can be.

Atoms keep their order, branches and ring numbers. Those that leave are left out, and each new
bond is a pair of ring numbers: `NCc1ccccc1.CC(=O)Cl` gives `N%50Cc1ccccc1.CC%50(=O)`.
"""

from collections.abc import Sequence
from itertools import combinations, count

from rxndesk.models.transformer.structure import BACKWARDS, NONE, Atom, Bond

FIRST_NEW_RING = 50

_HYDROGEN = -2
_TURNED = str.maketrans("/\\", "\\/")


def copied(source: Sequence[Atom], product: Sequence[Atom], origins: Sequence[int]) -> str:
    """`origins` has the source's atom for each of the product's. One may serve twice."""
    parents = [
        next((b.other for b in atom.bonds if origins[b.other] == source[origin].parent), NONE)
        for atom, origin in zip(product, origins, strict=True)
    ]
    roots = sorted((a for a, up in enumerate(parents) if up == NONE), key=origins.__getitem__)
    pending: list[int | str] = [part for root in reversed(roots) for part in (root, ".")][:-1]
    rings, text = _Rings(), []
    while pending:
        if isinstance(number := pending.pop(), str):
            text.append(number)
            continue
        atom, parent = product[number], parents[number]
        old = {bond.other: bond.ring for bond in source[origins[number]].bonds}
        order = {other: place for place, other in enumerate(old)}
        bonds = sorted(atom.bonds, key=lambda bond: order.get(origins[bond.other], -1))
        children = [bond for bond in bonds if parents[bond.other] == number]
        closures = [bond for bond in bonds if bond.other != parent and bond not in children]
        text.append(_token(atom, parent, [bond.other for bond in closures + children]))
        text += (rings.write(number, bond, old.get(origins[bond.other], "")) for bond in closures)
        for bond in reversed(children):
            is_branch = source[origins[bond.other]].is_branch or bond is not children[-1]
            pending += (")" * is_branch, bond.other, "(" * is_branch + bond.symbol)
    return _first_mark_forwards("".join(text))


class _Rings:
    """The ring numbers that are open."""

    def __init__(self) -> None:
        self._open: dict[tuple[int, int], str] = {}
        self._new = (f"%{number}" for number in count(FIRST_NEW_RING))

    def write(self, atom: int, bond: Bond, number: str) -> str:
        """`number` is the one that the bond had in the source, if any."""
        if opened := self._open.pop((bond.other, atom), None):
            return bond.symbol + opened
        while not number or number in self._open.values():
            number = next(self._new)
        self._open[atom, bond.other] = number
        return number


def _token(atom: Atom, parent: int, later: Sequence[int]) -> str:
    """With the mark of handedness that suits its neighbours' new order."""
    if "@" not in atom.token:
        return atom.token
    old, new = [bond.other for bond in atom.bonds], [parent] * (parent != NONE) + list(later)
    if "H" in atom.token.rpartition("@")[2]:
        old.insert(atom.parent != NONE, _HYDROGEN)
        new.insert(parent != NONE, _HYDROGEN)
    if sum(a > b for a, b in combinations(map(old.index, new), 2)) % 2 == 0:
        return atom.token
    return atom.token.replace("@", "@@").replace("@@@@", "@")


def _first_mark_forwards(text: str) -> str:
    """Turning every slash changes nothing, and a source's first one leans forwards."""
    first = next((letter for letter in text if letter in BACKWARDS), "/")
    return text if first == "/" else text.translate(_TURNED)
