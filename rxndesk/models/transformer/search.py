"""Beam search over several sources at once, by one network or an ensemble.

Shapes: B sources, W beams, V tokens in the vocabulary, t tokens written so far.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from rxndesk.models.tensors import EXCLUDED
from rxndesk.models.transformer.network import Attention, KeysAndValues, Memory, Transformer
from rxndesk.models.transformer.tokens import END, MAX_TOKENS, PADDING, START

DEPTH = 14.0
"""A beam this far below its source's best finished one, in log-probability, is given up."""

_GROWTH = 32


class Found(NamedTuple):
    tokens: Tensor  # [B, W, length], best first
    log_probabilities: Tensor  # [B, W], given that there is a product; very low in empty places
    no_reaction: Tensor  # [B]: the probability of ending at once


class _Decoder:
    """One network's cache. It holds every beam's keys and values from every step, and a mask
    picks out each beam's ancestors, so that nothing is copied when the beams change places.
    """

    def __init__(self, network: Transformer, memory: Memory) -> None:
        self._network = network
        sources, states, own = memory
        own = [_with_room(*pair, sources.shape[1]) for pair in own]
        self._memory = Memory(sources.clone(), states.clone(), own)
        self._caches = [(keys[:, :, :0], values[:, :, :0]) for keys, values in own]

    def step(self, tokens: Tensor, ancestors: Tensor, cursors: Tensor | None) -> Tensor:
        """[B, W], [B, 1, W, t·W] and [B, W, S] → [B, W, V]"""
        width, end = ancestors.shape[-2:]
        if end > self._caches[0][0].shape[2]:
            self._caches = [_with_room(*pair, end + _GROWTH * width) for pair in self._caches]
        caches = iter(self._caches)

        def attend(attention: Attention, x: Tensor) -> Tensor:
            keys, values = (part[:, :, :end] for part in next(caches))
            query, keys[:, :, -width:], values[:, :, -width:] = attention.projected(x)
            attended: Tensor = attention(query, keys, values, ancestors)
            return attended

        return self._network.decode(self._memory, tokens, end // width - 1, cursors, attend)

    def keep(self, rows: Sequence[int]) -> None:
        """`rows` is from `_closing_up`."""
        moves = [(place, row) for place, row in enumerate(rows) if place != row]

        def kept(part: Tensor) -> Tensor:
            for place, row in moves:
                part[place] = part[row]
            return part[: len(rows)]

        sources, states, own = self._memory
        self._memory = Memory(kept(sources), kept(states), [(kept(k), kept(v)) for k, v in own])
        self._caches = [(kept(keys), kept(values)) for keys, values in self._caches]


def _with_room(keys: Tensor, values: Tensor, places: int) -> KeysAndValues:
    """Copies, [B, H, places, d]. The keys are stored turned, which halves the time for Q Kᵀ."""
    size, heads, filled, width = keys.shape
    turned = keys.new_empty(size, heads, width, places).mT
    longer = values.new_empty(size, heads, places, width)
    turned[:, :, :filled], longer[:, :, :filled] = keys, values
    return turned, longer


def _closing_up(is_going: Sequence[bool]) -> list[int]:
    """The rows that go on. The last ones fill the gaps, so that few have to be moved."""
    going = [row for row, goes in enumerate(is_going) if goes]
    return [row if is_going[row] else going.pop() for row in range(len(going))]


def _of_beams(values: Tensor, beams: Tensor) -> Tensor:
    """values[b, beams[b, w]]"""
    return values.gather(1, beams[..., None].expand(-1, -1, values.shape[2]))


def mean_probability(log_probabilities: Sequence[Tensor]) -> Tensor:
    """An ensemble's log-probabilities."""
    if len(log_probabilities) == 1:
        return log_probabilities[0]
    return torch.stack(list(log_probabilities)).logsumexp(0) - math.log(len(log_probabilities))


@torch.inference_mode()
def search(
    networks: Sequence[Transformer],
    memories: Sequence[Memory],
    width: int,
    allowed: Tensor | None = None,
    depth: float = DEPTH,
) -> Found:
    """`allowed` [B, V] limits each source's tokens, as the paper does to forbid new elements."""
    decoders = list(map(_Decoder, networks, memories))
    texts, cursor = memories[0].sources, networks[0].cursor
    cursors = cursor.start(texts).expand(-1, width, -1) if cursor else None
    size, device = len(texts), texts.device
    longest = min(2 * texts.shape[1] + 20, MAX_TOKENS)  # A reactant may be used twice.
    penalties = torch.zeros(size, 1, len(networks[0].embedding), device=device)
    penalties[..., [PADDING, START]] = EXCLUDED
    if allowed is not None:
        penalties[..., END + 1 :] += EXCLUDED * ~allowed[:, None, END + 1 :]
    sources, itself = torch.arange(size, device=device), torch.eye(width, device=device)
    history = torch.full((size, width, 1), START, device=device)
    scores = (EXCLUDED * (1 - itself[0])).expand(size, -1)
    ancestors = torch.zeros(size, width, 0, device=device)
    best = torch.full((size, width), EXCLUDED, device=device)
    finished = torch.full((size, width, longest), PADDING, device=device)
    no_reaction = torch.zeros(size, device=device)
    for length in range(longest):
        ancestors = torch.cat(
            [ancestors, (EXCLUDED * (1 - itself)).expand(len(sources), -1, -1)], 2
        )
        so_far = history[..., -1], ancestors[:, None], cursors
        choices = mean_probability([decoder.step(*so_far) for decoder in decoders])
        if length == 0:
            no_reaction = choices[:, 0, END].exp()
            choices[..., END] = EXCLUDED
            choices = choices.log_softmax(-1)
        totals = scores[..., None] + choices + penalties
        best[sources], order = torch.cat([best[sources], totals[..., END]], 1).topk(width)
        candidates = torch.cat([finished[sources, :, :length], history[..., 1:]], 1)
        finished[sources, :, :length] = _of_beams(candidates, order)
        totals[..., END] = 2 * EXCLUDED
        scores, picks = totals.flatten(1).topk(width)
        parents, tokens = picks // totals.shape[2], picks % totals.shape[2]
        history = torch.cat([_of_beams(history, parents), tokens[..., None]], 2)
        ancestors = _of_beams(ancestors, parents)
        if cursor and cursors is not None:
            cursors = cursor.advance(_of_beams(cursors, parents), texts[sources], tokens)
        floor = torch.maximum(best[sources, -1], best[sources, 0] - depth)
        if not (going := _closing_up((scores[:, 0] > floor).tolist())):
            break
        if len(going) < len(sources):
            sources, history, scores = sources[going], history[going], scores[going]
            ancestors, penalties = ancestors[going], penalties[going]
            cursors = None if cursors is None else cursors[going]
            for decoder in decoders:
                decoder.keep(going)
    return Found(finished, best.masked_fill(best < best[:, :1] - depth, EXCLUDED), no_reaction)
