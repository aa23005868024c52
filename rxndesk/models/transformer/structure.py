"""The atoms and bonds that a SMILES spells, read from its tokens alone."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from rxndesk.models.transformer.tokens import element_of

NONE = -1
BACKWARDS = {"/": "\\", "\\": "/", "->": "<-", "<-": "->"}
"""The bond symbols that differ when read from the other end."""


class Bond(NamedTuple):
    other: int
    symbol: str
    """As read towards the other atom."""
    ring: str = ""
    """Its ring number, if it is written with one."""


@dataclass(slots=True)
class Atom:
    token: str
    place: int
    """Among the tokens."""
    species: int
    parent: int
    """The atom that it is written as bonded to, or NONE at the start of a species."""
    is_branch: bool
    bonds: list[Bond] = field(default_factory=list)
    """In the order that its handedness refers to."""


class Structure(NamedTuple):
    atoms: list[Atom]
    subjects: list[int]
    """For each token, the atom that it stands for or leads to."""


def read_structure(tokens: Iterable[str]) -> Structure:
    """The tokens must be those of a valid SMILES."""
    atoms: list[Atom] = []
    subjects: list[int] = []
    branches: list[tuple[int, int]] = []
    rings: dict[str, tuple[int, int, int]] = {}
    current, species, symbol, is_branch = NONE, 0, "", False
    for place, token in enumerate(tokens):
        subjects.append(len(atoms))
        if element_of(token):
            atom = Atom(token, place, species, current, is_branch)
            if current != NONE:
                atoms[current].bonds.append(Bond(len(atoms), symbol))
                atom.bonds.append(Bond(current, BACKWARDS.get(symbol, symbol)))
            current, symbol, is_branch = len(atoms), "", False
            atoms.append(atom)
        elif token == "(":
            branches.append((current, len(atoms)))
            is_branch = True
        elif token == ")":
            current, subjects[place] = branches.pop()
        elif token in rings:
            other, slot, opening = rings.pop(token)
            opened = atoms[other].bonds[slot].symbol
            symbol = symbol or BACKWARDS.get(opened, opened)
            atoms[other].bonds[slot] = Bond(current, BACKWARDS.get(symbol, symbol), token)
            atoms[current].bonds.append(Bond(other, symbol, token))
            subjects[opening], subjects[place], symbol = current, other, ""
        elif token[-1].isdigit():
            rings[token] = current, len(atoms[current].bonds), place
            atoms[current].bonds.append(Bond(NONE, symbol, token))
            symbol = ""
        elif token in ".>" and not symbol:
            current, species = NONE, species + 1
        else:
            symbol += token
    return Structure(atoms, subjects)
