"""Which shingles a reaction loses and gains (ReaDISH, equation 3), and on which atoms.

The paper compares sets. This compares counts, so that losing one of two like groups still shows.
Agents stand apart: a product that is also the solvent is still gained.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from rdkit import Chem

from rxndesk.chem.normal_form import normalise
from rxndesk.chem.reaction import Component, Reaction, canonical_smiles, molecule
from rxndesk.chem.shingles import MAX_RADIUS, Shingle, molecule_shingles
from rxndesk.errors import InputError

_ORIGIN = "origin"


class Occurrence(NamedTuple):
    component: int
    """Its place on its side of the reaction."""
    atoms: tuple[int, ...]


@dataclass(frozen=True)
class Change:
    """A shingle that is more frequent on one side."""

    smiles: str
    radius: int
    """From 1 to 3, or 0 for a ring."""
    occurrences: tuple[Occurrence, ...]
    """As many as that side has more than the other."""


@dataclass(frozen=True)
class Difference:
    lost: tuple[Change, ...]
    """On the reactants, sorted by SMILES."""
    gained: tuple[Change, ...]
    """On the products, sorted by SMILES."""


def shingle_difference(reaction: Reaction, radius: int = MAX_RADIUS) -> Difference:
    """The shingles, up to `radius`, that differ between the reactants and the products."""
    if not 1 <= radius <= MAX_RADIUS:
        raise InputError(f"The radius must be from 1 to {MAX_RADIUS}.")
    before, after = _counts(reaction.reactants), _counts(reaction.products)
    return Difference(
        _changes(reaction.reactants, _surplus(before, after), radius),
        _changes(reaction.products, _surplus(after, before), radius),
    )


@lru_cache(maxsize=4096)
def _occurrences(smiles: str) -> dict[str, list[Shingle]]:
    """The shingles of a component's normal form by name, on the atoms of the component itself."""
    by_name = defaultdict(list)
    for species, origins in _species_atoms(smiles):
        for shingle in molecule_shingles(species):
            if origins:
                atoms = tuple(origins[atom] for atom in shingle.atoms if origins[atom] >= 0)
                shingle = shingle._replace(atoms=atoms)
            by_name[shingle.smiles].append(shingle)
    return dict(by_name)


def _species_atoms(smiles: str) -> list[tuple[str, list[int] | None]]:
    """Each species, with its atoms' indices in the component where those differ (-1 if new)."""
    mol = molecule(smiles)
    if [part is mol for part in normalise([mol])] == [True]:
        return [(smiles, None)]
    marked = Chem.Mol(mol)
    for atom in marked.GetAtoms():
        atom.SetIntProp(_ORIGIN, atom.GetIdx())
    found: list[tuple[str, list[int] | None]] = []
    for part in normalise([marked]):
        Chem.RemoveStereochemistry(part)
        species = canonical_smiles(part)
        order = part.GetPropsAsDict(True, True)["_smilesAtomOutputOrder"]
        atoms = [part.GetAtomWithIdx(index) for index in order]
        found.append(
            (species, [a.GetIntProp(_ORIGIN) if a.HasProp(_ORIGIN) else -1 for a in atoms])
        )
    return found


def _surplus(side: dict[str, int], other: dict[str, int]) -> dict[str, int]:
    return {
        name: extra for name, count in side.items() if (extra := count - other.get(name, 0)) > 0
    }


def _counts(side: Sequence[Component]) -> dict[str, int]:
    counts: dict[str, int] = {}
    for component in side:
        for name, found in _occurrences(component.smiles).items():
            counts[name] = counts.get(name, 0) + len(found)
    return counts


def _changes(side: Sequence[Component], surplus: dict[str, int], radius: int) -> tuple[Change, ...]:
    """Place each surplus. Of several like occurrences, those at the other changes are chosen."""
    found: dict[str, list[Occurrence]] = defaultdict(list)
    radii = {}
    for place, component in enumerate(side):
        shingles = _occurrences(component.smiles)
        for name in shingles.keys() & surplus.keys():
            radii[name] = shingles[name][0].radius
            found[name] += [Occurrence(place, shingle.atoms) for shingle in shingles[name]]
    lit = [[0] * component.mol.GetNumAtoms() for component in side]

    def nearness(one: Occurrence) -> int:
        return sum(map(lit[one.component].__getitem__, one.atoms))

    for name in sorted(
        found, key=lambda n: (len(found[n]) > surplus[n], -len(found[n][0].atoms), n)
    ):
        if len(found[name]) > surplus[name]:
            found[name] = sorted(found[name], key=nearness, reverse=True)[: surplus[name]]
        for place, atoms in found[name]:
            for atom in atoms:
                lit[place][atom] += 1
    return tuple(Change(n, radii[n], tuple(found[n])) for n in sorted(found) if radii[n] <= radius)
