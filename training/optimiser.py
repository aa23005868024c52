"""Muon (Jordan et al. 2024) for hidden matrices, and Adam for everything else.

torch's own Muon orthogonalises in bfloat16, which most CPUs can only emulate, very slowly.
"""

from collections import defaultdict

import torch
from torch import Tensor, nn

from rxndesk.models.adam import adam_step
from training.precision import uses_bfloat16

_MOMENTUM = 0.95
_NEWTON_SCHULZ = (3.4445, -4.7750, 2.0315)


class Optimiser:
    """All of its state is tensors, so that a checkpoint needs no pickle."""

    def __init__(self, network: nn.Module, weight_decay: float, muon: bool = True) -> None:
        self._weight_decay = weight_decay
        self._betas = (0.9, 0.98 if muon else 0.998)
        self._parameters = dict(network.named_parameters())
        self._hidden = {
            f"{prefix}.{name}"
            for prefix, module in network.named_modules()
            if muon and isinstance(module, nn.Linear | nn.GRUCell)
            for name, weight in module.named_parameters()
            if weight.ndim == 2 and min(weight.shape) >= 32
        }
        self.state = {
            f"{moment}.{name}": torch.zeros_like(weight)
            for name, weight in self._parameters.items()
            for moment in (("mean",) if name in self._hidden else ("mean", "square"))
        }

    @torch.no_grad()
    def step(self, learning_rate: float, number: int) -> None:
        """Apply and clear the gradients. Steps are numbered from 1.

        Weights are taken in groups, since a GPU would otherwise wait for many tiny orders.
        """
        groups: dict[torch.Size | None, dict[str, Tensor]] = defaultdict(dict)
        for name, weight in self._parameters.items():
            if weight.grad is not None:
                groups[weight.shape if name in self._hidden else None][name] = weight.grad
                weight.grad = None
        for shape, named in groups.items():
            weights: list[Tensor] = [self._parameters[name] for name in named]
            gradients, means = list(named.values()), [self.state[f"mean.{n}"] for n in named]
            if shape is None:
                squares = [self.state[f"square.{name}"] for name in named]
                adam_step(weights, gradients, means, squares, learning_rate, number, self._betas)
                continue
            torch._foreach_lerp_(means, gradients, 1 - _MOMENTUM)
            torch._foreach_lerp_(gradients, means, _MOMENTUM)
            torch._foreach_mul_(weights, 1 - learning_rate * self._weight_decay)
            # The scale gives the update the size of Adam's, so one learning rate serves both.
            size = learning_rate * 0.2 * max(shape) ** 0.5
            updates = _orthogonal(torch.stack(gradients)).float().contiguous()
            torch._foreach_sub_(weights, updates.unbind(), alpha=size)


def _orthogonal(matrices: Tensor) -> Tensor:
    """For each, nearly the closest matrix whose singular values are all 1."""
    if matrices.shape[1] > matrices.shape[2]:
        return _orthogonal(matrices.mT).mT
    a, b, c = _NEWTON_SCHULZ
    x: Tensor = matrices / (matrices.norm(dim=(1, 2), keepdim=True) + 1e-7)
    x = x.bfloat16() if uses_bfloat16(x.device) else x
    for _ in range(5):
        gram = x @ x.mT
        x = torch.baddbmm(x, torch.baddbmm(gram, gram, gram, beta=b, alpha=c), x, beta=a)
    return x
