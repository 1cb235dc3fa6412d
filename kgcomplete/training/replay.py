"""CUDA graphs: a step is hundreds of tiny kernels, which cost more to launch than to run."""

import gc
from collections.abc import Callable

import torch
from torch import Tensor

WARM_UP_CALLS = 3


class Replay:
    """Records a function's kernels once, and launches them together from then on.

    The function must always get the same shapes, and act only by changing tensors in place.
    """

    def __init__(self) -> None:
        self._graph: torch.cuda.CUDAGraph | None = None
        self._inputs: list[Tensor] = []
        self._calls = 0

    def __call__(self, function: Callable[..., None], *inputs: Tensor) -> None:
        self._calls += 1
        if self._calls <= WARM_UP_CALLS:
            # Libraries set themselves up on first use, which cannot be recorded.
            function(*inputs)
            return
        if self._graph is None:
            self._graph = torch.cuda.CUDAGraph()
            self._inputs = [tensor.clone() for tensor in inputs]
            gc.collect()  # An old recording that is freed during this one would ruin it.
            with torch.cuda.graph(self._graph):
                function(*self._inputs)
        for recorded, tensor in zip(self._inputs, inputs, strict=True):
            recorded.copy_(tensor)
        self._graph.replay()

    def __deepcopy__(self, memo: object) -> "Replay":
        # The recording would go on changing the original's tensors.
        return Replay()
