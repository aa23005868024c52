"""From a recorded reaction, with or without an atom map, to a lesson."""

import re
from collections.abc import Sequence

from rdkit import Chem

from rxndesk.chem.edit_reading import UnusableRow, edits_between, stereo_flips
from rxndesk.chem.edits import Edit
from rxndesk.chem.normal_form import main_species, normalise, species
from rxndesk.chem.notation import MAP_NUMBER, Notation, split_reaction
from rxndesk.chem.parser import parse_component, parse_reaction
from rxndesk.chem.reaction import Component, mixture_of, molecule, settled_smiles
from rxndesk.errors import InputError
from rxndesk.models.edits.mapping import least_change
from training.products.lessons import Lesson

_PROTONATED = re.compile(r"H\d?\+")
_MOST_GUESSED_EDITS = 8
"""Without a map to vouch for them, more edits than this mostly mean a wrongly recorded product."""


def label_reaction(text: str) -> Lesson:
    """Without a map, atoms are mapped by least change. A broken map mostly means a wrong row."""
    notation = split_reaction(text)
    if any(map(MAP_NUMBER.search, notation.products)):
        return _from_map(notation)
    reaction = parse_reaction(text)
    if not reaction.products:
        raise UnusableRow("no product")
    inputs, product = species(reaction.inputs), main_species(reaction.products)
    found = least_change(inputs, product)
    if found is None or len(found.edits) > _MOST_GUESSED_EDITS:
        raise UnusableRow("no likely atom map")
    spectators = [smiles for smiles in inputs if smiles not in found.partners]
    return lesson_of(found.partners, spectators, product, found.origin)


def _from_map(notation: Notation) -> Lesson:
    product, numbers = _unmapped(
        max(normalise(_read(notation.products)), key=Chem.Mol.GetNumHeavyAtoms)
    )
    if 0 in numbers or len(set(numbers)) < len(numbers):
        raise UnusableRow("incomplete atom map")
    partners, sources, spectators = _inputs(notation.reactants + notation.agents, set(numbers))
    if sorted(number for number in sources if number) != sorted(numbers):
        raise UnusableRow("incomplete atom map")
    return lesson_of(partners, spectators, product, [sources.index(number) for number in numbers])


def lesson_of(
    partners: Sequence[str], spectators: Sequence[str], product: str, origin: Sequence[int]
) -> Lesson:
    mixture = mixture_of(partners)
    edits = edits_between(mixture, molecule(product), list(origin))
    flips = stereo_flips(mixture, edits, molecule(product))
    return Lesson(
        tuple(partners),
        tuple(spectators),
        product,
        tuple(origin),
        tuple(edits),
        tuple((*site, flip) for site, flip in flips.items()),
        _reaction_type(mixture, edits, origin),
    )


def _reaction_type(mixture: Chem.Mol, edits: Sequence[Edit], origin: Sequence[int]) -> str:
    """The edits, by element and aromaticity, and the atoms that are lost."""

    def symbol(index: int) -> str:
        atom = mixture.GetAtomWithIdx(index)
        return str(atom.GetSymbol().lower() if atom.GetIsAromatic() else atom.GetSymbol())

    changes = sorted(str(edit.label).join(sorted(map(symbol, edit[:2]))) for edit in edits)
    lost = sorted(map(symbol, set(range(mixture.GetNumAtoms())).difference(origin)))
    return f"{' '.join(changes)} -{''.join(lost)}"


def _read(fragments: Sequence[str]) -> list[Chem.Mol]:
    mols = [Chem.MolFromSmiles(fragment) for fragment in fragments]
    if not mols or None in mols:
        raise UnusableRow("invalid structure")
    return mols


def _unmapped(mol: Chem.Mol) -> tuple[str, list[int]]:
    """The canonical SMILES without map numbers, and the number that each of its atoms had."""
    numbers = []
    for atom in map(mol.GetAtomWithIdx, range(mol.GetNumAtoms())):
        numbers.append(atom.GetAtomMapNum())
        atom.SetAtomMapNum(0)
    Chem.AssignStereochemistry(mol, cleanIt=True, force=True)
    if (written := settled_smiles(mol)) is None:
        raise UnusableRow("invalid structure")
    return written[0], [numbers[index] for index in written[1]]


def _inputs(fragments: Sequence[str], wanted: set[int]) -> tuple[list[str], list[int], list[str]]:
    """The partners, the product's map number (or 0) of each of their atoms, and the spectators."""
    mapped, others = [], []
    for fragment in fragments:
        if wanted.intersection(map(int, MAP_NUMBER.findall(fragment))):
            mapped.append(fragment)
            continue
        try:
            others.append(parse_component(fragment))
        except InputError:
            continue  # A garbled counter-ion does not spoil the rest of a text-mined row.
    if not mapped:
        raise UnusableRow("incomplete atom map")
    mols = _read(mapped)
    if any(map(_PROTONATED.search, mapped)):  # The anion of an amine salt is among the others.
        mols, others = mols + [Chem.Mol(component.mol) for component in others], []
    partners, sources = [], []
    for smiles, numbers in map(_unmapped, normalise(mols)):
        if wanted.intersection(numbers):
            partners.append(smiles)
            sources += [number if number in wanted else 0 for number in numbers]
        else:
            others.append(Component(smiles))
    if len(set(partners)) < len(partners) - 1:
        raise UnusableRow("too many repeated reactants")
    return partners, sources, [name for name in species(others) if name not in partners]
