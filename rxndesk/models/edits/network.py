"""A graph encoder over all atoms of a mixture, and a decoder that points at atoms to edit.

Shapes: B mixtures of at most N atoms, S decoding steps taken side by side, width D.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from rxndesk.chem.edits import AROMATIC, FIRST_STATE, LABEL_COUNT, TWICE
from rxndesk.models.graphs import Graph, join_graphs
from rxndesk.models.layers import AtomEmbedding, PackedGraphs
from rxndesk.models.messages import MessagePassing
from rxndesk.models.tensors import EXCLUDED, device_of, feed_forward, integers, moved

# How two atoms are related: 0 is one atom, 1 to 4 are bond labels, 5 to 10 are two to seven
# bonds apart. Smaller is nearer.
FAR, OTHER_MOLECULE, UNSET = 11, 12, 13
RELATIONS = UNSET + 1


@dataclass(frozen=True)
class EditConfig:
    width: int = 192
    heads: int = 6
    layers: str = "MMMAMMAMA"
    """M is a round of message passing, and A is attention over all atoms of all molecules."""
    pointer_width: int = 96


class Mixtures(NamedTuple):
    graphs: PackedGraphs
    owners: Tensor  # [B, N]: each atom's molecule, or −1 for padding
    places: Tensor  # [atoms], indexes into B·N

    @classmethod
    def of(cls, mixtures: Sequence[Graph]) -> "Mixtures":
        sizes = np.array([len(mixture) for mixture in mixtures])
        present = np.arange(sizes.max()) < sizes[:, None]
        owners = np.full(present.shape, -1)
        owners[present] = np.concatenate([mixture.owners for mixture in mixtures])
        graphs = PackedGraphs.of(join_graphs(mixtures))
        return cls(graphs, integers(owners), integers(np.flatnonzero(present)))


@dataclass(frozen=True)
class Encoded:
    atoms: Tensor  # [B, N, D]
    present: Tensor  # [B, N]
    relations: Tensor  # [B, N, N]
    first_keys: Tensor  # [B, N, pointer width]
    second_keys: Tensor  # [B, N, pointer width]


@dataclass(frozen=True)
class Steps:
    """Where each of S partly decoded edit sequences stands."""

    mixture: Tensor  # [S], an index into B
    state: Tensor  # [S, D]
    context: Tensor  # [S, N, 3]: relation to the last two picks and to the nearest edited atom

    def select(self, rows: Tensor | slice) -> "Steps":
        return Steps(self.mixture[rows], self.state[rows], self.context[rows])

    @staticmethod
    def joined(parts: Sequence["Steps"]) -> "Steps":
        return Steps(
            torch.cat([part.mixture for part in parts]),
            torch.cat([part.state for part in parts]),
            torch.cat([part.context for part in parts]),
        )


class BiasedAttention(nn.Module):
    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.heads = heads
        self.norm = nn.LayerNorm(width)
        self.project = nn.Linear(width, 3 * width, bias=False)
        self.out = nn.Linear(width, width, bias=False)
        self.bias = nn.Parameter(torch.randn(heads, RELATIONS))
        self.dropout = nn.Dropout(0)
        self.feed_forward = feed_forward(width, 2 * width)

    def forward(self, x: Tensor, relations: Tensor, present: Tensor) -> Tensor:
        """`x` is [B, N, D], and `relations` is one-hot: [B, RELATIONS, N·N]."""
        size, count, _ = x.shape
        projected = self.project(self.norm(x)).view(size, count, 3, self.heads, -1)
        query, key, value = projected.permute(2, 0, 3, 1, 4)
        bias = (self.bias @ relations).view(size, self.heads, count, count)
        scores = (query * query.shape[-1] ** -0.5) @ key.mT + bias
        weights = scores.masked_fill_(~present[:, None, None], EXCLUDED).softmax(-1)
        x = x + self.dropout(self.out((weights @ value).transpose(1, 2).flatten(2)))
        out: Tensor = x + self.feed_forward(x)
        return out


class Pointer(nn.Module):
    """score_i = v · relu(key_i + W query + an embedding of each of atom i's relations)."""

    def __init__(self, query_width: int, relations: int, width: int) -> None:
        super().__init__()
        self.query = nn.Linear(query_width, width)
        self.relations = nn.Parameter(0.3 * torch.randn(relations * RELATIONS, width))
        self.score = nn.Linear(width, 1, bias=False)

    def forward(self, keys: Tensor, query: Tensor, relations: Tensor) -> Tensor:
        # In place: these are the search's largest tensors, and copying them took most of its time.
        related = _one_hot(relations).flatten(2) @ self.relations
        scores: Tensor = self.score(related.add_(keys).add_(self.query(query)[:, None]).relu_())
        return 3 * scores.squeeze(-1)


class EditNetwork(nn.Module):
    """Each step picks an atom or stops, picks a second atom, and picks their new label."""

    def __init__(self, config: EditConfig) -> None:
        super().__init__()
        self.config = config
        width, pointer = config.width, config.pointer_width
        self.embedding = AtomEmbedding(width)
        self.layers = nn.ModuleList(
            MessagePassing(width, FIRST_STATE)
            if kind == "M"
            else BiasedAttention(width, config.heads)
            for kind in config.layers
        )
        self.norm = nn.LayerNorm(width)
        self.first_key = nn.Linear(width, pointer, bias=False)
        self.second_key = nn.Linear(width, pointer, bias=False)
        self.begin = nn.Linear(2 * width, width)
        self.stop_head = _head(width, width, 1)
        self.first_pointer = Pointer(width, 3, pointer)
        self.second_pointer = Pointer(2 * width, 4, pointer)
        self.label_head = _head(3 * width + RELATIONS, width, LABEL_COUNT)
        self.flip_head = _head(2 * width + 1, width, 1)
        self.label_embedding = nn.Embedding(LABEL_COUNT, 32)
        self.memory = nn.GRUCell(2 * width + 32, width)

    def encode(self, mixtures: Mixtures) -> Encoded:
        graphs, owners, places = mixtures = moved(mixtures, device_of(self))
        present, relations = owners >= 0, _relations(mixtures)
        one_hot = _one_hot(relations.flatten(1)).mT
        x = self.embedding(graphs.atoms)
        for layer in self.layers:
            if isinstance(layer, MessagePassing):
                x = layer(x, graphs.edges)
            else:
                padded = layer(_pad(x, present, places), one_hot, present)
                x = padded.flatten(0, 1).index_select(0, places)
        x = _pad(self.norm(x), present, places)
        return Encoded(x, present, relations, self.first_key(x), self.second_key(x))

    def start(self, encoded: Encoded) -> Steps:
        atoms, present = encoded.atoms, encoded.present
        mean = atoms.sum(1) / present.sum(1, keepdim=True)
        peak = (atoms + EXCLUDED * ~present[..., None]).max(1).values
        state = torch.tanh(self.begin(torch.cat([mean, peak / 2], -1)))
        context = torch.full((*present.shape, 3), UNSET, device=atoms.device)
        return Steps(torch.arange(len(atoms), device=atoms.device), state, context)

    def first_atom(self, encoded: Encoded, steps: Steps) -> Tensor:
        """Log-probabilities, [S, N + 1]. The last is to stop, or at the start, no reaction."""
        keys = encoded.first_keys.index_select(0, steps.mixture)
        scores = self.first_pointer(keys, steps.state, steps.context)
        scores = scores.masked_fill(~encoded.present[steps.mixture], EXCLUDED)
        return torch.cat([scores, 3 * self.stop_head(steps.state)], 1).log_softmax(1)

    def second_atom(self, encoded: Encoded, steps: Steps, first: Tensor) -> Tensor:
        """Log-probabilities, [S, N]."""
        keys = encoded.second_keys.index_select(0, steps.mixture)
        query = torch.cat([steps.state, _pick(encoded, steps, first)], 1)
        to_first = encoded.relations[steps.mixture, first, :, None]
        scores: Tensor = self.second_pointer(keys, query, torch.cat([steps.context, to_first], -1))
        return scores.masked_fill(~encoded.present[steps.mixture], EXCLUDED).log_softmax(1)

    def label(self, encoded: Encoded, steps: Steps, first: Tensor, second: Tensor) -> Tensor:
        """Log-probabilities, [S, LABEL_COUNT]. An edit must change something."""
        relation = encoded.relations[steps.mixture, first, second]
        pair = _pick(encoded, steps, first), _pick(encoded, steps, second)
        scores: Tensor = self.label_head(torch.cat([steps.state, *pair, _one_hot(relation)], 1))
        labels = torch.arange(LABEL_COUNT, device=scores.device)
        current = relation.masked_fill(relation > AROMATIC, 0)
        one_atom, at_start = (first == second)[:, None], steps.context[:, :1, 2] == UNSET
        possible = ((labels >= FIRST_STATE) == one_atom) & (labels != current[:, None])
        possible |= (labels == TWICE) & one_atom & at_start
        return scores.masked_fill(~possible, EXCLUDED).log_softmax(1)

    def advance(
        self, encoded: Encoded, steps: Steps, first: Tensor, second: Tensor, label: Tensor
    ) -> Steps:
        pair = _pick(encoded, steps, first), _pick(encoded, steps, second)
        state = self.memory(torch.cat([*pair, self.label_embedding(label)], 1), steps.state)
        to_first, to_second = (encoded.relations[steps.mixture, atom] for atom in (first, second))
        nearest = steps.context[..., 2].minimum(to_first).minimum(to_second)
        return Steps(steps.mixture, state, torch.stack([to_first, to_second, nearest], -1))

    def flip(self, encoded: Encoded, finished: Steps, first: Tensor, second: Tensor) -> Tensor:
        """The logit, [S], that a centre inverts or that a double bond is Z."""
        site = (_pick(encoded, finished, first) + _pick(encoded, finished, second)) / 2
        is_centre = (first == second)[:, None]
        logits: Tensor = self.flip_head(torch.cat([finished.state, site, is_centre], 1))
        return logits.squeeze(1)


def _head(inputs: int, hidden: int, outputs: int) -> nn.Sequential:
    return nn.Sequential(nn.Linear(inputs, hidden), nn.ReLU(), nn.Linear(hidden, outputs))


def _one_hot(relations: Tensor) -> Tensor:
    zeros = torch.zeros(*relations.shape, RELATIONS, device=relations.device)
    return zeros.scatter_(-1, relations[..., None], 1.0)


def _pad(x: Tensor, present: Tensor, places: Tensor) -> Tensor:
    flat = x.new_zeros(present.numel(), x.shape[-1]).index_copy(0, places, x)
    return flat.view(*present.shape, -1)


def _pick(encoded: Encoded, steps: Steps, atom: Tensor) -> Tensor:
    count = encoded.atoms.shape[1]
    return encoded.atoms.flatten(0, 1).index_select(0, steps.mixture * count + atom)


def _relations(mixtures: Mixtures) -> Tensor:
    (_, edges), owners, places = mixtures
    size, count = owners.shape
    bonds = owners.new_zeros((size * count, count))
    bonds[places[edges.sources], places[edges.targets] % count] = edges.labels
    bonds = bonds.view(size, count, count)
    itself = torch.eye(count, device=bonds.device)
    step = bonds.clamp(max=1) + itself
    # Start from FAR, and count down once for each walk length that reaches the other atom.
    reached, distance = step, torch.full_like(step, FAR)
    for _ in range(FAR - AROMATIC - 1):
        reached = (reached @ step).clamp_(max=1)
        distance -= reached
    relations = torch.where(bonds > 0, bonds, distance.long())
    apart = owners[:, :, None] != owners[:, None]
    return relations.masked_fill_(apart, OTHER_MOLECULE) * (1 - itself.long())
