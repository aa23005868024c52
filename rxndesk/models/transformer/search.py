"""Beam search over several sources at once, by one network or an ensemble.

Shapes: B sources, W beams, V tokens in the vocabulary, t tokens written so far.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import torch
import torch.nn.functional as F
from torch import Tensor

from rxndesk.models.tensors import EXCLUDED
from rxndesk.models.transformer.network import Attention, Memory, Transformer
from rxndesk.models.transformer.tokens import END, MAX_TOKENS, PADDING, START

DEPTH = 14.0
"""A beam this far below its source's best finished one, in log-probability, is given up."""

_GROWTH = 16
_DONE_SHARE_TO_DROP = 0.125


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
        own = [both.contiguous() for both in memory.keys_and_values]
        self._memory = memory._replace(keys_and_values=own)
        self._caches = [both[..., :0, :] for both in own]  # [2, B, H, t·W, d]

    def step(self, tokens: Tensor, ancestors: Tensor, cursors: Tensor | None) -> Tensor:
        """[B, W], [B, 1, W, t·W] and [B, W, S] → [B, W, V]"""
        width, end = ancestors.shape[-2:]
        if end > self._caches[0].shape[3]:
            self._caches = [F.pad(cache, (0, 0, 0, _GROWTH * width)) for cache in self._caches]
        caches = iter(self._caches)

        def attend(attention: Attention, x: Tensor) -> Tensor:
            cache, (query, *new) = next(caches), attention.projected(x)
            cache[..., end - width : end, :] = torch.stack(new)
            attended: Tensor = attention(query, *cache[..., :end, :], ancestors)
            return attended

        return self._network.decode(self._memory, tokens, end // width - 1, cursors, attend)

    def keep(self, rows: Tensor) -> None:
        self._memory = self._memory.select(rows)
        self._caches = [cache[:, rows] for cache in self._caches]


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
        finished[sources, :, :length] = candidates.take_along_dim(order[..., None], 1)
        totals[..., END] = 2 * EXCLUDED
        scores, picks = totals.flatten(1).topk(width)
        parents, tokens = picks[..., None] // totals.shape[2], picks[..., None] % totals.shape[2]
        history = torch.cat([history.take_along_dim(parents, 1), tokens], 2)
        ancestors = ancestors.take_along_dim(parents, 1)
        if cursor and cursors is not None:
            cursors = cursor.advance(
                cursors.take_along_dim(parents, 1), texts[sources], tokens[..., 0]
            )
        floor = torch.maximum(best[sources, -1], best[sources, 0] - depth)
        going = (scores[:, 0] > floor).nonzero()[:, 0]
        if not len(going):
            break
        if len(going) <= (1 - _DONE_SHARE_TO_DROP) * len(sources):
            sources, history, scores = sources[going], history[going], scores[going]
            ancestors, penalties = ancestors[going], penalties[going]
            cursors = None if cursors is None else cursors[going]
            for decoder in decoders:
                decoder.keep(going)
    # What a source finds after its search is over depends on the rest of the batch.
    return Found(finished, best.masked_fill(best < best[:, :1] - depth, EXCLUDED), no_reaction)
