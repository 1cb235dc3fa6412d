"""AdamW (Loshchilov and Hutter 2019).

The first use of `torch.optim` imports the compiler, which takes longer than a small graph's fit.
"""

import torch
from torch import Tensor, nn

FORGET_MEAN = 0.1
FORGET_SQUARE = 0.01


class AdamW:
    """Updates all of a module's parameters."""

    def __init__(self, module: nn.Module) -> None:
        self._weights = list(module.parameters())
        self._moments = [(torch.zeros_like(w), torch.zeros_like(w)) for w in self._weights]
        self._steps = 0

    def step(self, loss: Tensor, rate: float, decay: float) -> None:
        """Take one step down the loss."""
        gradients = torch.autograd.grad(loss, self._weights)
        self._steps += 1
        # Starting as plain means has the effect of Adam's bias correction.
        mean_rate, square_rate = (max(f, 1 / self._steps) for f in (FORGET_MEAN, FORGET_SQUARE))
        for weights, gradient, (mean, square) in zip(
            self._weights, gradients, self._moments, strict=True
        ):
            mean.lerp_(gradient, mean_rate)
            square.lerp_(gradient.square(), square_rate)
            weights.data.mul_(1 - rate * decay).addcdiv_(mean, square.sqrt() + 1e-8, value=-rate)
