"""Batches of facts, and the false triples that they are set against."""

import math

import numpy as np
import torch
from torch import Tensor

from kgcomplete.graph.edges import Adjacency

# A batch is made of runs of one relation, so that TransINT builds few flats for each step.
MAX_RUN = 16
MIN_RUNS = 64
REDRAWS = 4


def shuffle(
    edges: Tensor, batch_size: int, generator: torch.Generator, runs: bool = True
) -> Tensor:
    """One epoch as `[steps, batch_size, ...]`. The last batch is filled up with repeats."""
    device, count = edges.device, len(edges)
    size = min(batch_size, count)
    order = torch.randperm(count, generator=generator, device=device)
    order = torch.cat([order, order[: -count % size]])
    order = order[edges[order, 1].argsort(stable=True)]
    length = math.gcd(MAX_RUN, size // MIN_RUNS) if runs and size % MIN_RUNS == 0 else 1
    order = order.view(-1, length)
    order = order[torch.randperm(len(order), generator=generator, device=device)]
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

    def tickets(self, count: int, generator: torch.Generator) -> Tensor:
        """The chance behind that many draws."""
        return torch.randint(self._unit, (count,), generator=generator, device=self._teeth.device)

    def draw(self, ticket: Tensor) -> Tensor:
        """Sorted entity numbers."""
        return torch.searchsorted(self._bounds, self._teeth + ticket, right=True)


class Corrupter:
    """Replaces one end of each fact by a random entity, so that it is not among `true` facts."""

    def __init__(self, true: Adjacency, bernoulli: bool, device: torch.device) -> None:
        self._true = true
        self._keys = torch.as_tensor(true.keys_of(true.edges_at(np.s_[:])), device=device)
        self._entities = torch.as_tensor(np.flatnonzero(true.degree), device=device)
        # Wang et al. (2014): mostly replace the end that has fewer right answers.
        heads, tails = (np.bincount(true.slots[1], minlength=true.role_count) + 1).reshape(-1, 2).T
        head_chance = tails / (heads + tails) if bernoulli else np.full(len(heads), 0.5)
        self._head_chance = torch.as_tensor(head_chance, dtype=torch.float32, device=device)

    def corrupt(self, edges: Tensor, generator: torch.Generator) -> Tensor:
        """One false edge for each. In a very dense graph, a few may stay true."""
        device, count = edges.device, len(edges)
        chance = torch.rand(count, generator=generator, device=device)
        column = 2 * (chance >= self._head_chance[edges[:, 1] // 2])[:, None]
        false = edges
        for _ in range(REDRAWS):
            drawn = torch.randint(
                len(self._entities), (count, 1), generator=generator, device=device
            )
            keys: Tensor = self._true.keys_of(false)  # type: ignore[arg-type, assignment]
            place = torch.searchsorted(self._keys[:-1], keys)
            is_true = (self._keys[place] == keys)[:, None]
            false = torch.where(is_true, edges.scatter(1, column, self._entities[drawn]), false)
        return false
