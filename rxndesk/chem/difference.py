"""Which shingles a reaction loses and gains (ReaDISH, equation 3), and on which atoms.

The paper compares sets. This compares counts, so that losing one of two like groups still shows.
Agents stand apart: a product that is also the solvent is still gained.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from rdkit import Chem

from rxndesk.chem.normal_form import normalise
from rxndesk.chem.reaction import Component, Reaction, canonical_smiles, molecule
from rxndesk.chem.shingles import MAX_RADIUS, Subgraph, name_of, subgraphs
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
    # Most shingles cancel by description, so only the others have to be named.
    extra: dict[str, int] = {}
    for side, sign in ((reaction.reactants, 1), (reaction.products, -1)):
        for component in side:
            for description, found in _occurrences(component.smiles).items():
                extra[description] = extra.get(description, 0) + sign * len(found)
    lost = {description: name_of(description) for description, n in extra.items() if n > 0}
    gained = {description: name_of(description) for description, n in extra.items() if n < 0}
    surplus: dict[str, int] = {}
    for description, name in chain(lost.items(), gained.items()):
        surplus[name] = surplus.get(name, 0) + extra[description]
    return Difference(
        _changes(reaction.reactants, lost, surplus, radius),
        _changes(reaction.products, gained, {name: -n for name, n in surplus.items()}, radius),
    )


@lru_cache(maxsize=4096)
def _occurrences(smiles: str) -> dict[str, tuple[Subgraph, ...]]:
    """The shingles of a component's normal form by description, on the component's own atoms."""
    found: dict[str, tuple[Subgraph, ...]] = {}
    for species, origins in _species_atoms(smiles):
        for one in subgraphs(species):
            if origins:
                one = *one[:2], tuple(origins[atom] for atom in one[2] if origins[atom] >= 0)
            found[one[0]] = (*found.get(one[0], ()), one)
    return found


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


def _changes(
    side: Sequence[Component], names: dict[str, str], surplus: dict[str, int], radius: int
) -> tuple[Change, ...]:
    """Place each surplus. Of several like occurrences, those at the other changes are chosen."""
    found: dict[str, list[Occurrence]] = defaultdict(list)
    radii: dict[str, int] = {}
    for place, component in enumerate(side):
        for description, own in _occurrences(component.smiles).items():
            if (name := names.get(description)) and surplus[name] > 0:
                for _, size, atoms in own:
                    found[name].append(Occurrence(place, atoms))
                    radii[name] = min(size, radii.get(name, size))
    if ambiguous := [name for name, own in found.items() if len(own) > surplus[name]]:
        _choose(found, ambiguous, surplus)
    return tuple(
        [Change(n, radii[n], tuple(found[n])) for n in sorted(found) if radii[n] <= radius]
    )


def _choose(
    found: dict[str, list[Occurrence]], ambiguous: list[str], surplus: dict[str, int]
) -> None:
    lit: dict[int, Counter[int]] = defaultdict(Counter)

    def light(occurrences: list[Occurrence]) -> None:
        for place, atoms in occurrences:
            lit[place].update(atoms)

    def nearness(one: Occurrence) -> int:
        return sum(map(lit[one.component].__getitem__, one.atoms))

    for name in found.keys() - ambiguous:
        light(found[name])
    for name in sorted(ambiguous, key=lambda name: (-len(found[name][0].atoms), name)):
        found[name] = sorted(found[name], key=nearness, reverse=True)[: surplus[name]]
        light(found[name])
