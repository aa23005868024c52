"""Swapping a lesson's reagents for equivalents that came into use after most of the patents."""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

from rdkit import Chem

from rxndesk.chem.normal_form import main_species, species
from rxndesk.chem.reaction import Component, molecule
from rxndesk.chem.reagents import ReagentBook, Role

_PHOSPHINE = Chem.MolFromSmarts("[P;D3]")
_PALLADIUM_SOURCES = ("Pd(OAc)2", "Pd2(dba)3", "[Pd(allyl)Cl]2", "[Pd(cinnamyl)Cl]2")

# How often a member is swapped, and names in the dictionary that do the same job.
_EQUIVALENTS = (
    (
        0.35,
        "HATU HBTU TBTU HCTU TSTU COMU TCFH TFFH BOP PyBOP PyAOP PyBroP BOP-Cl EDC DCC DIC T3P "
        "DMTMM CMPI",
    ),
    (0.15, "THF 2-MeTHF dioxane Et2O MTBE CPME DME diglyme"),
    (0.1, "toluene benzene o-xylene PhCF3 PhCl anisole"),
    (0.1, "DCM DCE CHCl3 PhCF3"),
    (0.1, "DMA NMP DMPU DMI sulfolane"),
    (0.1, "EtOAc iPrOAc"),
    (0.15, "Et3N DIPEA NMM Cy2NMe 2,6-lutidine"),
    (0.1, "K2CO3 Cs2CO3 K3PO4"),
)


@dataclass(frozen=True)
class _Family:
    share: float
    members_in: Callable[[Sequence[str]], list[str]]
    replacements: list[tuple[str, ...]]


def modernise(spectators: Sequence[str], chance: random.Random) -> list[str]:
    kept = list(spectators)
    for family in _families():
        if chance.random() < family.share and (old := family.members_in(kept)):
            kept = [*(one for one in kept if one not in old), *chance.choice(family.replacements)]
    return kept


@cache
def _families() -> list[_Family]:
    book = ReagentBook((), Path())  # without the user's own meanings
    return [_palladium(book), *(_named(book, share, names) for share, names in _EQUIVALENTS)]


def _named(book: ReagentBook, share: float, names: str) -> _Family:
    reagents = [_find(book, name) for name in names.split()]
    members = {main_species([reagent]) for reagent in reagents}
    return _Family(
        share,
        lambda spectators: [smiles for smiles in spectators if smiles in members],
        [species([reagent]) for reagent in reagents],
    )


def _palladium(book: ReagentBook) -> _Family:
    """Palladium with a phosphine becomes any precatalyst, or any source with any phosphine."""

    def with_phosphine(role: Role) -> list[tuple[str, ...]]:
        shelf = (species([one.component]) for one in book.reagents if one.role is role)
        return [own for own in shelf if any(map(_is_phosphine, own))]

    def members_in(spectators: Sequence[str]) -> list[str]:
        metal = list(filter(_is_palladium, spectators))
        ligands = list(filter(_is_phosphine, spectators))
        return metal + ligands if metal and ligands else []

    complexes = [one for one in with_phosphine(Role.CATALYST) if any(map(_is_palladium, one))]
    sources = [species([_find(book, name)]) for name in _PALLADIUM_SOURCES]
    made_in_the_flask = [
        ligand + sources[number % len(sources)]
        for number, ligand in enumerate(with_phosphine(Role.LIGAND))
    ]
    return _Family(0.5, members_in, 2 * complexes + made_in_the_flask)


def _find(book: ReagentBook, name: str) -> Component:
    if (reagent := book.find(name)) is None:
        raise KeyError(name)
    return reagent.component


def _is_palladium(smiles: str) -> bool:
    return "[Pd" in smiles


@lru_cache(maxsize=8192)
def _is_phosphine(smiles: str) -> bool:
    return "P" in smiles and bool(molecule(smiles).HasSubstructMatch(_PHOSPHINE))
