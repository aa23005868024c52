"""One shape for a molecule: an ETKDG conformer of its heavy atoms, or else a flat drawing.

Salts and metal complexes never come here whole, since the normal form parts them into ions and
ligands. Leaving out the hydrogens makes the search two and a half times as fast.
"""

import zlib
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from rdkit import Chem
from rdkit.Chem import rdDepictor, rdDistGeom

from rxndesk.chem.reaction import molecule

MOST_ATOMS = 80
"""A larger molecule is drawn flat. So is one with no conformer after these tries and seconds."""
_TRIES, _SECONDS = 8, 1

Coordinates = NDArray[np.float32]


@lru_cache(maxsize=4096)
def conformer(smiles: str) -> Coordinates:
    """[atoms, 3] in ångströms. The seed comes from the SMILES, which must be canonical."""
    mol = Chem.Mol(molecule(smiles))
    settings = rdDistGeom.ETKDGv3()
    settings.randomSeed = zlib.crc32(smiles.encode()) % 1_000_000 + 1
    settings.maxIterations, settings.timeout = _TRIES, _SECONDS
    if mol.GetNumAtoms() > MOST_ATOMS or rdDistGeom.EmbedMolecule(mol, settings) < 0:
        return flat(smiles)
    return np.array(mol.GetConformer().GetPositions(), np.float32)


@lru_cache(maxsize=4096)
def flat(smiles: str) -> Coordinates:
    """As `conformer`, with bonds of 1.5 Å in a plane. It takes a twentieth of the time."""
    mol = Chem.Mol(molecule(smiles))
    rdDepictor.Compute2DCoords(mol, forceRDKit=True)
    return np.array(mol.GetConformer().GetPositions(), np.float32)
