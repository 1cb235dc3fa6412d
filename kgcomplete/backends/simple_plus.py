"""SimplE+ (Fatemi, Ravanbakhsh and Poole, AAAI 2019).

An entity is two non-negative vectors, one for when it is a head and one for when it is a tail:

    score(h, r, t) = <h_head, r_forward, t_tail> + <t_head, r_backward, h_tail>

As entities are non-negative, the score can only grow with the relation's elements. So a role that
is at most another, element by element, never scores a pair higher.
"""

from dataclasses import dataclass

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
    role_uses: Tensor

    def each(self, answers: Tensor) -> Tensor:
        return (self.vectors * answers).sum(dim=1)

    def against(self, candidates: Tensor) -> Tensor:
        return self.vectors @ candidates.T

    def penalty(self) -> Tensor:
        return self.role_vectors.abs().pow(3).sum(dim=1) @ self.role_uses.float()


class SimplePlus(Backend):
    """A role's vector is the element-wise minimum over itself and the roles that it implies."""

    name = "simple+"
    first_ancestor: Tensor
    ancestors: Tensor

    def __init__(self, entity_count: int, order: csr_array, dim: int) -> None:
        super().__init__(entity_count, order, dim)
        self.relations = nn.Parameter(torch.zeros(self.relation_count, dim))
        self.register_buffer("first_ancestor", torch.tensor(order.indptr).long(), persistent=False)
        self.register_buffer("ancestors", torch.tensor(order.indices).long(), persistent=False)

    def initialise(self, generator: torch.Generator) -> None:
        self.entities.uniform_(0, 0.1, generator=generator)
        self.relations.data.normal_(0, 0.1, generator=generator)

    def role_vectors(self, roles: Tensor) -> Tensor:
        """The vectors that obey the order. Reading a relation backwards swaps its halves."""
        starts = self.first_ancestor[roles]
        counts = self.first_ancestor[roles + 1] - starts
        bags = counts.cumsum(0) - counts
        shift = (starts - bags).repeat_interleave(counts)
        ancestors = self.ancestors[torch.arange(len(shift), device=roles.device) + shift]
        used, which = ancestors.unique(return_inverse=True)
        own = self.relations.index_select(0, used // 2)
        free = torch.where((used % 2 == 1)[:, None], swap_halves(own), own)
        # A bag's maximum needs no copy of a vector for each role below it.
        return -embedding_bag(which, -free, bags, mode="max")

    def ask(self, anchors: Tensor, roles: Tensor) -> BilinearQueries:
        used, which, uses = roles.unique(return_inverse=True, return_counts=True)
        vectors = self.role_vectors(used)
        return BilinearQueries(swap_halves(anchors * vectors.index_select(0, which)), vectors, uses)

    def entity_penalty(self, vectors: Tensor) -> Tensor:
        # The nuclear 3-norm of Lacroix et al. (2018); entities need no `abs`.
        return vectors.pow(3).sum()

    def constrain(self, rows: Tensor) -> None:
        # Clamping, unlike a ReLU, leaves an element at zero with a gradient that can revive it.
        self.entities.index_copy_(0, rows, self.entities.index_select(0, rows).clamp_(min=0))
