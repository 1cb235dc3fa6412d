"""Lists of unequal length that live on the model's device."""

import torch
from numpy.typing import ArrayLike
from torch import Tensor, nn


class Ragged(nn.Module):
    """List `i` is `values[offsets[i]:offsets[i + 1]]`."""

    offsets: Tensor
    values: Tensor

    def __init__(self, offsets: ArrayLike, values: ArrayLike) -> None:
        super().__init__()
        self.register_buffer("offsets", torch.tensor(offsets).long(), persistent=False)
        self.register_buffer("values", torch.tensor(values).long(), persistent=False)

    def forward(self, lists: Tensor) -> tuple[Tensor, Tensor]:
        """The values of the given lists, and before them each value's place in `lists`."""
        starts = self.offsets[lists]
        counts = self.offsets[lists + 1] - starts
        owner = torch.repeat_interleave(counts)
        shift = starts - (counts.cumsum(0) - counts)
        return owner, self.values[torch.arange(len(owner), device=lists.device) + shift[owner]]
