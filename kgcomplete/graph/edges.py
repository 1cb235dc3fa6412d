"""Facts seen from either end.

Relation `r` has two *roles*: `2r` leads from head to tail and `2r + 1` leads back. An *edge* is
(anchor, role, answer), so asking for a head and asking for a tail are the same operation.
"""

from functools import cached_property

import numpy as np

from kgcomplete.graph.arrays import Bools, Ints, distinct, find, run_starts, spread

# Up to this many (entity, role) pairs, a table of offsets replaces binary search.
OFFSET_TABLE_LIMIT = 1 << 27
# A few queries are answered sooner by searching than by making the table.
CELLS_PER_SEARCH = 2000
FACTS_AT_ONCE = 1 << 18


def forward_edges(facts: Ints) -> Ints:
    """Each fact as the edge from its head."""
    return facts * np.array([1, 2, 1])


def reverse(edges: Ints) -> Ints:
    """The same facts, seen from their other end."""
    return edges[:, ::-1] ^ np.array([0, 1, 0])


def both_ways(facts: Ints) -> Ints:
    """All forward edges, then all backward edges."""
    forward = forward_edges(facts)
    return np.concatenate([forward, reverse(forward)])


def as_facts(edges: Ints) -> Ints:
    """The fact that each edge shows."""
    return np.where(edges[:, 1:2] & 1, edges[:, ::-1], edges) >> np.array([0, 1, 0])


class Adjacency:
    """The edges of a set of facts, sorted by anchor, role and answer.

    It holds one integer for each edge. The columns are made when they are first needed.
    """

    def __init__(self, facts: Ints, entity_count: int, relation_count: int) -> None:
        self.entity_count = entity_count
        self.role_count = 2 * relation_count
        parts = np.array_split(facts, len(facts) // FACTS_AT_ONCE + 1)
        self._keys = distinct(np.concatenate([self.keys_of(both_ways(part)) for part in parts]))
        first_keys = np.arange(entity_count + 1) * self.role_count * entity_count
        bounds = np.searchsorted(self._keys, first_keys)
        self.first_edge, self.degree = bounds[:-1], np.diff(bounds)

    def __len__(self) -> int:
        return len(self._keys)

    def keys_of(self, edges: Ints) -> Ints:
        """One integer per edge, which sorts as the edges do."""
        return (edges[:, 0] * self.role_count + edges[:, 1]) * self.entity_count + edges[:, 2]

    def edges_of(self, keys: Ints) -> Ints:
        """The inverse of `keys_of`."""
        slots, answers = np.divmod(keys, self.entity_count)
        return np.column_stack([*np.divmod(slots, self.role_count), answers])

    def contains(self, edges: Ints) -> Bools:
        """Which of the edges exist."""
        return find(self._keys, self.keys_of(edges)) >= 0

    def ranges(self, anchors: Ints, roles: Ints) -> tuple[Ints, Ints]:
        """For each query, where its answers start and how many there are."""
        slots = anchors * self.role_count + roles
        size = self.entity_count * self.role_count
        is_worth_a_table = "_offsets" in vars(self) or len(slots) * CELLS_PER_SEARCH > size
        if size > OFFSET_TABLE_LIMIT or not is_worth_a_table:
            starts = np.searchsorted(self._keys, slots * self.entity_count)
            return starts, np.searchsorted(self._keys, (slots + 1) * self.entity_count) - starts
        starts = self._offsets[slots].astype(np.int64)
        return starts, self._offsets[slots + 1] - starts

    def follow(self, anchors: Ints, roles: Ints) -> tuple[Ints, Ints]:
        """Every known answer: the number of its query, and the answer."""
        query, position = spread(*self.ranges(anchors, roles))
        return query, self._keys[position] % self.entity_count

    def links(self, anchors: Ints, answers: Ints) -> tuple[Ints, Ints]:
        """For each pair, where the roles that link it start in `link_roles`, and how many."""
        pairs, _, might_link = self._by_pair
        wanted = anchors * self.entity_count + answers
        # Most pairs are not linked, and a table of hashes says so faster than a search.
        likely = np.flatnonzero(might_link[wanted % len(might_link)])
        starts, stops = np.zeros((2, len(wanted)), dtype=np.int64)
        starts[likely] = np.searchsorted(pairs, wanted[likely])
        stops[likely] = np.searchsorted(pairs, wanted[likely], side="right")
        return starts, stops - starts

    @property
    def anchors(self) -> Ints:
        """The anchor of each edge. It is made anew for each call."""
        return np.repeat(np.arange(self.entity_count), self.degree)

    @cached_property
    def roles(self) -> Ints:
        """The role of each edge."""
        return self._keys // self.entity_count % self.role_count

    @cached_property
    def answers(self) -> Ints:
        """The answer of each edge."""
        return self._keys % self.entity_count

    @cached_property
    def role_sizes(self) -> Ints:
        """How many edges each role has."""
        return np.bincount(self._keys // self.entity_count % self.role_count, None, self.role_count)

    def by_role(self) -> Ints:
        """The edges' places, in the order of their roles. Narrow integers sort in linear time."""
        return np.argsort(self.roles.astype(np.min_scalar_type(self.role_count)), kind="stable")

    def edges_at(self, positions: Ints | slice) -> Ints:
        """Some of the edges, by their places in the order."""
        return self.edges_of(self._keys[positions])

    @property
    def link_roles(self) -> Ints:
        """The role of each edge, in the order of anchor and answer."""
        return self._by_pair[1]

    @cached_property
    def slots(self) -> tuple[Ints, Ints, Ints]:
        """The queries that have answers: anchor, role and number of answers."""
        starts = run_starts(self._keys // self.entity_count)
        anchors, roles = np.divmod(self._keys[starts] // self.entity_count, self.role_count)
        return anchors, roles, np.diff(starts, append=len(self))

    @cached_property
    def reflexive(self) -> Bools:
        """For each role, whether it ever leads from an entity to itself."""
        loops = self.edges_at(np.flatnonzero(self.anchors == self._keys % self.entity_count))
        return np.bincount(loops[:, 1], minlength=self.role_count) > 0

    @cached_property
    def _offsets(self) -> np.ndarray:
        offsets = np.zeros(self.entity_count * self.role_count + 1, dtype=np.int32)
        anchors, roles, counts = self.slots
        offsets[anchors * self.role_count + roles + 1] = counts
        return np.cumsum(offsets, out=offsets)

    @cached_property
    def _by_pair(self) -> tuple[Ints, Ints, Bools]:
        pairs = self.anchors * self.entity_count
        pairs += self.answers
        pairs *= self.role_count
        pairs += self.roles
        pairs.sort()
        roles = pairs % self.role_count
        pairs //= self.role_count
        might_link = np.zeros(8 * len(pairs) + 1, dtype=bool)
        might_link[pairs % len(might_link)] = True
        return pairs, roles, might_link
