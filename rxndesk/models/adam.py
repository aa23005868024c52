"""Adam's step. torch's optimisers import its compiler, which takes longer than a quick fit."""

import torch
from torch import Tensor


def adam_step(
    weights: list[Tensor],
    gradients: list[Tensor],
    means: list[Tensor],
    squares: list[Tensor],
    learning_rate: float,
    number: int,
    betas: tuple[float, float],
) -> None:
    """The weights and the moments change in place. Steps are numbered from 1."""
    first, second = betas
    torch._foreach_lerp_(means, gradients, 1 - first)
    torch._foreach_lerp_(squares, torch._foreach_mul(gradients, gradients), 1 - second)
    sizes = torch._foreach_sqrt(torch._foreach_div(squares, 1 - second**number))
    torch._foreach_add_(sizes, 1e-8)
    torch._foreach_addcdiv_(weights, means, sizes, -learning_rate / (1 - first**number))
