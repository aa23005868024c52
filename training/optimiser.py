"""Muon (Jordan et al. 2024) for hidden matrices, and Adam for everything else.

torch's own Muon orthogonalises in bfloat16, which most CPUs can only emulate, very slowly.
"""

import torch
from torch import Tensor, nn

from rxndesk.models.adam import adam_update

_MOMENTUM = 0.95
_ADAM_BETAS = (0.9, 0.98)
_NEWTON_SCHULZ = (3.4445, -4.7750, 2.0315)


class Optimiser:
    """All of its state is tensors, so that a checkpoint needs no pickle."""

    def __init__(self, network: nn.Module, weight_decay: float) -> None:
        self._weight_decay = weight_decay
        self._parameters = dict(network.named_parameters())
        self._hidden = {
            f"{prefix}.{name}"
            for prefix, module in network.named_modules()
            if isinstance(module, nn.Linear | nn.GRUCell)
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
        """Apply and clear the gradients. Steps are numbered from 1."""
        for name, weight in self._parameters.items():
            if weight.grad is None:
                continue
            mean = self.state[f"mean.{name}"]
            if name in self._hidden:
                mean.lerp_(weight.grad, 1 - _MOMENTUM)
                # The scale gives the update the size of Adam's, so one learning rate serves both.
                update = _orthogonal(weight.grad.lerp(mean, _MOMENTUM))
                update *= 0.2 * max(weight.shape) ** 0.5
                weight.mul_(1 - learning_rate * self._weight_decay)
            else:
                square = self.state[f"square.{name}"]
                update = adam_update(weight.grad, mean, square, number, _ADAM_BETAS)
            weight.sub_(update, alpha=learning_rate)
            weight.grad = None


def _orthogonal(matrix: Tensor) -> Tensor:
    """Nearly the closest matrix whose singular values are all 1."""
    if matrix.shape[0] > matrix.shape[1]:
        return _orthogonal(matrix.T).T
    a, b, c = _NEWTON_SCHULZ
    x: Tensor = matrix / (matrix.norm() + 1e-7)
    for _ in range(5):
        gram = x @ x.T
        x = torch.addmm(x, torch.addmm(gram, gram, gram, beta=b, alpha=c), x, beta=a)
    return x
