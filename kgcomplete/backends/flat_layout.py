"""Which learned vectors span each of TransINT's flats, worked out once from the rule DAG.

Equivalent and inverse relations share the vectors of their *owner*. An owner's flat is the affine
hull of its own point and directions and those of everything below it. A hull of more than
`max_rank` dimensions would accept nearly every pair, so such a *crowded* owner takes a learned
*pool* of exactly `max_rank` dimensions as its flat, and everything below it is drawn inside it.
"""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import coo_array, csr_array
from scipy.sparse.csgraph import connected_components

from kgcomplete.backends.base import first_equivalents
from kgcomplete.graph.arrays import Ints, distinct, spread


@dataclass(frozen=True)
class FlatLayout:
    """Arrays over roles (`owner`, `sign`) and over relations (the rest)."""

    owner: Ints
    sign: Ints
    """A role's flat is its owner's times this: -1 for an inverse, 0 for a flat through 0."""
    pool: Ints
    """The pool that confines a relation's vectors, or -1."""
    pool_sign: Ints
    """Whether the relation lies in its pool (1), in its mirror image (-1) or in both (0)."""
    parallel: Ints
    """The owner whose directions an owner uses: the crowded ones of a pool all use the same."""
    offsets: Ints
    spanning: Ints
    """Per owner, rows (vector, its sign, weight of the owner's point to subtract).

    Vectors are numbered: all points, then all directions, then all pools' axes.
    """


def lay_out(order: csr_array, directions: int, max_rank: int) -> FlatLayout:
    """The layout for `directions` free directions per relation."""
    roles = np.arange(order.shape[0])
    count = len(roles) // 2
    first = first_equivalents(order)
    owner = first // 2
    sign = np.where(first == first[roles ^ 1], 0, 1 - 2 * (first % 2))

    below, above = (side.astype(np.int64) for side in order.tocoo().coords)
    between_owners = (first[below] == below) & (first[above] == above) & (above % 2 == 0)
    child, parent = below[between_owners], above[between_owners] // 2
    is_other = child != 2 * parent
    points = np.column_stack([parent, child // 2, sign[child], np.ones_like(child)])[is_other]
    holder, member = np.divmod(distinct(parent * count + child // 2), count)
    rank = np.bincount(points[:, 0], minlength=count)
    crowded = rank + directions * np.bincount(holder, minlength=count) > max_rank

    pool, pool_sign = _pools(below, above, crowded[owner[above]], count)
    holder, member = holder[~crowded[holder]], member[~crowded[holder]]
    pooled = np.flatnonzero(crowded)
    parallel = np.arange(count)
    _, leader, same_pool = np.unique(pool[pooled], return_index=True, return_inverse=True)
    parallel[pooled] = pooled[leader][same_pool]
    pooled = pooled[leader]
    first_axis = count * (1 + directions) + pool[pooled] * max_rank
    rows = np.concatenate(
        [
            points[~crowded[points[:, 0]]],
            _direction_rows(holder, count + member * directions, directions),
            _direction_rows(pooled, first_axis, max_rank),
        ]
    )
    rows = rows[np.argsort(rows[:, 0], kind="stable")]
    offsets = np.searchsorted(rows[:, 0], np.arange(count + 1))
    return FlatLayout(owner, sign, pool, pool_sign, parallel, offsets, rows[:, 1:])


def _direction_rows(holders: Ints, first_vectors: Ints, width: int) -> Ints:
    which, vector = spread(first_vectors, np.full(len(holders), width))
    return np.column_stack([holders[which], vector, np.ones_like(which), np.zeros_like(which)])


def _pools(below: Ints, above: Ints, is_crowded: np.ndarray, count: int) -> tuple[Ints, Ints]:
    """Crowded roles with a descendant in common must share a pool."""
    below, above = below[is_crowded], above[is_crowded]
    links = coo_array((np.ones(len(below), dtype=bool), (below, above)), shape=(2 * count,) * 2)
    forward, backward = connected_components(links, directed=False)[1].reshape(count, 2).T
    members = distinct(below // 2)
    pool = np.full(count, -1)
    pool[members] = np.unique(np.minimum(forward, backward)[members], return_inverse=True)[1]
    return pool, np.sign(backward - forward).astype(np.int64)
