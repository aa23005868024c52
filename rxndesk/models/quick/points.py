"""Experiments as the Gaussian process sees them."""

import zlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from rxndesk.chem.reaction import molecule
from rxndesk.chem.shingles import molecule_shingles
from rxndesk.models.experiment import Experiment
from rxndesk.models.readish.distribution import CENTRES
from rxndesk.models.readish.model import YieldModel, head_of, species_hash
from rxndesk.models.yields import YieldKind

PRODUCT, SUBSTRATES, LARGE_AGENTS, SMALL_AGENTS = PARTS = range(4)

_BITS = 1024
_LARGE_ATOMS = 12
"""Beside a ligand in one fingerprint, a base or a solvent would hardly count."""
_SUBSTRATE_SHARE = 0.2
_MOST_FLAGS, _FEWEST_USES = 128, 3


@dataclass(frozen=True)
class Points:
    bits: Tensor
    """[rows, PARTS, bytes]: packed fingerprints of shingles."""
    values: Tensor
    """[rows, flags + width + 4]: which common species are present, ReaDISH's summary token, and
    the conditions. In half precision, as a model file holds them."""
    prior: Tensor
    """[rows]: ReaDISH's own prediction, from −0.5 to 0.5."""

    def __len__(self) -> int:
        return len(self.prior)

    def __getitem__(self, rows: Tensor | slice) -> "Points":
        return Points(self.bits[rows], self.values[rows], self.prior[rows])

    @classmethod
    def joined(cls, parts: "Sequence[Points]") -> "Points":
        return cls(
            *(torch.cat(own) for own in zip(*(vars(p).values() for p in parts), strict=True))
        )


def common_species(experiments: Sequence[Experiment]) -> list[int]:
    """Hashes of the species that are used often enough to be given a weight of their own."""
    uses = Counter(species_hash(smiles) for one in experiments for smiles in one.inputs)
    varied = [key for key, count in uses.items() if _FEWEST_USES <= count < len(experiments)]
    return sorted(varied, key=lambda key: (-uses[key], key))[:_MOST_FLAGS]


def points_of(
    experiments: Sequence[Experiment], base: YieldModel, kind: YieldKind, flagged: Sequence[int]
) -> Points:
    """Molecules are drawn flat, since conformers would take longer than all the rest."""
    tokens = base.embed(experiments, flat=True)
    percents = base.histograms_of(tokens)[:, head_of(kind)] @ CENTRES
    present = ({species_hash(smiles) for smiles in one.inputs} for one in experiments)
    flags = [[key in own for key in flagged] for own in present]
    conditions = [one.conditions for one in experiments]
    return Points(
        torch.from_numpy(np.stack([_fingerprints(one) for one in experiments])),
        torch.from_numpy(np.hstack([flags, tokens, conditions])).half(),
        torch.from_numpy(percents / 100 - 0.5).half(),
    )


def tanimoto_distances(first: Points, second: Points, part: int) -> Tensor:
    """[first, second]. Screens repeat their molecules, so each is compared only once."""
    (ours, our_rows), (theirs, their_rows) = (_distinct(p.bits[:, part]) for p in (first, second))
    shared = ours @ theirs.T
    either = ours.sum(1)[:, None] + theirs.sum(1) - shared
    return ((either - shared) / either.clamp(min=1))[our_rows][:, their_rows]


def _distinct(packed: Tensor) -> tuple[Tensor, Tensor]:
    whole_rows = packed.contiguous().numpy().view(f"V{packed.shape[1]}").ravel()
    _, first, places = np.unique(whole_rows, return_index=True, return_inverse=True)
    bits = np.unpackbits(packed.numpy()[first], axis=1)
    return torch.from_numpy(bits).float(), torch.from_numpy(places)


def _fingerprints(experiment: Experiment) -> NDArray[np.uint8]:
    """Tables seldom say which component is which, so the parts are told by structure alone."""
    bits = np.zeros((len(PARTS), _BITS // 8), np.uint8)
    for product in experiment.products:
        bits[PRODUCT] |= _fingerprint(product)
    for smiles in experiment.inputs:
        bits[_part_of(smiles, experiment.products)] |= _fingerprint(smiles)
    return bits


@lru_cache(maxsize=16_384)
def _part_of(smiles: str, products: tuple[str, ...]) -> int:
    own = {one.smiles for one in molecule_shingles(smiles) if one.radius > 1}
    kept = own & {one.smiles for product in products for one in molecule_shingles(product)}
    if len(kept) > _SUBSTRATE_SHARE * len(own):
        return SUBSTRATES
    return LARGE_AGENTS if molecule(smiles).GetNumHeavyAtoms() >= _LARGE_ATOMS else SMALL_AGENTS


@lru_cache(maxsize=16_384)
def _fingerprint(smiles: str) -> NDArray[np.uint8]:
    bits = np.zeros(_BITS, bool)
    bits[[zlib.crc32(one.smiles.encode()) % _BITS for one in molecule_shingles(smiles)]] = True
    return np.packbits(bits)
