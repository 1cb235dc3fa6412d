"""Batches of facts, and the negatives that a batch shares."""

import torch
from torch import Tensor

# A batch is made of runs of one relation, so that TransINT builds few flats for each step.
MAX_RUN = 16
MIN_RUNS = 64


def shuffle(edges: Tensor, batch_size: int, generator: torch.Generator) -> Tensor:
    """One epoch as `[steps, batch_size, 3]`. The last batch is filled up with repeats."""
    device, count = edges.device, len(edges)
    size = min(batch_size, count)
    order = torch.randperm(count, generator=generator, device=device)
    order = torch.cat([order, order[: -count % size]])
    order = order[edges[order, 1].argsort(stable=True)]
    runs = order.view(-1, min(MAX_RUN, size // MIN_RUNS) if size % MIN_RUNS == 0 else 1)
    order = runs[torch.randperm(len(runs), generator=generator, device=device)]
    return edges[order.view(-1, size)]


class NegativeSampler:
    """Draws a fixed number of different entities, frequent ones more often."""

    def __init__(self, degree: Tensor, count: int, device: torch.device) -> None:
        count = min(count, len(degree))
        chance = (degree.double() + 1) ** 0.75
        for _ in range(30):  # Hubs are always drawn; what they cannot use goes to the rest.
            chance = (chance * count / chance.sum()).clamp(max=1)
        self.log_chance = chance.log().float().to(device)
        # Systematic sampling in fixed point: entity i owns a stretch as long as its chance.
        self._unit = 1 << 30
        bounds = chance.cumsum(0) * (count * self._unit / chance.sum())
        self._bounds = bounds[:-1].long().to(device)
        self._teeth = torch.arange(count, device=device) * self._unit

    def draw(self, generator: torch.Generator) -> Tensor:
        """Sorted entity numbers."""
        shift = torch.randint(self._unit, (1,), generator=generator, device=self._teeth.device)
        return torch.searchsorted(self._bounds, self._teeth + shift, right=True)
