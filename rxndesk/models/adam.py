"""Adam's update. torch's optimisers import its compiler, which takes longer than a quick fit."""

from torch import Tensor


def adam_update(
    gradient: Tensor, mean: Tensor, square: Tensor, number: int, betas: tuple[float, float]
) -> Tensor:
    """What to subtract, at a learning rate of 1. Moments change in place; steps count from 1."""
    first, second = betas
    mean.lerp_(gradient, 1 - first)
    square.lerp_(gradient.square(), 1 - second)
    return (mean / (1 - first**number)) / ((square / (1 - second**number)).sqrt() + 1e-8)
