"""Following path rules through a graph."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from kgcomplete.graph.arrays import Floats, Ints, batches, spread
from kgcomplete.graph.edges import Adjacency
from kgcomplete.inference.path_rules import PathRules
from kgcomplete.inference.path_search import HUB, NO_STEP

PATHS_PER_BATCH = 1 << 18
# What a query costs besides its paths. It also bounds a batch, so that sort keys fit in 64 bits.
QUERY_COST = 64
# A path's *branching* is the product of the ways on at each entity that it passes through, and
# likewise of the ways back. Both are kept in one integer, as logarithms in quarters of a bit.
BRANCHING_BITS = 14
_HALF = BRANCHING_BITS // 2
_QUARTERS = np.round(4 * np.log2(np.maximum(np.arange(HUB + 1), 1))).astype(np.int16)
_CHANCES = 2 ** (-np.arange(1 << _HALF, dtype=np.float32) / 4)


def chances(branching: Ints) -> tuple[Floats, Floats]:
    """The chance that a random walk stays on each path: walking it forwards, and backwards."""
    return _CHANCES[branching >> _HALF], _CHANCES[branching & (1 << _HALF) - 1]


@dataclass(frozen=True)
class Walks:
    """Equally long paths, each with the query that it answers and the entities along it."""

    query: Ints
    node: Ints
    """Where in the tree of rules it has got to."""
    branching: np.ndarray
    stops: list[Ints]


class Walker:
    """Arranges the rules as a tree, so that the steps which they share are taken once."""

    def __init__(self, graph: Adjacency, rules: PathRules) -> None:
        self.graph, self.rules = graph, rules
        # The first nodes are the roots, one for each role that can be asked.
        keys, node = [np.full(graph.role_count, -1)], rules.heads.copy()
        for roles in rules.bodies.T:
            on = roles != NO_STEP
            level, child = np.unique(node[on] * graph.role_count + roles[on], return_inverse=True)
            node[on] = sum(map(len, keys)) + child
            keys.append(level)
        parent, self._role = np.divmod(np.concatenate(keys), graph.role_count)
        self._first_child = np.searchsorted(parent, np.arange(len(parent)))
        self._children = np.diff(self._first_child, append=len(parent))
        self.rule_at = np.full(len(parent), -1)
        self.rule_at[node] = np.arange(len(node))
        paths = np.bincount(rules.heads, weights=rules.paths, minlength=graph.role_count)
        self._paths_per_fact = paths / np.maximum(graph.role_sizes, 1)

    def walk(self, anchors: Ints, roles: Ints, with_stops: bool = True) -> Iterator[Walks]:
        """At least one batch of whole paths. Without `with_stops`, each has only its last stop."""
        unbranched = np.zeros(len(anchors), dtype=np.int16)
        begun = Walks(np.arange(len(anchors)), roles, unbranched, [anchors])
        return self._go_on(begun, with_stops)

    def costs(self, anchors: Ints, roles: Ints) -> Floats:
        """About how many paths each query has."""
        expected = self._paths_per_fact[roles] * (1 + self.graph.ranges(anchors, roles)[1])
        return QUERY_COST + self.graph.degree[anchors] + expected

    def affordable(self, anchors: Ints, roles: Ints) -> Iterator[slice]:
        """Batches of queries whose paths fit in memory together."""
        return batches(self.costs(anchors, roles), PATHS_PER_BATCH)

    def _go_on(self, begun: Walks, with_stops: bool) -> Iterator[Walks]:
        """One more step, in batches: far more paths may begin than ever arrive."""
        graph, is_first = self.graph, len(begun.stops) == 1
        # A fork is a path with one of the roles that it may take next.
        path, node = spread(self._first_child[begun.node], self._children[begun.node])
        starts, counts = graph.ranges(begun.stops[-1][path], self._role[node])
        is_open = np.flatnonzero((counts > 0) & (is_first | (counts <= HUB)))
        path, node, starts, counts = (array[is_open] for array in (path, node, starts, counts))
        query, branching = begun.query[path], begun.branching[path]
        if not is_first:
            branching += _QUARTERS[counts] << _HALF
        stops = [stop[path] for stop in begun.stops]
        ends, goes_on = self.rule_at[node] >= 0, self._children[node] > 0

        def walks(
            fork: Ints, here: Ints, earlier: list[Ints], added: np.ndarray | int = 0
        ) -> Walks:
            along = [*(stop[fork] for stop in earlier), here]
            return Walks(query[fork], node[fork], branching[fork] + added, along)

        for part in list(batches(counts, PATHS_PER_BATCH)) or [slice(0, 0)]:
            fork, position = spread(starts[part], counts[part])
            fork += part.start
            here = graph.answers[position]
            is_simple = np.logical_and.reduce([stop[fork] != here for stop in stops])
            # A single step may be a loop.
            rows = np.flatnonzero(ends[fork] & (is_simple | is_first))
            yield walks(fork[rows], here[rows], stops if with_stops else [])
            rows = np.flatnonzero(goes_on[fork] & is_simple)
            ways_back = graph.ranges(here[rows], graph.roles[position[rows]] ^ 1)[1]
            if len(rows := rows[ways_back <= HUB]):
                added = _QUARTERS[ways_back[ways_back <= HUB]]
                yield from self._go_on(walks(fork[rows], here[rows], stops, added), with_stops)
