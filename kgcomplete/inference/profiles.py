"""Predicting each common trait from all of an entity's others, by ridge regression.

This is EASE (Steck, WWW 2019): one matrix inverse solves the regressions of all traits at once.
It stands for the rules with constants, such as "who speaks Basque lives in Spain", and unlike a
list of such rules it does not count twice what two traits both say.
"""

from dataclasses import dataclass

import numpy as np
import torch

from kgcomplete.graph.arrays import Floats, Ints
from kgcomplete.graph.edges import Adjacency
from kgcomplete.inference.traits import Holders, commonest_values, role_traits

MAX_TRAITS = 4096
MIN_HOLDERS = 5
RIDGE = 40.0
RIDGE_PER_HOLDER = 0.3


@dataclass(frozen=True)
class Profiles:
    """How much each (role, value) trait says for each other."""

    traits: Ints
    weights: Floats
    """`[wanted, held]`, in half precision."""

    def expectation(self, holders: Holders, entities: Ints, wanted: Ints) -> Floats:
        """How far the entity's other traits lead one to expect this one."""
        total = np.zeros(len(entities), dtype=np.float32)
        for rows, first, cells in holders.look_up(self.weights, entities, wanted):
            total[rows] = np.add.reduceat(torch.as_tensor(cells).float().numpy(), first)
        return np.arcsinh(20 * total)


def learn_profiles(graph: Adjacency, effort: float = 1.0) -> Profiles:
    """For the traits that most entities have. The time grows with the cube of their number."""
    limit = int(MAX_TRAITS * effort ** (1 / 3))
    values, counts = commonest_values(graph, limit, MIN_HOLDERS)
    askers = np.bincount(graph.slots[1], minlength=graph.role_count)
    roles = np.flatnonzero(askers >= MIN_HOLDERS)
    commonest = np.argsort(-np.append(askers[roles], counts), kind="stable")[:limit]
    traits = np.concatenate([role_traits(roles), values])[commonest]
    together = torch.as_tensor(Holders(graph, traits).together())
    together.diagonal().mul_(1 + RIDGE_PER_HOLDER).add_(RIDGE)
    precision = torch.cholesky_inverse(torch.linalg.cholesky(together))
    weights = (precision / -precision.diagonal()[:, None]).fill_diagonal_(0)
    return Profiles(traits, weights.half().contiguous().numpy())
