"""How a mixture and its product are written for the transformer.

Species come largest first. A product's atoms follow the order that they have in the source, so
that most of it is a copy; that is learned far sooner than canonical SMILES is.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from rdkit import Chem

from rxndesk.chem.reaction import molecule, written_order
from rxndesk.models.products import Origin


@dataclass(frozen=True)
class Source:
    text: str
    places: Mapping[str, tuple[int, Sequence[int]]]
    """For each species, its place in the text, and each of its atoms' places within it."""

    def spell(self, product: str, origins: Sequence[Origin]) -> str:
        keys = [(self.places[name][0], self.places[name][1][atom]) for name, atom in origins]
        renumbered = Chem.RenumberAtoms(
            molecule(product), sorted(range(len(keys)), key=keys.__getitem__)
        )
        return str(Chem.MolToSmiles(renumbered, canonical=False))


def spell_source(
    species: Collection[str], roots: Mapping[str, int] | None = None, reagents: Collection[str] = ()
) -> Source:
    """A species with a root is written from that atom. Any `reagents` go after a `>`."""
    names = sorted(set(species), key=lambda s: (s in reagents, -molecule(s).GetNumAtoms(), s))
    text, places = "", {}
    for place, name in enumerate(names):
        written, order = _written(name, (roots or {}).get(name))
        is_first_reagent = name in reagents and ">" not in text
        text += (">" if is_first_reagent else "." if place else "") + written
        places[name] = place, order
    return Source(text, places)


@lru_cache(maxsize=8192)
def _written(smiles: str, root: int | None) -> tuple[str, Sequence[int]]:
    if root is None and "|" not in smiles:
        return smiles, range(molecule(smiles).GetNumAtoms())
    mol = Chem.Mol(molecule(smiles))
    if "|" in smiles:  # Plain SMILES would call a racemate one enantiomer.
        Chem.RemoveStereochemistry(mol)
    text = Chem.MolToSmiles(mol, rootedAtAtom=root or 0)
    order = written_order(mol)
    return text, sorted(range(len(order)), key=order.__getitem__)
