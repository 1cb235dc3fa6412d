"""TransINT (Min, Raghavan and Szolovits, AKBC 2020).

A relation is a flat (an affine subspace), and a fact holds as far as `t - h` lies in it:

    score(h, r, t) = -|P_r (t - h - a_r)|²

where `a_r` is a point of the flat and `P_r` removes the flat's directions. A child's flat lies
inside each parent's (see `flat_layout`), so no pair is further from the parent than from the child.
"""

from dataclasses import dataclass

import torch
from scipy.sparse import csr_array
from torch import Tensor, nn
from torch.nn.functional import one_hot, pad

from kgcomplete.backends.base import Backend
from kgcomplete.backends.flat_layout import lay_out

DIRECTIONS = 4
# Lets dependent spanning vectors, as in a diamond, be orthonormalised too.
RIDGE = 1e-5
# Matrix kernels are compiled per shape, so the numbers of basis rows and flats are rounded up.
ROW_BLOCK = 64
FLAT_BLOCK = 16


@dataclass
class FlatQueries:
    """Queries whose score is minus the squared distance to a flat."""

    targets: Tensor
    """`h + a_r`: a perfect answer."""
    basis: Tensor
    """The orthonormal directions of all the batch's flats, one below the other."""
    is_own: Tensor
    """`[b, rows of basis]`: 1 where the direction belongs to the query's flat."""
    membership: Tensor
    """The same for each flat."""
    flat: Tensor
    """Each query's row of `membership`."""

    def each(self, answers: Tensor) -> Tensor:
        gap = answers - self.targets
        along = (gap @ self.basis.T) * self.is_own
        return along.square().sum(dim=1) - gap.square().sum(dim=1)

    def against(self, candidates: Tensor) -> Tensor:
        # -|P(t - x)|² = 2 Px·t - |Pt|² - |Px|², all three in one matrix product.
        projected = self.targets - ((self.targets @ self.basis.T) * self.is_own) @ self.basis
        along = (candidates @ self.basis.T).square() @ self.membership.T
        own_length = projected.square().sum(dim=1, keepdim=True)
        lengths = candidates.square().sum(dim=1, keepdim=True) - along
        which_flat = one_hot(self.flat, len(self.membership))
        left = torch.cat([2 * projected, -own_length, -which_flat], dim=1)
        return left @ torch.cat([candidates, torch.ones_like(lengths[:, :1]), lengths], dim=1).T

    def penalty(self) -> Tensor:
        return self.targets.new_zeros(())


class TransInt(Backend):
    """Flats built bottom-up, so that containment holds for any DAG and any parameter values."""

    name = "transint"
    owner: Tensor
    sign: Tensor
    pool: Tensor
    pool_sign: Tensor
    parallel: Tensor
    offsets: Tensor
    spanning: Tensor

    def __init__(self, entity_count: int, order: csr_array, dim: int) -> None:
        super().__init__(entity_count, order, dim)
        self.max_rank = dim // 2
        directions = min(DIRECTIONS, self.max_rank)
        layout = lay_out(order, directions, self.max_rank)
        for name, array in vars(layout).items():
            self.register_buffer(name, torch.tensor(array), persistent=False)
        pools = int(layout.pool.max()) + 1
        self.points = nn.Parameter(torch.zeros(self.relation_count, dim))
        self.directions = nn.Parameter(torch.zeros(self.relation_count, directions, dim))
        self.pool_centres = nn.Parameter(torch.zeros(pools, dim))
        self.pool_axes = nn.Parameter(torch.zeros(pools, self.max_rank, dim))

    def initialise(self, generator: torch.Generator) -> None:
        self.entities.normal_(0, 0.01, generator=generator)
        for parameter in self.parameters():
            parameter.data.normal_(0, self.dim**-0.5, generator=generator)

    def ask(self, anchors: Tensor, roles: Tensor) -> FlatQueries:
        owners = self.owner[roles]
        used, flat = self.parallel[owners].unique(return_inverse=True)
        points, vectors = self._points_and_vectors()
        basis, holder = self._bases(used, points, vectors)
        flats = torch.arange(len(used) + -(len(used) + 1) % FLAT_BLOCK, device=used.device)
        membership = (holder == flats[:, None]).float()
        targets = anchors + points.index_select(0, owners) * self.sign[roles, None]
        return FlatQueries(targets, basis, membership.index_select(0, flat), membership, flat)

    def entity_penalty(self, vectors: Tensor) -> Tensor:
        return vectors.square().sum()

    def _points_and_vectors(self) -> tuple[Tensor, Tensor]:
        """Each relation's point, and the table that `FlatLayout.spanning` indexes."""
        points: Tensor = self.points
        directions: Tensor = self.directions
        for number, axes in enumerate(self.pool_axes):
            # In a pool, a vector's leading elements are its coordinates along the pool's axes.
            rows = (self.pool == number).nonzero()[:, 0]
            centres = self.pool_sign[rows, None] * self.pool_centres[number]
            points = points.index_copy(0, rows, centres + points[rows, : self.max_rank] @ axes)
            directions = directions.index_copy(0, rows, directions[rows, :, : self.max_rank] @ axes)
        points = points * self.sign[::2, None].abs()
        return points, torch.cat([points, directions.flatten(0, 1), self.pool_axes.flatten(0, 1)])

    def _bases(self, owners: Tensor, points: Tensor, vectors: Tensor) -> tuple[Tensor, Tensor]:
        """Orthonormal rows for the owners' flats, and each row's place in `owners`."""
        starts = self.offsets[owners]
        ranks = self.offsets[owners + 1] - starts
        # Flats of similar rank are padded with zero rows and factorised together.
        size_class = (ranks.float().log2() / 2).ceil()
        bases, holders = [], []
        for size in size_class.unique():
            group = (size_class == size).nonzero()[:, 0]
            slot = torch.arange(int(ranks[group].max()), device=owners.device)
            is_real = slot < ranks[group, None]
            vector, sign, shift = self.spanning[(starts[group, None] + slot) * is_real].unbind(2)
            span = vectors.index_select(0, vector.flatten()).view(*vector.shape, -1)
            span = span * (sign * is_real)[..., None]
            span = span - points[owners[group], None] * (shift * is_real)[..., None]
            bases.append(_orthonormalise(span)[is_real])
            holders.append(group[:, None].expand_as(is_real)[is_real])
        basis, holder = torch.cat(bases), torch.cat(holders)
        spare = -len(holder) % ROW_BLOCK
        return pad(basis, (0, 0, 0, spare)), pad(holder, (0, spare), value=-1)


def _orthonormalise(spans: Tensor) -> Tensor:
    """Cholesky QR of a batch of `[rank, dim]` matrices."""
    gram = spans @ spans.mT
    lengths = gram.diagonal(dim1=1, dim2=2).detach()
    factor = torch.linalg.cholesky_ex(gram + torch.diag_embed(RIDGE * (lengths + RIDGE)))[0]
    return torch.linalg.solve_triangular(factor, spans, upper=False)
