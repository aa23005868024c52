"""The encoder-decoder of the Molecular Transformer (Schwaller et al. 2019).

Shapes: B sources of at most S tokens, targets of at most T, width D, H heads of width d.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, cast

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor, nn

from rxndesk.models.tensors import EXCLUDED, feed_forward, integers, moved
from rxndesk.models.transformer.atoms import AtomReader, Atoms
from rxndesk.models.transformer.cursor import Cursor
from rxndesk.models.transformer.tokens import END, MAX_TOKENS, PADDING, START, Vocabulary


@dataclass(frozen=True)
class TransformerConfig:
    width: int = 256
    heads: int = 8
    hidden: int = 2048
    encoder_layers: int = 4
    decoder_layers: int = 4
    bond_rounds: int = 0
    """If any, the encoder reads atoms alone, and passes messages before each layer: see `atoms`."""
    has_cursor: bool = False
    """Whether the decoder is told where in the source it has got to: see `cursor`."""


PRESETS = {
    "paper": TransformerConfig(),
    "plain": TransformerConfig(128, 4, 256, 3, 2),
    "desk": TransformerConfig(128, 4, 256, 3, 2, bond_rounds=2, has_cursor=True),
}


KeysAndValues = tuple[Tensor, Tensor]
"""Each is [B, H, tokens, d]."""

_FEW_QUERIES = 8


class Memory(NamedTuple):
    """What the decoder needs of the sources."""

    sources: Tensor  # [B, S]
    states: Tensor  # [B, S, D]
    keys_and_values: Sequence[KeysAndValues]  # for each layer

    def select(self, rows: Tensor) -> "Memory":
        own = [(keys[rows], values[rows]) for keys, values in self.keys_and_values]
        return Memory(self.sources[rows], self.states[rows], own)


class Attention(nn.Module):
    """softmax(Q Kᵀ / √d) V (equation 1). `parts` is 3 to make its own keys and values, or 1."""

    def __init__(self, config: TransformerConfig, parts: int) -> None:
        super().__init__()
        self.shape = (parts, config.heads)
        self.norm = nn.LayerNorm(config.width)
        self.project = nn.Linear(config.width, parts * config.width, bias=False)
        self.out = nn.Linear(config.width, config.width, bias=False)
        self.dropout = nn.Dropout(0)

    def projected(self, x: Tensor) -> tuple[Tensor, ...]:
        return _by_head(self.project(self.norm(x)), *self.shape).unbind()

    def forward(self, query: Tensor, key: Tensor, value: Tensor, mask: Tensor | None) -> Tensor:
        """Without a mask, each token sees those up to itself."""
        if query.is_cpu:  # Its attention is several times slower in bfloat16.
            query, key, value = query.float(), key.float(), value.float()
            mask = mask.float() if mask is not None and mask.is_floating_point() else mask
        with torch.autocast("cpu", enabled=False):
            mixed = _attended(query, key, value, mask)
        out: Tensor = self.dropout(self.out(mixed.transpose(1, 2).flatten(2)))
        return out


class EncoderLayer(nn.Module):
    def __init__(self, config: TransformerConfig) -> None:
        super().__init__()
        self.attention = Attention(config, 3)
        self.feed_forward = feed_forward(config.width, config.hidden)

    def forward(self, x: Tensor, present: Tensor) -> Tensor:
        x = x + self.attention(*self.attention.projected(x), present)
        out: Tensor = x + self.feed_forward(x)
        return out


class DecoderLayer(nn.Module):
    def __init__(self, config: TransformerConfig) -> None:
        super().__init__()
        self.attention = Attention(config, 3)
        self.source_attention = Attention(config, 1)
        self.source = nn.Linear(config.width, 2 * config.width, bias=False)
        self.feed_forward = feed_forward(config.width, config.hidden)

    def forward(self, x: Tensor, attended: Tensor, source: KeysAndValues, mask: Tensor) -> Tensor:
        """`attended` is `attention`'s output."""
        x = x + attended
        x = x + self.source_attention(*self.source_attention.projected(x), *source, mask)
        out: Tensor = x + self.feed_forward(x)
        return out


