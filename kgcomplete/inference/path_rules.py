"""Counting which paths of up to five steps tend to join the two ends of a relation's facts."""

from dataclasses import dataclass

import numpy as np

from kgcomplete.graph.arrays import (
    Floats,
    Ints,
    batches,
    distinct,
    evenly,
    place_in_run,
    run_starts,
)
from kgcomplete.graph.edges import Adjacency, reverse
from kgcomplete.inference.path_search import MAX_STEPS, NO_STEP, SHORT_STEPS, connect, passable

MAX_RULES = 512
"""Per relation."""
# A relation's rules may have this many paths for each of its facts; in a large graph, fewer.
PATHS_PER_FACT = (30, 400)
PATHS_IN_ALL = 1e8
MIN_CONFIDENCE = 0.0007
# Vectors learn little from a sparse graph, so it gets this many times the paths, and weaker ones.
SPARSE_LEEWAY = 3
MIN_EXAMPLES = 2
SAMPLED_FACTS = 30_000
MIN_SAMPLED_PER_RELATION = 60
SAMPLED_MIDDLES = 96


@dataclass(frozen=True)
class PathRules:
    """Rules sorted by the role that they predict. Each also stands reversed, for the other role."""

    heads: Ints
    bodies: Ints
    """`[n, MAX_STEPS]` roles, padded with `NO_STEP`."""
    confidence: Floats
    """The share of the body's paths whose ends the head joins."""
    paths: Floats
    """How many paths the body has; for longer bodies, an estimate."""
    weights: Floats
    """`[n, 2]`: see `path_weights`. Zero until they are fitted."""

    def lengths(self) -> Ints:
        """The number of steps in each body."""
        return np.count_nonzero(self.bodies != NO_STEP, axis=1)


def reversed_bodies(bodies: Ints) -> Ints:
    """The same paths, walked from the other end."""
    source = (bodies != NO_STEP).sum(axis=1, keepdims=True) - 1 - np.arange(MAX_STEPS)
    return np.where(source >= 0, np.take_along_axis(bodies, source, axis=1) ^ 1, NO_STEP)


