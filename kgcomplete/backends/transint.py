"""TransINT (Min, Raghavan and Szolovits, AKBC 2020).

A relation is a flat (an affine subspace), and a fact holds as far as `t - h` lies in it:

    score(h, r, t) = -|P_r (t - h - a_r)|²

where `a_r` is a point of the flat and `P_r` removes the flat's directions. A child's flat lies
inside each parent's (see `flat_layout`), so no pair is further from the parent than from the child.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from scipy.sparse import csr_array
from torch import Tensor, nn
from torch.nn.functional import pad

from kgcomplete.backends.base import Backend
from kgcomplete.backends.flat_layout import lay_out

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

    def projected(self) -> Tensor:
        """The targets without their parts along their flats."""
        return self.targets - ((self.targets @ self.basis.T) * self.is_own) @ self.basis

    def each(self, answers: Tensor) -> Tensor:
        gap = answers - self.targets
        along = (gap @ self.basis.T) * self.is_own
        return along.square().sum(dim=1) - gap.square().sum(dim=1)

    def against(self, candidates: Tensor) -> Tensor:
        # -|P(t - x)|² = 2 Px·t - |Pt|² - |Px|², all three in one matrix product.
        projected = self.projected()
        along = (candidates @ self.basis.T).square() @ self.membership.T
        own_length = projected.square().sum(dim=1, keepdim=True)
        lengths = (
            torch.linalg.vector_norm(candidates, dim=1, keepdim=True, dtype=torch.float32).square()
            - along
        )
        flats = torch.arange(len(self.membership), device=self.flat.device)
        left = torch.cat(
            [2 * projected, -own_length, -(flats == self.flat[:, None]).float()], dim=1
        )
        return left @ torch.cat([candidates, torch.ones_like(lengths[:, :1]), lengths], dim=1).T

    def penalty(self, power: int) -> Tensor:
        return self.targets.new_zeros(())


class Spans(NamedTuple):
    """The vectors that span flats of similar rank, padded with zeros to `[flats, rank]`."""

    owners: Tensor
    vectors: Tensor
    signs: Tensor
    shifts: Tensor
    real_rows: Tensor


class Selection(NamedTuple):
    """All that is known about some flats' bases without looking at the weights."""

    spans: list[Spans]
    membership: Tensor


