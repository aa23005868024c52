"""How a mixture and its product are written for the transformer.

Species come largest first. A product is mostly a copy of the source (see `copying`), which is
learned far sooner than canonical SMILES is.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

from rdkit import Chem

from rxndesk.chem.reaction import molecule, written_order
from rxndesk.models.products import Origin
from rxndesk.models.transformer.copying import copied
from rxndesk.models.transformer.structure import Atom, read_structure
from rxndesk.models.transformer.tokens import count_atoms, tokenise


@dataclass(frozen=True)
class Source:
    text: str
    places: Mapping[Origin, int]
    """Among the atoms of the text."""

    def spell(self, product: str, origins: Sequence[Origin]) -> str:
        text, order = _written(product, None)
        places = [self.places[origins[atom]] for atom in order]
        return copied(self._atoms, read_structure(tokenise(text)).atoms, places)

    @cached_property
    def _atoms(self) -> list[Atom]:
        return read_structure(tokenise(self.text)).atoms


def spell_source(
    species: Collection[str], roots: Mapping[str, int] | None = None, reagents: Collection[str] = ()
) -> Source:
    """A species with a root is written from that atom. Any `reagents` go after a `>`."""
    names = sorted(set(species), key=lambda s: (s in reagents, -count_atoms(s), s))
    text, atoms, separator = "", [], ">"
    for name in names:
        written, order = _written(name, (roots or {}).get(name))
        if name in reagents:
            text, separator = text + separator + written, "."
        else:
            text += "." * bool(text) + written
        atoms += [(name, atom) for atom in order]
    return Source(text, {atom: place for place, atom in enumerate(atoms)})


@lru_cache(maxsize=8192)
def _written(smiles: str, root: int | None) -> tuple[str, Sequence[int]]:
    """A text, and the species' atoms in its order."""
    if root is None and "|" not in smiles:
        return smiles, range(count_atoms(smiles))
    mol = Chem.Mol(molecule(smiles))
    if "|" in smiles:  # Plain SMILES would call a racemate one enantiomer.
        Chem.RemoveStereochemistry(mol)
    return Chem.MolToSmiles(mol, rootedAtAtom=root or 0), written_order(mol)