class Transformer(nn.Module):
    """Sources and targets share one embedding, which also makes the logits."""

    positions: Tensor

    def __init__(self, config: TransformerConfig, vocabulary: Vocabulary) -> None:
        super().__init__()
        self.config, self.vocabulary, width = config, vocabulary, config.width
        self.embedding = nn.Parameter(torch.randn(len(vocabulary), width) / width**0.5)
        self.encoder = nn.ModuleList(EncoderLayer(config) for _ in range(config.encoder_layers))
        self.decoder = nn.ModuleList(DecoderLayer(config) for _ in range(config.decoder_layers))
        self.encoder_norm, self.decoder_norm = (nn.LayerNorm(width) for _ in range(2))
        self.dropout = nn.Dropout(0)
        self.register_buffer("positions", _positions(width), persistent=False)
        rounds = config.bond_rounds
        self.atoms = AtomReader(width, config.encoder_layers, rounds) if rounds else None
        self.cursor = Cursor(vocabulary, width, config.heads) if config.has_cursor else None

    @property
    def decoder_layers(self) -> list[DecoderLayer]:
        return cast(list[DecoderLayer], list(self.decoder))

    def encode(self, sources: Tensor) -> Memory:
        x = self._embedded(sources)
        if self.atoms:
            atoms = Atoms.of(list(map(self.vocabulary.spell, sources.tolist())), sources.shape[1])
            x = self.atoms(self.dropout(x), moved(atoms, x.device), self.encoder)
        else:
            x = self.dropout(x + self.positions[: sources.shape[1]])
            for layer in self.encoder:
                x = layer(x, (sources != PADDING)[:, None, None])
        x, heads = self.encoder_norm(x), self.config.heads
        both = (_by_head(layer.source(x), 2, heads) for layer in self.decoder_layers)
        return Memory(sources, x, [(keys, values) for keys, values in both])

    def decode(
        self,
        memory: Memory,
        tokens: Tensor,
        places: int | slice,
        cursors: Tensor | None,
        attend: Callable[[Attention, Tensor], Tensor],
    ) -> Tensor:
        """[B, T, V]: log-probabilities for what follows the tokens at these places in the target.

        `attend` applies a layer's self-attention, which a search works out from its cache.
        """
        x = self.dropout(self._embedded(tokens) + self.positions[places])
        mask = 10 * EXCLUDED * (memory.sources == PADDING)[:, None, None].to(x.dtype)
        if self.cursor and cursors is not None:
            x = x + self.cursor.read(cursors @ memory.states)
            mask = self.cursor.bias(cursors, memory.sources)
        for layer, source in zip(self.decoder_layers, memory.keys_and_values, strict=True):
            x = layer(x, attend(layer.attention, x), source, mask)
        with torch.autocast(x.device.type, enabled=False):
            logits = F.linear(x := self.decoder_norm(x), self.embedding)
            if self.cursor and cursors is not None:
                logits = self.cursor.favour(logits, x, cursors, memory.sources)
            return logits.log_softmax(-1)

    def forward(self, memory: Memory, targets: Tensor) -> Tensor:
        """[B, T]: the log-probability of each of the targets' tokens, or 0 for padding."""
        earlier = F.pad(targets[:, :-1], (1, 0), value=START)
        cursors = self.cursor.along(memory.sources, targets) if self.cursor else None
        choices = self.decode(
            memory, earlier, slice(targets.shape[1]), cursors, lambda a, x: a(*a.projected(x), None)
        )
        return choices.gather(2, targets[..., None])[..., 0].masked_fill(targets == PADDING, 0)

    def _embedded(self, tokens: Tensor) -> Tensor:
        return F.embedding(tokens, self.embedding) * math.sqrt(self.config.width)


def padded(sequences: Sequence[Sequence[int] | np.ndarray]) -> Tensor:
    """[sequences, longest + 1], with END after each."""
    lengths = np.array([len(sequence) for sequence in sequences])[:, None]
    places = np.arange(lengths.max() + 1)
    tokens = np.where(places == lengths, END, PADDING)
    tokens[places < lengths] = np.concatenate(sequences)
    return integers(tokens)


def _attended(query: Tensor, key: Tensor, value: Tensor, mask: Tensor | None) -> Tensor:
    """For the few queries of a search's step, the CPU's fused kernel takes twice as long."""
    is_step = query.is_cpu and query.shape[2] <= _FEW_QUERIES
    if is_step and mask is not None and mask.is_floating_point():
        return ((query / math.sqrt(query.shape[3])) @ key.mT).add_(mask).softmax(-1) @ value
    return F.scaled_dot_product_attention(query, key, value, mask, is_causal=mask is None)


def _by_head(x: Tensor, parts: int, heads: int) -> Tensor:
    """[B, T, parts · D] → [parts, B, H, T, d]"""
    return torch.unflatten(x, -1, (parts, heads, -1)).permute(2, 0, 3, 1, 4)


def _positions(width: int) -> Tensor:
    """Equation 2."""
    rates = torch.exp(torch.arange(0, width, 2) * -math.log(10_000) / width)
    angles = torch.arange(MAX_TOKENS + 2)[:, None] * rates
    return torch.stack([angles.sin(), angles.cos()], -1).flatten(1)
