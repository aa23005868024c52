"""Fingerprints of a reaction, for finding it by a substructure or by its likeness to another.

Logs store these, so a change needs a migration that empties the `structures` table.
"""

from collections.abc import Iterable, Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from rdkit import Chem
from rdkit.Chem import rdFingerprintGenerator

from rxndesk.errors import InputError

Words = NDArray[np.uint64]

PATTERN_WORDS, _PART_WORDS = 32, 8
WORDS = PATTERN_WORDS + 3 * _PART_WORDS

_WEIGHTS = np.array([0.45, 0.35, 0.2])
"""Of the surroundings that the product gains, those that it has, and those of the inputs."""
_MORGAN = rdFingerprintGenerator.GetMorganGenerator(radius=2)
_LONGEST_QUERY = 500


def fingerprint(inputs: Sequence[str], products: Sequence[str]) -> Words:
    """From valid SMILES: a screen for substructures, and then three parts for likeness."""
    pattern = np.zeros(PATTERN_WORDS, np.uint64)
    for smiles in (*inputs, *products):
        pattern |= _of_molecule(smiles)[0]
    before, after = ({n for s in side for n in _of_molecule(s)[1]} for side in (inputs, products))
    parts = (_folded(part, _PART_WORDS) for part in (after - before, after, before))
    return np.concatenate([pattern, *parts])


def likeness(one: Words, many: Words) -> NDArray[np.float64]:
    """From 0 to 1 for each row of `many`. Without a product, `one` is compared by its inputs."""
    ours, theirs = (x[..., PATTERN_WORDS:].reshape(-1, 3, _PART_WORDS) for x in (one, many))
    shared, either = (np.bitwise_count(x).sum(2) for x in (ours & theirs, ours | theirs))
    weights = _WEIGHTS * ours[0].any(1)
    scores: NDArray[np.float64] = shared / np.maximum(either, 1) @ weights / (weights.sum() or 1)
    return scores


class Substructure:
    def __init__(self, text: str) -> None:
        """SMILES, or else SMARTS. An open position of a SMILES may have any substituent."""
        if len(text) > _LONGEST_QUERY:
            raise InputError(f"The substructure is too long (limit {_LONGEST_QUERY} characters).")
        is_smarts = any(mark in text for mark in "*~!,;$&")
        mol = None if is_smarts else Chem.MolFromSmiles(text)
        # Read as SMILES, a group such as [CH2][NH2] would be a radical, which matches nothing.
        is_molecule = mol and not any(atom.GetNumRadicalElectrons() for atom in mol.GetAtoms())
        self._query = mol if is_molecule else Chem.MolFromSmarts(text)
        if self._query is None or not self._query.GetNumAtoms() or " " in text:
            raise InputError(f"“{text}” is neither SMILES nor SMARTS.")

    def may_be_in(self, many: Words) -> NDArray[np.bool]:
        wanted = _pattern(self._query)
        found: NDArray[np.bool] = ((many[:, :PATTERN_WORDS] & wanted) == wanted).all(1)
        return found

    def is_in(self, species: Iterable[str]) -> bool:
        """They must be canonical SMILES, which need no sanitising; that would take most time."""
        mol = Chem.MolFromSmiles(".".join(species), sanitize=False)
        mol.UpdatePropertyCache(strict=False)
        Chem.GetSymmSSSR(mol)
        return bool(mol.HasSubstructMatch(self._query))


@lru_cache(maxsize=8192)
def _of_molecule(smiles: str) -> tuple[Words, tuple[int, ...]]:
    mol = Chem.MolFromSmiles(smiles)
    return _pattern(mol), tuple(_MORGAN.GetSparseCountFingerprint(mol).GetNonzeroElements())


def _pattern(mol: Chem.Mol) -> Words:
    return _folded(Chem.PatternFingerprint(mol, 64 * PATTERN_WORDS).GetOnBits(), PATTERN_WORDS)


def _folded(numbers: Iterable[int], words: int) -> Words:
    bits = np.zeros(64 * words, bool)
    bits[np.fromiter(numbers, np.int64) % len(bits)] = True
    return np.packbits(bits).view(np.uint64)
