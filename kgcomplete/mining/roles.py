"""Square matrices over roles, and the edges of each role."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from kgcomplete.graph.arrays import Ints, evenly
from kgcomplete.graph.edges import Adjacency


def other_end(matrix: NDArray[Any]) -> NDArray[Any]:
    """The entries for both roles reversed: what held of their subjects now holds of objects."""
    size = len(matrix) // 2
    return matrix.reshape(size, 2, size, 2)[:, ::-1, :, ::-1].reshape(matrix.shape)


def from_forward_rows(rows: NDArray[Any]) -> NDArray[Any]:
    """The whole matrix of a figure that stays the same when both roles are reversed."""
    backward = rows[:, np.arange(rows.shape[1]) ^ 1]
    return np.stack([rows, backward], axis=1).reshape(2 * len(rows), -1)


class RoleIndex(Adjacency):
    """An adjacency that can also list the pairs of a role."""

    def __init__(self, facts: Ints, entity_count: int, relation_count: int) -> None:
        super().__init__(facts, entity_count, relation_count)
        self._by_role = self.by_role()
        self._starts = np.cumsum(self.role_sizes) - self.role_sizes

    def pairs(self, roles: Ints, limit: int | None = None) -> tuple[Ints, Ints, Ints]:
        """All pairs of each role, or an even sample: its place in `roles`, anchor and answer."""
        owner, position, _ = evenly(self._starts[roles], self.role_sizes[roles], limit or len(self))
        rows = self._by_role[position]
        anchors, _, answers = self.edges_at(rows).T
        return owner, anchors, answers
