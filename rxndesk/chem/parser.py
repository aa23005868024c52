"""The one parser: from text or from drawn molecules to a valid Reaction."""

import re
from collections.abc import Sequence
from functools import lru_cache, reduce
from itertools import accumulate
from typing import TypeAlias

from rdkit import Chem

from rxndesk.chem.diagnosis import explain_chemistry, explain_syntax
from rxndesk.chem.notation import MAP_NUMBER, Notation, split_reaction
from rxndesk.chem.reaction import Component, Reaction, canonical_smiles
from rxndesk.chem.salts import join_loose_ions, resolve_any_bonds
from rxndesk.errors import InputError

MAX_ATOMS = 2_000
MAX_COMPONENTS = 100
MAX_RINGS = 200
"""In one component. Ring perception in a dense cage grows much faster than the atom count."""

_ROLES = ("Reactant", "Agent", "Product")
_STEREO_GROUP_TYPES = {"&": Chem.StereoGroupType.STEREO_AND, "o": Chem.StereoGroupType.STEREO_OR}
_SIGNS = re.compile(r"(?:\+{3,8}|-{3,8})(?=[]:])")
"""Daylight's [Fe+++], which RDKit reads only as [Fe+3]."""
_WILDCARD = Chem.MolFromSmarts("[#0]")
_AS_WRITTEN = Chem.SmilesParserParams()
_AS_WRITTEN.sanitize = _AS_WRITTEN.removeHs = _AS_WRITTEN.parseName = False

_Piece: TypeAlias = str | Chem.Mol
"""A component before validation: its SMILES, or an unsanitised molecule."""


def parse_reaction(text: str) -> Reaction:
    """Read reaction SMILES or CXSMILES. Without an arrow, everything is a reactant."""
    return _assemble(_pieces(split_reaction(text)), text)


def parse_component(text: str, label: str = "The structure") -> Component:
    """Read the SMILES of one component, however many parts it has."""
    notation = split_reaction(text)
    if notation.agents or notation.products or not notation.reactants:
        raise InputError(f"{label}: “{text[:40]}” is not a single structure.")
    everything = (tuple(range(len(notation.reactants))),)
    [piece], _, _ = _pieces(
        Notation(notation.reactants, (), (), everything, notation.stereo_groups)
    )
    return _component(piece, label)


def build_reaction(
    reactants: Sequence[Chem.Mol],
    agents: Sequence[Chem.Mol],
    products: Sequence[Chem.Mol],
    text: str = "",
) -> Reaction:
    """Validate molecules that came from a drawing or a file, one for each component."""
    return _assemble([reactants, agents, products], text)


def _assemble(sides: Sequence[Sequence[_Piece]], text: str) -> Reaction:
    if not sides[0]:
        raise InputError("There are no reactants. Give at least one, before the arrow.")
    if sum(map(len, sides)) > MAX_COMPONENTS:
        raise InputError(f"The reaction has too many components (limit {MAX_COMPONENTS}).")
    built: list[tuple[Component, ...]] = []
    atoms = 0
    for role, side in zip(_ROLES, sides, strict=True):
        components = []
        for number, piece in enumerate(side, start=1):
            components.append(_component(piece, f"{role} {number}"))
            atoms += components[-1].mol.GetNumAtoms()
            if atoms > MAX_ATOMS:
                raise InputError(f"The reaction is too large (limit {MAX_ATOMS:,} atoms).")
        built.append(join_loose_ions(components))
    return Reaction(built[0], built[1], built[2], text)


def _pieces(notation: Notation) -> list[list[_Piece]]:
    """Apply the notation's groups, which gives one piece for each component."""
    sides = (notation.reactants, notation.agents, notation.products)
    fragments = [fragment for side in sides for fragment in side]
    side_of = [number for number, side in enumerate(sides) for _ in side]
    members = {index: [index] for index in range(len(fragments))}
    for group in map(sorted, notation.groups):
        free = len(set(group)) == len(group) and all(len(members.get(i, ())) == 1 for i in group)
        if not free or side_of[group[0]] != side_of[group[-1]]:
            listed = ".".join(map(str, group))
            raise InputError(f"The group “f:{listed}” does not fit this reaction's molecules.")
        for index in group[1:]:
            members[group[0]] += members.pop(index)
    marked = _with_stereo_groups(fragments, notation) if notation.stereo_groups else None
    pieces: list[list[_Piece]] = [[], [], []]
    for first, indices in members.items():
        pieces[side_of[first]].append(
            reduce(Chem.CombineMols, (marked[index] for index in indices))
            if marked
            else ".".join(fragments[index] for index in indices)
        )
    return pieces


