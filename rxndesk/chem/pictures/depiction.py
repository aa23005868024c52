"""One component laid out by RDKit, kept as strokes that know their atoms."""

import re
from dataclasses import dataclass
from functools import lru_cache

from rdkit import Chem
from rdkit.Chem import rdDepictor
from rdkit.Chem.Draw import rdMolDraw2D

from rxndesk.chem.reaction import molecule

INK = "#000000"
ELEMENT_INKS = {"blue": "#0000FF", "red": "#FF0000", "green": "#00FF00", "gold": "#FFFF00"}
"""Stand-in colours, which a palette replaces."""

_ELEMENTS = {7: (0, 0, 1), 8: (1, 0, 0)} | dict.fromkeys((9, 17, 35, 53), (0, 1, 0))
_ELEMENTS |= dict.fromkeys((5, 15, 16), (1, 1, 0))
_BOND_PIXELS = 30
_LARGEST_FOR_COORDGEN = 120
"""CoordGen lays out crowded molecules better, but takes seconds on large ones."""
_PATH = re.compile(r"<path\b[^>]*/>")
_ATOM_CLASS = re.compile(r"atom-(\d+)")


@dataclass(frozen=True)
class Depiction:
    width: float
    height: float
    points: tuple[tuple[float, float], ...]
    bonds: tuple[tuple[int, int], ...]
    strokes: tuple[tuple[tuple[int, ...], str], ...]
    """SVG elements, each with the atoms that it draws or joins."""


@lru_cache(maxsize=256)
def depict(smiles: str) -> Depiction:
    mol = Chem.Mol(molecule(smiles))
    with rdDepictor.UsingCoordGen(mol.GetNumAtoms() <= _LARGEST_FOR_COORDGEN):
        rdDepictor.Compute2DCoords(mol)
    if mol.GetNumBonds():
        rdDepictor.NormalizeDepiction(mol)
        rdDepictor.StraightenDepiction(mol)
    drawer = rdMolDraw2D.MolDraw2DSVG(-1, -1)
    options = drawer.drawOptions()
    options.clearBackground = False
    options.scalingFactor = _BOND_PIXELS / 1.5
    options.bondLineWidth = 1.6
    options.fixedFontSize = 16
    options.singleColourBonds = options.singleColourWedgeBonds = True
    options.addStereoAnnotation = bool(mol.GetStereoGroups())
    options.setAtomPalette({-1: (0, 0, 0), **_ELEMENTS})
    rdMolDraw2D.PrepareAndDrawMolecule(drawer, mol)
    points = [drawer.GetDrawCoords(index) for index in range(mol.GetNumAtoms())]
    drawer.FinishDrawing()
    return Depiction(
        drawer.Width(),
        drawer.Height(),
        tuple((round(point.x, 1), round(point.y, 1)) for point in points),
        tuple((bond.GetBeginAtomIdx(), bond.GetEndAtomIdx()) for bond in mol.GetBonds()),
        tuple(
            (tuple(map(int, _ATOM_CLASS.findall(path))), path)
            for path in _PATH.findall(drawer.GetDrawingText())
        ),
    )
