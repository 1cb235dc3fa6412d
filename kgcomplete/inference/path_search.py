"""Sampling the paths that join the two ends of facts, by meeting in the middle."""

from dataclasses import dataclass

import numpy as np

from kgcomplete.graph.arrays import Bools, Floats, Ints, evenly, matches, run_starts
from kgcomplete.graph.edges import Adjacency

NO_STEP = -1
MAX_STEPS = 5
HUB = 200
"""A path does not pass through an entity with more ways in or out. The vectors learn hubs well."""
# Paths of more steps than this are sought where a typical entity has few paths of two.
SHORT_STEPS, SPARSE_REACH = 3, 100


def passable(graph: Adjacency, entities: Ints, arrived_by: Ints, leaving_by: Ints) -> Bools:
    """Whether a path may go on here. The answer is the same for the path walked backwards."""
    ways_in = graph.ranges(entities, arrived_by ^ 1)[1]
    return np.maximum(ways_in, graph.ranges(entities, leaving_by)[1]) <= HUB


@dataclass(frozen=True)
class _Half:
    """Sampled paths that lead away from one end of each fact."""

    fact: Ints
    roles: Ints
    stops: Ints
    weight: Floats

    def further(self, graph: Adjacency, limit: int, random: np.random.Generator) -> "_Half":
        """One step longer, and at most `limit` a fact."""
        here = self.stops[:, -1]
        path, position, weight = evenly(graph.first_edge[here], graph.degree[here], limit, random)
        role, stop = graph.roles[position], graph.answers[position]
        is_open = (self.stops[path] != stop[:, None]).all(axis=1)
        if self.roles.shape[1]:
            is_open &= passable(graph, here[path], self.roles[path, -1], role)
        rows = np.flatnonzero(is_open)
        starts = run_starts(self.fact[path[rows]])
        _, kept, thinning = evenly(starts, np.diff(starts, append=len(rows)), limit, random)
        rows = rows[kept]
        path = path[rows]
        return _Half(
            self.fact[path],
            np.column_stack([self.roles[path], role[rows]]),
            np.column_stack([self.stops[path], stop[rows]]),
            self.weight[path] * weight[rows] * thinning,
        )


def connect(
    graph: Adjacency, facts: Ints, random: np.random.Generator
) -> tuple[Ints, Ints, Floats]:
    """Other paths between each fact's ends: the fact, the roles, and a sampling weight."""
    count = len(facts)
    start, end = (
        _Half(np.arange(count), facts[:, :0], facts[:, [place]], np.ones(count)) for place in (0, 2)
    )
    near, far = (half.further(graph, 10, random) for half in (start, end))
    halves = [(start, end), (start.further(graph, 48, random), end), (near, far)]
    reach = np.bincount(near.fact, near.weight * graph.degree[near.stops[:, -1]], minlength=count)
    if count and np.median(reach) <= SPARSE_REACH:
        nearer, farther = (half.further(graph, 16, random) for half in (near, far))
        halves += [(nearer, far), (nearer, farther)]
    found = [_bridge(graph, *pair, random) for pair in halves]
    fact, bodies, weight = (np.concatenate(column) for column in zip(*found, strict=True))
    is_other = (bodies[:, 0] != facts[fact, 1]) | (bodies[:, 1] != NO_STEP)
    return fact[is_other], bodies[is_other], weight[is_other]


def _bridge(
    graph: Adjacency, near: _Half, far: _Half, random: np.random.Generator
) -> tuple[Ints, Ints, Floats]:
    """The paths that one more edge makes of two halves."""
    i, j = matches(far.fact, near.fact)
    starts, counts = graph.links(near.stops[:, -1][i], far.stops[:, -1][j])
    linked = np.flatnonzero(counts)
    steps = near.roles.shape[1] + 1 + far.roles.shape[1]
    if steps > 1:  # A single step may be a loop.
        is_repeat = near.stops[i[linked], :, None] == far.stops[j[linked], None]
        linked = linked[~is_repeat.any(axis=(1, 2))]
    # Under a deep hierarchy, hundreds of roles can link one pair.
    pair, position, weight = evenly(starts[linked], counts[linked], 10 if steps > 1 else 48, random)
    i, j, role = i[linked[pair]], j[linked[pair]], graph.link_roles[position]
    is_open = np.ones(len(i), dtype=bool)
    for half, rows, leaving_by in ((near, i, role), (far, j, role ^ 1)):
        if half.roles.shape[1]:
            is_open &= passable(graph, half.stops[rows, -1], half.roles[rows, -1], leaving_by)
    padding = np.full((len(i), MAX_STEPS - steps), NO_STEP)
    bodies = np.column_stack([near.roles[i], role, far.roles[j, ::-1] ^ 1, padding])
    return (
        near.fact[i[is_open]],
        bodies[is_open],
        (weight * near.weight[i] * far.weight[j])[is_open],
    )