class TransInt(Backend):
    """Flats built bottom-up, so that containment holds for any DAG and any parameter values.

    `directions` is how many a relation has of its own. The paper's relations are lines, with 1.
    """

    name = "transint"
    owner: Tensor
    sign: Tensor
    pool: Tensor
    pool_sign: Tensor
    parallel: Tensor
    offsets: Tensor
    spanning: Tensor
    by_pool: Tensor

    def __init__(self, entity_count: int, order: csr_array, dim: int, directions: int = 4) -> None:
        super().__init__(entity_count, order, dim, directions=directions)
        self.max_rank = dim // 2
        directions = min(directions, self.max_rank)
        layout = lay_out(order, directions, self.max_rank)
        by_pool = np.argsort(layout.pool, kind="stable")
        for name, array in {**vars(layout), "by_pool": by_pool}.items():
            self.register_buffer(name, torch.tensor(array), persistent=False)
        self._pool_sizes = np.bincount(layout.pool + 1).tolist()
        pools = len(self._pool_sizes) - 1
        self.points = nn.Parameter(torch.zeros(self.relation_count, dim))
        self.directions = nn.Parameter(torch.zeros(self.relation_count, directions, dim))
        self.pool_centres = nn.Parameter(torch.zeros(pools, dim))
        self.pool_axes = nn.Parameter(torch.zeros(pools, self.max_rank, dim))
        self._fixed: Selection | None = None

    def initialise(self, generator: torch.Generator) -> None:
        self.entities.normal_(0, 0.01, generator=generator)
        for parameter in self.parameters():
            parameter.data.normal_(0, self.dim**-0.5, generator=generator)

    def ask(self, anchors: Tensor, roles: Tensor) -> FlatQueries:
        owners = self.owner[roles]
        selection, flat = self._fixed, self.parallel[owners]
        if selection is None:
            used, flat = flat.unique(return_inverse=True)
            selection = self._select(used)
        points, vectors = self._points_and_vectors()
        basis = torch.cat([_basis(spans, points, vectors) for spans in selection.spans])
        membership = selection.membership
        basis = pad(basis, (0, 0, 0, membership.shape[1] - len(basis)))
        targets = anchors + points.index_select(0, owners) * self.sign[roles, None]
        return FlatQueries(targets, basis, membership.index_select(0, flat), membership, flat)

    def fix_shapes(self) -> None:
        self._fixed = self._select(torch.arange(self.relation_count, device=self.owner.device))

    @torch.no_grad()
    def relation_vectors(self) -> Tensor:
        """The point of each flat that is nearest to the origin."""
        roles = torch.arange(0, len(self.owner), 2, device=self.owner.device).split(ROW_BLOCK)
        return torch.cat([self.ask(self.points.new_zeros(1), part).projected() for part in roles])

    def _points_and_vectors(self) -> tuple[Tensor, Tensor]:
        """Each relation's point, and the table that `FlatLayout.spanning` indexes."""
        points: Tensor = self.points
        directions: Tensor = self.directions
        for number, rows in enumerate(self.by_pool.split(self._pool_sizes)[1:]):
            # In a pool, a vector's leading elements are its coordinates along the pool's axes.
            axes, rank = self.pool_axes[number], self.max_rank
            centres = self.pool_sign[rows, None] * self.pool_centres[number]
            points = points.index_copy(
                0, rows, centres + points[:, :rank].index_select(0, rows) @ axes
            )
            directions = directions.index_copy(
                0, rows, directions[..., :rank].index_select(0, rows) @ axes
            )
        points = points * self.sign[::2, None].abs()
        return points, torch.cat([points, directions.flatten(0, 1), self.pool_axes.flatten(0, 1)])

    def _select(self, owners: Tensor) -> Selection:
        starts = self.offsets[owners]
        ranks = self.offsets[owners + 1] - starts
        # Flats of similar rank are factorised together.
        size_class = (ranks.float().log2() / 2).ceil()
        spans, holders = [], []
        for size in size_class[ranks > 0].unique():
            group = (size_class == size).nonzero()[:, 0]
            slot = torch.arange(int(ranks[group].max()), device=owners.device)
            is_real = slot < ranks[group, None]
            rows = self.spanning[(starts[group, None] + slot) * is_real] * is_real[..., None]
            place, column = is_real.nonzero().T
            signs, shifts = rows[..., 1:].float().split(1, dim=2)
            spans.append(
                Spans(owners[group], rows[..., 0], signs, shifts, place * len(slot) + column)
            )
            holders.append(group[place])
        holder = torch.cat(holders)
        holder = pad(holder, (0, -len(holder) % ROW_BLOCK), value=-1)
        flats = torch.arange(len(owners) + -(len(owners) + 1) % FLAT_BLOCK, device=owners.device)
        return Selection(spans, (holder == flats[:, None]).float())


def _basis(spans: Spans, points: Tensor, vectors: Tensor) -> Tensor:
    """Orthonormal rows for the flats, one flat below the other, by Cholesky QR."""
    span = vectors.index_select(0, spans.vectors.flatten()).view(*spans.vectors.shape, -1)
    span = span * spans.signs - points.index_select(0, spans.owners)[:, None] * spans.shifts
    gram = span @ span.mT
    lengths = gram.diagonal(dim1=1, dim2=2).detach()
    factor = torch.linalg.cholesky_ex(gram + torch.diag_embed(RIDGE * (lengths + RIDGE)))[0]
    rows = torch.linalg.solve_triangular(factor, span, upper=False)
    return rows.flatten(0, 1).index_select(0, spans.real_rows)
