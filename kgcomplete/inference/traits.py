"""A *trait* is having a role (is a head of `author`) or a common value (has `type Person`)."""

from collections.abc import Iterator

import numpy as np
from scipy.sparse import csr_array

from kgcomplete.graph.arrays import Floats, Ints, batches, find, spread
from kgcomplete.graph.edges import Adjacency

ANY = -1
"""The value of a trait that asks only for the role."""


def commonest_values(graph: Adjacency, limit: int, min_holders: int) -> tuple[Ints, Ints]:
    """The (role, value) that most entities have, and how many have each."""
    values, roles, counts = graph.slots
    rows = np.flatnonzero(counts >= min_holders)
    rows = rows[np.argsort(-counts[rows], kind="stable")[:limit]]
    return np.column_stack([roles[rows] ^ 1, values[rows]]), counts[rows]


def role_traits(roles: Ints) -> Ints:
    """The traits of having these roles."""
    return np.column_stack([roles, np.full(len(roles), ANY)])


class Holders:
    """Which entities have which of some (role, value) traits."""

    def __init__(self, graph: Adjacency, traits: Ints) -> None:
        self._role_count = graph.role_count
        keys = self._keys_of(*traits.T)
        self._order = np.append(np.argsort(keys), -1)
        self._keys = np.sort(keys)
        anchors, roles, _ = graph.slots
        by_role = self.trait(roles)
        valued = np.flatnonzero(traits[:, 1] != ANY)
        value, holders = graph.follow(traits[valued, 1], traits[valued, 0] ^ 1)
        entities = np.append(anchors[by_role >= 0], holders)
        cells = (entities, np.append(by_role[by_role >= 0], valued[value]))
        shape = (graph.entity_count, len(traits))
        self.has = csr_array((np.ones(len(entities), np.float32), cells), shape=shape)

    def trait(self, roles: Ints, values: Ints | int = ANY) -> Ints:
        """The number of each trait, or -1."""
        return self._order[find(self._keys, self._keys_of(roles, values))]

    def together(self) -> Floats:
        """For each two traits, how many entities have both."""
        return np.asarray((self.has.T @ self.has).toarray(order="C"))

    def look_up(
        self, table: Floats, entities: Ints, wanted: Ints
    ) -> Iterator[tuple[Ints, Ints, Floats]]:
        """`table[wanted, held]` for each trait that each entity holds, in batches.

        A batch is the positions of some entities, where each one's cells begin, and the cells.
        """
        starts = self.has.indptr[entities].astype(np.int64)
        counts = self.has.indptr[entities + 1] - starts
        asked = np.flatnonzero((wanted >= 0) & (counts > 0))
        asked = asked[np.argsort(wanted[asked])]  # So that the table is read row by row.
        for part in batches(counts[asked], 1 << 16):
            rows = asked[part]
            row, entry = spread(starts[rows], counts[rows])
            cells = (wanted[rows] * len(table))[row] + self.has.indices[entry]
            yield rows, np.cumsum(counts[rows]) - counts[rows], table.ravel()[cells]

    def _keys_of(self, roles: Ints, values: Ints | int) -> Ints:
        return values * self._role_count + roles
