"""One or several InChI strings, each a reactant."""

import re

from rdkit import Chem, rdBase

from rxndesk.chem.formats.scheme import Scheme
from rxndesk.chem.parser import build_reaction
from rxndesk.errors import InputError


def read_inchis(text: str) -> Scheme:
    """Read InChIs separated by spaces, lines, commas, semicolons, dots or plus signs."""
    mols: list[Chem.Mol] = []
    unread = []
    for word in re.split(r"\s+|[.,;+](?=InChI=)", text.strip()):
        if word.startswith("InChI="):
            mols.append(_read_inchi(word, len(mols) + 1))
        elif ">" in word or "→" in word:
            raise InputError("InChIs are read as reactants only. Remove the arrow and products.")
        elif word.strip(".,;+"):
            unread.append(word)
    notes = (f"The text “{' '.join(unread)}” is no InChI, and was not read.",) if unread else ()
    return Scheme(build_reaction(mols, [], [], text), notes=notes)


def _read_inchi(word: str, number: int) -> Chem.Mol:
    # In a salt, whose formula has a dot, a final semicolon can close an empty layer.
    inchi = word.rstrip(",.")
    with rdBase.BlockLogs():
        mol = Chem.MolFromInchi(inchi if "." in inchi else inchi.rstrip(";"))
    if mol is None:
        raise InputError(f"InChI {number} is damaged and cannot be read: {word[:60]}")
    return mol
