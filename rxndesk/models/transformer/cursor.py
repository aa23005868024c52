"""Where in the source the desk decoder has got to, as it copies.

A cursor is a probability for each source token that it is the next to be copied. It is the
forward pass of a hidden Markov model with fixed odds, so it depends only on what has been
written. Shapes: B sources of at most S tokens, with T cursors each, and H heads.
"""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from rxndesk.models.tensors import EXCLUDED
from rxndesk.models.transformer.tokens import MAX_TOKENS, PADDING, Vocabulary, element_of

# Each is relative to copying the next token as it is.
_ALTERED, _INSERTED, _GOING_BACK = 0.1, 0.03, 2e-5
_SKIPS = ((0.02, 0.7), (0.003, 0.97))
"""The odds of leaving tokens out, and how they fall with each one: for a group, or a species."""
_FAVOUR = 6.0
_LEAST = 1e-7


class Cursor(nn.Module):
    elements: Tensor
    moves: Tensor

    def __init__(self, vocabulary: Vocabulary, width: int, heads: int) -> None:
        super().__init__()
        self.heads = heads
        self.read = nn.Linear(width, width, bias=False)
        self.gate = nn.Linear(width, 1)
        symbols = ["", *map(element_of, vocabulary.tokens)]
        elements = torch.tensor([symbols.index(symbol) for symbol in symbols[1:]])
        places = torch.arange(MAX_TOKENS + 1)
        skipped = places - places[:, None]
        onward = torch.stack([odds * fall ** skipped.clamp(0, 150) for odds, fall in _SKIPS]).sum(0)
        moves = torch.where(skipped > 0, onward, _GOING_BACK).fill_diagonal_(1)
        self.register_buffer("elements", elements, persistent=False)
        self.register_buffer("moves", moves, persistent=False)

    def start(self, sources: Tensor) -> Tensor:
        """[B, 1, S]"""
        return F.pad(self.moves.new_ones(len(sources), 1, 1), (0, sources.shape[1] - 1))

    def advance(self, cursors: Tensor, sources: Tensor, written: Tensor) -> Tensor:
        """After each cursor's next token, [B, T], is written."""
        return self._advanced(cursors, *self._odds(sources, written))

    def along(self, sources: Tensor, targets: Tensor) -> Tensor:
        """Before each of the targets' tokens."""
        cursors = [self.start(sources)]
        copied, inserted = self._odds(sources, targets)
        for odds in zip(copied.split(1, 1)[:-1], inserted.split(1, 1)[:-1], strict=True):
            cursors.append(self._advanced(cursors[-1], *odds))
        return torch.cat(cursors, 1)

    def bias(self, cursors: Tensor, sources: Tensor) -> Tensor:
        """[B, H, T, S]. Heads look by turns at the cursor, just past it, onward, and anywhere."""
        past = F.pad(cursors[..., :-1], (1, 0))
        size = sources.shape[1]
        views = [cursors, past, past @ self.moves[:size, :size].clamp(max=_SKIPS[0][0])]
        logs = [*((view + _LEAST).log() for view in views), torch.zeros_like(cursors)]
        biases = torch.stack([logs[head % len(logs)] for head in range(self.heads)], 1)
        return biases.masked_fill_((sources == PADDING)[:, None, None], 10 * EXCLUDED)

    def favour(self, logits: Tensor, x: Tensor, cursors: Tensor, sources: Tensor) -> Tensor:
        """Raise the logit of the token under the cursor, so that rare ones are copied too."""
        raised = cursors * (_FAVOUR + self.gate(x))
        return logits.scatter_add(2, sources[:, None].expand_as(cursors), raised)

    def _odds(self, sources: Tensor, written: Tensor) -> tuple[Tensor, Tensor]:
        """That a written token stands for each source token, and that it stands for none."""
        element = self.elements[written][..., None]
        is_alike = (element == self.elements[sources][:, None]) & (element > 0)
        is_same = (written[..., None] == sources[:, None]) & (sources != PADDING)[:, None]
        copied = torch.where(is_same, 1.0, _ALTERED * is_alike)
        return copied, torch.where(element > 0, _LEAST, _INSERTED)

    def _advanced(self, cursors: Tensor, copied: Tensor, inserted: Tensor) -> Tensor:
        size = cursors.shape[-1]
        reached = (cursors @ self.moves[:size, :size]).float() * copied
        odds = inserted * cursors
        odds[..., 1:] += reached[..., :-1]
        return odds / odds.sum(-1, keepdim=True)