def _with_stereo_groups(fragments: list[str], notation: Notation) -> list[Chem.Mol] | None:
    """Each fragment with its share of the groups, or None if one is not SMILES."""
    read = [_read(fragment) for fragment in fragments]
    if any(mol is None for mol in read):
        return None
    mols = [Chem.RWMol(mol) for mol in read]
    starts = list(accumulate((mol.GetNumAtoms() for mol in mols), initial=0))
    if any(max(atoms) >= starts[-1] for _, atoms in notation.stereo_groups):
        raise InputError("A stereo label in the “|…|” part names an atom that is not there.")
    for mol, start, end in zip(mols, starts, starts[1:], strict=False):
        groups = [
            Chem.CreateStereoGroup(_STEREO_GROUP_TYPES[mark], mol, own, [])
            for mark, atoms in notation.stereo_groups
            if (own := sorted({atom - start for atom in atoms if start <= atom < end}))
        ]
        mol.SetStereoGroups(groups)
    return mols


def _component(piece: _Piece, label: str) -> Component:
    try:
        if isinstance(piece, str):
            return _from_smiles(MAP_NUMBER.sub("]", piece))
        unmapped = Chem.Mol(piece)
        for atom in unmapped.GetAtoms():
            atom.SetAtomMapNum(0)
        return _from_mol(unmapped)
    except InputError as error:
        raise InputError(f"{label}: {error}.") from None


def _read(smiles: str) -> Chem.Mol | None:
    # RDKit trims characters outside ASCII from the ends without a word.
    if not smiles.isascii():
        return None
    return Chem.MolFromSmiles(_SIGNS.sub(lambda m: f"{m[0][0]}{len(m[0])}", smiles), _AS_WRITTEN)


@lru_cache(maxsize=8192)
def _from_smiles(smiles: str) -> Component:
    mol = _read(smiles)
    if mol is None:
        raise InputError(explain_syntax(smiles))
    return _from_mol(mol)


def _from_mol(written: Chem.Mol) -> Component:
    _check_definite(written)
    mol = resolve_any_bonds(written)
    try:
        mol = Chem.RemoveHs(mol)  # sanitises a copy
    except Chem.MolSanitizeException:
        raise InputError(explain_chemistry(mol)) from None
    if mol.GetStereoGroups():  # A centre is absolute whether or not a group says so.
        mol = Chem.RWMol(mol)
        kept = _STEREO_GROUP_TYPES.values()
        mol.SetStereoGroups([g for g in mol.GetStereoGroups() if g.GetGroupType() in kept])
    Chem.AssignStereochemistry(mol, cleanIt=True, force=True)
    component = Component(canonical_smiles(mol))
    if component.mol is None:
        raise InputError("the structure cannot be written as SMILES")
    return component


def _check_definite(mol: Chem.Mol) -> None:
    if mol.GetNumAtoms() == 0:
        raise InputError("it has no atoms")
    if mol.GetNumAtoms() > MAX_ATOMS:
        raise InputError(f"it is too large (limit {MAX_ATOMS:,} atoms)")
    if mol.GetNumBonds() - mol.GetNumAtoms() >= MAX_RINGS:
        raise InputError(f"it has too many rings (limit {MAX_RINGS})")
    kinds = {group.GetProp("TYPE") for group in Chem.GetMolSubstanceGroups(mol)}
    if kinds & {"SRU", "COP", "MON", "MER", "CRO", "GRA", "MOD", "ANY"}:
        raise InputError("it is a polymer or has a repeat unit; give one definite molecule")
    if mol.HasSubstructMatch(_WILDCARD):
        raise InputError("it has an R-group or wildcard atom; give one definite molecule")
