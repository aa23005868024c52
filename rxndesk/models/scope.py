"""What a fine-tuned model was trained on, as hashes: which reactions, and what sort they were."""

import hashlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING

from rxndesk.chem.reaction import without_stereo
from rxndesk.chem.shingles import molecule_shingles
from rxndesk.models.experiment import Experiment

if TYPE_CHECKING:
    from torch import Tensor

_PREFIX = "scope/"
_CHANGE_RADII = (1, 2)
_KNOWN_SHARE = 0.7


@dataclass(frozen=True)
class Scope:
    reactions: frozenset[int] = frozenset()
    species: frozenset[int] = frozenset()
    changes: frozenset[int] = frozenset()
    """The small shingles that products had, and their inputs did not."""

    @classmethod
    def of(cls, experiments: Iterable[Experiment]) -> "Scope":
        distinct = set(experiments)
        return cls(
            frozenset(map(reaction_key, distinct)),
            frozenset(_hash(smiles) for one in distinct for smiles in one.inputs),
            frozenset().union(*map(_changes, distinct)),
        )

    @classmethod
    def from_tensors(cls, tensors: "Mapping[str, Tensor]") -> "Scope":
        """Empty for a model that was not fine-tuned."""
        own = {name: tensors.get(_PREFIX + name) for name in vars(cls())}
        return cls(**{name: frozenset(t.tolist()) for name, t in own.items() if t is not None})

    def to_tensors(self) -> "dict[str, Tensor]":
        import torch

        return {
            _PREFIX + name: torch.tensor(sorted(hashes), dtype=torch.int64)
            for name, hashes in vars(self).items()
        }

    def __or__(self, other: "Scope") -> "Scope":
        return Scope(**{name: own | vars(other)[name] for name, own in vars(self).items()})

    def covers(self, experiment: Experiment) -> bool:
        """Whether it makes a change that a training row made, or has nearly the same inputs.

        The first test alone would miss a new biaryl bond beside a biaryl ligand.
        """
        known = sum(_hash(smiles) in self.species for smiles in experiment.inputs)
        nearly_the_same = known >= _KNOWN_SHARE * len(experiment.inputs)
        return nearly_the_same or not self.changes.isdisjoint(_changes(experiment))


def reaction_key(experiment: Experiment) -> int:
    """The same for repeats: the same inputs and product, at any temperature and time."""
    sides = (experiment.inputs, experiment.products)
    return _hash(">".join(" ".join(sorted(map(_flat, side))) for side in sides))


def _changes(experiment: Experiment) -> frozenset[int]:
    gained = frozenset[int]().union(*map(_small_shingles, experiment.products))
    return gained.difference(*map(_small_shingles, experiment.inputs))


@lru_cache(maxsize=8192)
def _small_shingles(smiles: str) -> frozenset[int]:
    shingles = molecule_shingles(smiles)
    return frozenset(_hash(one.smiles) for one in shingles if one.radius in _CHANGE_RADII)


_flat = lru_cache(maxsize=16_384)(without_stereo)


def _hash(text: str) -> int:
    return int.from_bytes(hashlib.blake2s(text.encode(), digest_size=8).digest(), signed=True)
