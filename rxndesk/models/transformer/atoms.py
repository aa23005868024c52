"""The desk encoder's view of a source: its atom tokens alone, joined by their bonds.

The paper's encoder needs millions of examples to learn which tokens are bonded. This one is told,
and has about half as many tokens to work on. Shapes: B sources of at most S tokens and N atoms.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor, nn

from rxndesk.models.messages import Edges, MessagePassing
from rxndesk.models.tensors import integers
from rxndesk.models.transformer.structure import Atom, Bond, read_structure

_SPECIES = 8
"""Those after the eighth largest share an embedding."""
_SINGLE, _AROMATIC, _DOUBLE, _TRIPLE = _BONDS = range(4)


class Atoms(NamedTuple):
    places: Tensor  # [B, N]: among the tokens
    species: Tensor  # [B, N]
    present: Tensor  # [B, 1, 1, N]
    edges: Edges  # into B·N
    subjects: Tensor  # [B, S]: the atom that each token is about, from 1; or 0
    befores: Tensor  # [B, S]: the last atom before each token, from 1; or 0

    @classmethod
    def of(cls, sources: Sequence[Sequence[str]], tokens: int) -> "Atoms":
        structures = list(map(read_structure, sources))
        sizes = np.array([len(structure.atoms) for structure in structures])
        longest = sizes.max()
        places, species = np.zeros((2, len(sources), longest), int)
        subjects, follows = np.zeros((2, len(sources), tokens), int)
        edges = []
        for row, (atoms, own) in enumerate(structures):
            places[row, : len(atoms)] = [atom.place for atom in atoms]
            species[row, : len(atoms)] = [atom.species for atom in atoms]
            subjects[row, : len(own)] = np.add(own, 1)
            follows[row, places[row, : len(atoms)] + 1] = 1
            edges += [
                (row * longest + bond.other, row * longest + number, _label(atoms, atom, bond))
                for number, atom in enumerate(atoms)
                for bond in atom.bonds
            ]
        return cls(
            integers(places),
            integers(species.clip(max=_SPECIES - 1)),
            torch.from_numpy(np.arange(longest) < sizes[:, None, None, None]),
            Edges(*map(integers, np.reshape(edges, (-1, 3)).T)),
            integers(subjects),
            integers(follows.cumsum(1)),
        )


class AtomReader(nn.Module):
    """Rounds of message passing go before each encoder layer."""

    def __init__(self, width: int, layers: int, rounds: int) -> None:
        super().__init__()
        self.rounds = rounds
        self.species = nn.Parameter(0.3 * torch.randn(_SPECIES, width))
        self.messages = nn.ModuleList(
            MessagePassing(width, len(_BONDS)) for _ in range(layers * rounds)
        )
        self.norm = nn.LayerNorm(width)
        self.before = nn.Linear(width, width, bias=False)

    def forward(self, tokens: Tensor, atoms: Atoms, layers: nn.ModuleList) -> Tensor:
        """[B, S, D] → [B, S, D]: each token takes in its own atom, and the one before it."""
        x = _picked(tokens, atoms.places) + F.embedding(atoms.species, self.species)
        for number, layer in enumerate(layers):
            for messages in self.messages[number * self.rounds :][: self.rounds]:
                x = messages(x.flatten(0, 1), atoms.edges).view_as(x)
            x = layer(x, atoms.present)
        x = F.pad(self.norm(x), (0, 0, 1, 0))
        return tokens + _picked(x, atoms.subjects) + _picked(self.before(x), atoms.befores)


def _picked(x: Tensor, places: Tensor) -> Tensor:
    starts = x.shape[1] * torch.arange(len(x), device=x.device)[:, None]
    return x.flatten(0, 1).index_select(0, (starts + places).flatten()).view(*places.shape, -1)


def _label(atoms: Sequence[Atom], atom: Atom, bond: Bond) -> int:
    if bond.symbol:
        return {"=": _DOUBLE, "#": _TRIPLE}.get(bond.symbol, _SINGLE)
    ends = atom.token, atoms[bond.other].token
    return _AROMATIC if all(end.lstrip("[0123456789")[0].islower() for end in ends) else _SINGLE