def learn_path_rules(
    graph: Adjacency, random: np.random.Generator, effort: float = 1.0
) -> PathRules:
    """Find the paths between the ends of sampled facts, and keep the most telling kinds.

    With an `effort` below 1, fewer facts are sampled, and the rules are quicker to follow.
    """
    by_role = graph.by_role()
    facts, weight = _sample_facts(graph, by_role, random, effort)
    fact, bodies, path_weight = connect(graph, facts, random)
    backwards = facts[fact, 1] % 2 == 1
    bodies[backwards] = reversed_bodies(bodies[backwards])

    body_keys, body = _numbered(bodies, graph.role_count)
    keys, rule = np.unique(facts[fact, 1] // 2 * len(body_keys) + body, return_inverse=True)
    examples = np.bincount(distinct(rule * len(facts) + fact) // len(facts), minlength=len(keys))
    support = np.bincount(rule, weights=path_weight * weight[fact], minlength=len(keys))
    is_repeated = examples >= MIN_EXAMPLES
    keys, examples, support = keys[is_repeated], examples[is_repeated], support[is_repeated]
    relations, body = np.divmod(keys, max(len(body_keys), 1))
    used, body = np.unique(body, return_inverse=True)
    bodies = body_keys[used]
    paths = np.maximum(_count_paths(graph, by_role, bodies, random)[body], support)

    # Few examples may be luck, the more so among thousands of rules.
    confidence = support * (examples - 1) / examples / (paths + 2)
    leeway = SPARSE_LEEWAY if (bodies[:, SHORT_STEPS] != NO_STEP).any() else 1
    least, most = PATHS_PER_FACT
    budget = max(least, effort**0.5 * min(most * leeway, 2 * PATHS_IN_ALL / max(len(graph), 1)))
    cost = paths / graph.role_sizes[2 * relations] / budget
    worth = (examples - 1) * np.sqrt(confidence) * (confidence * leeway >= MIN_CONFIDENCE)
    kept = _select(relations, worth, cost, int(MAX_RULES * min(budget / most, 1)))
    kept = kept[np.lexsort((-confidence[kept], relations[kept]))]
    heads = np.concatenate([2 * relations[kept], 2 * relations[kept] + 1])
    bodies = np.concatenate([bodies[body[kept]], reversed_bodies(bodies[body[kept]])])
    order = np.argsort(heads, kind="stable")
    twice = np.tile(kept, 2)[order]
    weights = np.zeros((len(twice), 2), dtype=np.float32)
    return PathRules(heads[order], bodies[order], confidence[twice], paths[twice], weights)


def _numbered(bodies: Ints, role_count: int) -> tuple[Ints, Ints]:
    """The distinct bodies, and each row's place among them."""
    number = np.zeros(len(bodies), dtype=np.int64)
    for roles in np.split(bodies + 1, [3], axis=1):  # All steps at once might not fit in 64 bits.
        keys = number * (role_count + 1) ** roles.shape[1] + roles @ (role_count + 1) ** np.arange(
            roles.shape[1]
        )
        keys, number = np.unique(keys, return_inverse=True)
    once = np.empty((len(keys), MAX_STEPS), dtype=np.int64)
    once[number] = bodies
    return once, number


def _sample_facts(
    graph: Adjacency, by_role: Ints, random: np.random.Generator, effort: float
) -> tuple[Ints, Floats]:
    """Facts of every relation, each as the edge from its end with fewer neighbours."""
    starts = np.cumsum(graph.role_sizes) - graph.role_sizes
    limit = min(2 * SAMPLED_FACTS, len(graph) // 2) // graph.role_count
    limit = max(int(max(limit, MIN_SAMPLED_PER_RELATION) * effort), 2 * MIN_EXAMPLES)
    _, position, weight = evenly(starts[::2], graph.role_sizes[::2], limit, random)
    edges = graph.edges_at(by_role[position])
    turn = graph.degree[edges[:, 0]] > graph.degree[edges[:, 2]]
    return np.where(turn[:, None], reverse(edges), edges), weight


def _count_paths(
    graph: Adjacency, by_role: Ints, bodies: Ints, random: np.random.Generator
) -> Floats:
    """Sample each body's second step, and multiply the ways into it by the ways on from it."""
    paths = graph.role_sizes[bodies[:, 0]].astype(float)
    starts = np.cumsum(graph.role_sizes) - graph.role_sizes
    longer = np.flatnonzero(bodies[:, 1] != NO_STEP)
    for part in batches(np.full(len(longer), SAMPLED_MIDDLES), 1 << 17):
        first, second, *rest = bodies[longer[part]].T
        body, position, weight = evenly(
            starts[second], graph.role_sizes[second], SAMPLED_MIDDLES, random
        )
        position = by_role[position]
        role = second[body]
        weight *= _ways_on(graph, graph.edges_at(position)[:, 0], role ^ 1, first[body] ^ 1)
        on = np.arange(len(body))
        for roles in rest:
            on = on[(roles[body[on]] != NO_STEP) & (weight[on] > 0)]
            here, leaving_by = graph.answers[position[on]], roles[body[on]]
            weight[on] *= _ways_on(graph, here, graph.roles[position[on]], leaving_by)
            begin, ways = graph.ranges(here, leaving_by)
            position[on] = begin + random.random(len(on)) * ways
        paths[longer[part]] = np.bincount(body, weights=weight, minlength=len(first))
    return paths


def _ways_on(graph: Adjacency, entities: Ints, arrived_by: Ints, leaving_by: Ints) -> Ints:
    ways = graph.ranges(entities, leaving_by)[1] - (leaving_by == arrived_by ^ 1)
    return ways * passable(graph, entities, arrived_by, leaving_by)


def _select(relations: Ints, worth: Floats, cost: Floats, limit: int) -> Ints:
    """Per relation, at most `limit` rules whose costs add up to 1: the most worth for both."""
    usable = np.flatnonzero((worth > 0) & (cost <= 0.5))
    kept = usable[np.lexsort((-(worth / (cost + 1 / limit))[usable], relations[usable]))]
    kept = kept[place_in_run(relations[kept]) < limit]
    spent = np.cumsum(cost[kept])
    starts = run_starts(relations[kept])
    before = np.repeat((spent - cost[kept])[starts], np.diff(starts, append=len(kept)))
    return kept[spent - before <= 1]
