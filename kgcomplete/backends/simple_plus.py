"""SimplE+ (Fatemi, Ravanbakhsh and Poole, AAAI 2019).

An entity is two non-negative vectors, one for when it is a head and one for when it is a tail:

    score(h, r, t) = <h_head, r_forward, t_tail> + <t_head, r_backward, h_tail>

As entities are non-negative, the score can only grow with the relation's elements. So a role that
is at most another, element by element, never scores a pair higher.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from scipy.sparse import csr_array
from torch import Tensor, nn
from torch.nn.functional import embedding_bag

from kgcomplete.backends.base import Backend


def swap_halves(vectors: Tensor) -> Tensor:
    """Exchange the head and tail parts."""
    return vectors.roll(vectors.shape[-1] // 2, dims=-1)


@dataclass
class BilinearQueries:
    """Queries whose score is a dot product with the answer."""

    vectors: Tensor
    role_vectors: Tensor
    role: Tensor
    """Each query's row of `role_vectors`."""

    def each(self, answers: Tensor) -> Tensor:
        return (self.vectors * answers).sum(dim=1)

    def against(self, candidates: Tensor) -> Tensor:
        return self.vectors @ candidates.T

    def penalty(self, power: int) -> Tensor:
        return self.role_vectors.abs().pow(power).sum(dim=1).index_select(0, self.role).sum()


class Ancestry(NamedTuple):
    """For some roles, the roles that each implies, as bags of places in `ancestors`."""

    ancestors: Tensor
    members: Tensor
    starts: Tensor


class SimplePlus(Backend):
    """A role's vector is the element-wise minimum over itself and the roles that it implies.

    With `deltas` it is the paper's `r = s - δ` instead: only a root has a vector of its own, and
    every other relation holds its non-negative distance from its parent.
    """

    name = "simple+"
    first_ancestor: Tensor
    ancestors: Tensor
    is_root: Tensor

    def __init__(self, entity_count: int, order: csr_array, dim: int, deltas: bool = False) -> None:
        super().__init__(entity_count, order, dim, deltas=deltas)
        self.relations = nn.Parameter(torch.zeros(self.relation_count, dim))
        self.register_buffer("first_ancestor", torch.tensor(order.indptr).long(), persistent=False)
        self.register_buffer("ancestors", torch.tensor(order.indices).long(), persistent=False)
        is_root = np.diff(csr_array(order.multiply(order.T)).indptr) == np.diff(order.indptr)
        self.register_buffer("is_root", torch.tensor(is_root), persistent=False)
        self._fixed: Ancestry | None = None

    def initialise(self, generator: torch.Generator) -> None:
        self.entities.uniform_(0, 0.1, generator=generator)
        self.relations.data.normal_(0, 0.1, generator=generator)

    def ask(self, anchors: Tensor, roles: Tensor) -> BilinearQueries:
        ancestry, which = self._fixed, roles
        if ancestry is None:
            used, which = roles.unique(return_inverse=True)
            ancestry = self._ancestry(used)
        vectors = self._role_vectors(ancestry)
        products = swap_halves(anchors * vectors.index_select(0, which))
        return BilinearQueries(products, vectors, which)

    def fix_shapes(self) -> None:
        self._fixed = self._ancestry(self._all_roles())

    def relation_vectors(self) -> Tensor:
        return self._role_vectors(self._ancestry(self._all_roles()[::2])).detach()

    def _all_roles(self) -> Tensor:
        return torch.arange(2 * self.relation_count, device=self.ancestors.device)

    def _ancestry(self, roles: Tensor) -> Ancestry:
        first = self.first_ancestor[roles]
        counts = self.first_ancestor[roles + 1] - first
        starts = counts.cumsum(0) - counts
        shift = (first - starts).repeat_interleave(counts)
        ancestors = self.ancestors[torch.arange(len(shift), device=roles.device) + shift]
        ancestors, members = ancestors.unique(return_inverse=True)
        return Ancestry(ancestors, members, starts)

    def _role_vectors(self, ancestry: Ancestry) -> Tensor:
        """The vectors that obey the order. Reading a relation backwards swaps its halves."""
        ancestors, members, starts = ancestry
        own = self.relations.index_select(0, ancestors // 2)
        own = torch.where((ancestors % 2 == 1)[:, None], swap_halves(own), own)
        # A bag's maximum needs no copy of a vector for each role below it.
        if not self.options["deltas"]:
            return -embedding_bag(members, -own, starts, mode="max")
        is_root = self.is_root[ancestors, None]
        roots = -embedding_bag(
            members, (-own).masked_fill(~is_root, -torch.inf), starts, mode="max"
        )
        bags = torch.searchsorted(starts, torch.arange(len(members), device=own.device), right=True)
        deltas = (own.relu() * ~is_root).index_select(0, members)
        return roots.index_add(0, bags - 1, deltas, alpha=-1)
