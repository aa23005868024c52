"""Places a reaction's components along an arrow, in units of one bond length."""

from dataclasses import dataclass

import numpy as np
from rdkit import Chem
from rdkit.Chem import rdDepictor

from rxndesk.chem.formats.drawing import AGENT_SALT_REACH_BONDS, fragments_of
from rxndesk.chem.formats.geometry import Arrow, Point, box_of
from rxndesk.chem.reaction import Component, Reaction

_RDKIT_BOND_LENGTH = 1.5
_MARGIN = 1.5
_PART_GAP = 1.7  # between the atom centres of a salt's parts, which leaves room for labels
_AGENT_GAP = AGENT_SALT_REACH_BONDS + 0.8  # or an acid and a base would be read back as a salt
_MIN_ARROW_LENGTH = 4.0


@dataclass(frozen=True)
class Layout:
    """A reaction with coordinates. The arrow lies on the x axis, with the agents above it."""

    reactants: list[Chem.Mol]
    agents: list[Chem.Mol]
    products: list[Chem.Mol]
    pluses: list[Point]
    arrow: Arrow


def lay_out(reaction: Reaction, caption_width: float = 0.0) -> Layout:
    """Lay the reaction out, with an arrow long enough for the agents and for a caption."""
    reactants, agents, products = (
        [_depicted(component) for component in role]
        for role in (reaction.reactants, reaction.agents, reaction.products)
    )
    tail = _line_up(reactants, 0.0, 2 * _MARGIN) + _MARGIN
    agents_width = _line_up(agents, 0.0, _AGENT_GAP)
    length = max(_MIN_ARROW_LENGTH, agents_width + _MARGIN, caption_width + 1)
    for mol in agents:
        _shift(mol, tail + (length - agents_width) / 2, 1 - box_of(mol).bottom)
    _line_up(products, tail + length + _MARGIN, 2 * _MARGIN)
    pluses = [(box_of(mol).right + _MARGIN, 0.0) for mol in reactants[:-1] + products[:-1]]
    return Layout(reactants, agents, products, pluses, Arrow((tail, 0.0), (tail + length, 0.0)))


def _depicted(component: Component) -> Chem.Mol:
    mol = Chem.Mol(component.mol)
    rdDepictor.Compute2DCoords(mol, useRingTemplates=True)
    conformer = mol.GetConformer()
    conformer.SetPositions(conformer.GetPositions() / _RDKIT_BOND_LENGTH)
    # The parts are moved within the whole, because a stereo group may span several of them.
    parts = fragments_of(mol)
    _line_up(parts, 0.0, _PART_GAP)
    for part, indices in zip(parts, Chem.GetMolFrags(mol), strict=True):
        for own_index, index in enumerate(indices):
            conformer.SetAtomPosition(index, part.GetConformer().GetAtomPosition(own_index))
    return mol


def _line_up(mols: list[Chem.Mol], left: float, gap: float) -> float:
    """Move the molecules into a row on the x axis, and return its right end."""
    right = left
    for mol in mols:
        box = box_of(mol)
        _shift(mol, left - box.left, -box.centre[1])
        right = left + box.width
        left = right + gap
    return right


def _shift(mol: Chem.Mol, across: float, up: float) -> None:
    conformer = mol.GetConformer()
    conformer.SetPositions(conformer.GetPositions() + np.array([across, up, 0.0]))
