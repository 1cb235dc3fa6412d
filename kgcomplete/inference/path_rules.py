"""Counting which paths of up to three steps tend to join the two ends of a relation's facts."""

from dataclasses import dataclass

import numpy as np

from kgcomplete.graph.arrays import (
    Bools,
    Floats,
    Ints,
    batches,
    distinct,
    evenly,
    matches,
    place_in_run,
    run_starts,
)
from kgcomplete.graph.edges import Adjacency, reverse

NO_STEP = -1
MAX_RULES = 64
"""Per relation."""
HUB = 200
"""A path does not pass through an entity with more ways in or out. The vectors learn hubs well."""
PATHS_PER_FACT = 100
MIN_CONFIDENCE = 0.003
MIN_EXAMPLES = 2
SAMPLED_FACTS = 30_000
MIN_SAMPLED_PER_RELATION = 60
SAMPLED_MIDDLES = 96


@dataclass(frozen=True)
class PathRules:
    """Rules sorted by the role that they predict. Each also stands reversed, for the other role."""

    heads: Ints
    bodies: Ints
    """`[n, 3]` roles, padded with `NO_STEP`."""
    confidence: Floats
    """The share of the body's paths whose ends the head joins."""
    paths: Floats
    """How many paths the body has; for longer bodies, an estimate."""


def passable(graph: Adjacency, entities: Ints, arrived_by: Ints, leaving_by: Ints) -> Bools:
    """Whether a path may go on here. The answer is the same for the path walked backwards."""
    ways_in = graph.ranges(entities, arrived_by ^ 1)[1]
    return np.maximum(ways_in, graph.ranges(entities, leaving_by)[1]) <= HUB


def reversed_bodies(bodies: Ints) -> Ints:
    """The same paths, walked from the other end."""
    source = (bodies != NO_STEP).sum(axis=1, keepdims=True) - 1 - np.arange(3)
    return np.where(source >= 0, np.take_along_axis(bodies, source, axis=1) ^ 1, NO_STEP)


def learn_path_rules(graph: Adjacency, random: np.random.Generator) -> PathRules:
    """Find the paths between the ends of sampled facts, and keep the most telling kinds."""
    by_role = np.argsort(graph.roles, kind="stable")
    facts, weight = _sample_facts(graph, by_role, random)
    fact, bodies, path_weight = _connect(graph, facts, random)
    backwards = facts[fact, 1] % 2 == 1
    bodies[backwards] = reversed_bodies(bodies[backwards])

    body_keys, body = np.unique(_pack(bodies, graph.role_count), return_inverse=True)
    keys, rule = np.unique(facts[fact, 1] // 2 * len(body_keys) + body, return_inverse=True)
    examples = np.bincount(distinct(rule * len(facts) + fact) // len(facts), minlength=len(keys))
    support = np.bincount(rule, weights=path_weight * weight[fact], minlength=len(keys))
    is_repeated = examples >= MIN_EXAMPLES
    keys, examples, support = keys[is_repeated], examples[is_repeated], support[is_repeated]
    relations, body = np.divmod(keys, max(len(body_keys), 1))
    used, body = np.unique(body, return_inverse=True)
    bodies = _unpack(body_keys[used], graph.role_count)
    paths = np.maximum(_count_paths(graph, by_role, bodies, random)[body], support)

    # Few examples may be luck, the more so among thousands of rules.
    confidence = support * (examples - 1) / examples / (paths + 2)
    kept = _select(relations, confidence, examples, paths / graph.role_sizes[2 * relations])
    heads = np.concatenate([2 * relations[kept], 2 * relations[kept] + 1])
    bodies = np.concatenate([bodies[body[kept]], reversed_bodies(bodies[body[kept]])])
    order = np.argsort(heads, kind="stable")
    twice = np.tile(kept, 2)[order]
    return PathRules(heads[order], bodies[order], confidence[twice], paths[twice])


def _pack(bodies: Ints, role_count: int) -> Ints:
    return np.asarray(np.ravel_multi_index(tuple((bodies + 1).T), (role_count + 1,) * 3))


def _unpack(keys: Ints, role_count: int) -> Ints:
    return np.column_stack(np.unravel_index(keys, (role_count + 1,) * 3)) - 1


def _edges_at(graph: Adjacency, positions: Ints) -> Ints:
    return np.column_stack(
        [graph.anchors[positions], graph.roles[positions], graph.answers[positions]]
    )


def _sample_facts(
    graph: Adjacency, by_role: Ints, random: np.random.Generator
) -> tuple[Ints, Floats]:
    """Facts of every relation, each as the edge from its end with fewer neighbours."""
    starts = np.cumsum(graph.role_sizes) - graph.role_sizes
    limit = max(
        MIN_SAMPLED_PER_RELATION, min(2 * SAMPLED_FACTS, len(graph) // 2) // graph.role_count
    )
    _, position, weight = evenly(starts[::2], graph.role_sizes[::2], limit, random)
    edges = _edges_at(graph, by_role[position])
    turn = graph.degree[edges[:, 0]] > graph.degree[edges[:, 2]]
    return np.where(turn[:, None], reverse(edges), edges), weight


def _connect(
    graph: Adjacency, facts: Ints, random: np.random.Generator
) -> tuple[Ints, Ints, Floats]:
    """Other paths between each fact's ends: the fact, the roles, and a sampling weight."""

    def neighbours(entities: Ints, limit: int) -> tuple[Ints, Ints, Ints, Floats]:
        starts, counts = graph.first_edge[entities], graph.degree[entities]
        owner, position, weight = evenly(starts, counts, limit, random)
        return owner, graph.roles[position], graph.answers[position], weight

    def links(pairs: Bools, anchors: Ints, answers: Ints, limit: int) -> tuple[Ints, Ints, Floats]:
        # Under a deep hierarchy, hundreds of roles can link one pair.
        starts, counts = graph.links(anchors, answers)
        linked = np.flatnonzero(pairs & (counts > 0))
        owner, position, weight = evenly(starts[linked], counts[linked], limit, random)
        return linked[owner], graph.link_roles[position], weight

    start, own_role, end = facts.T
    fact, role, weight = links(np.ones(len(facts), dtype=bool), start, end, 48)
    found = [_paths(role != own_role[fact], fact, weight, role)]

    fact, first, middle, near_weight = neighbours(start, 48)
    is_simple = (middle != start[fact]) & (middle != end[fact])
    path, last, weight = links(is_simple, middle, end[fact], 10)
    is_open = passable(graph, middle[path], first[path], last)
    found.append(_paths(is_open, fact[path], near_weight[path] * weight, first[path], last))

    near_fact, near_role, near, near_weight = neighbours(start, 10)
    far_fact, far_role, far, far_weight = neighbours(end, 10)
    near_is_new = (near != start[near_fact]) & (near != end[near_fact])
    far_is_new = (far != start[far_fact]) & (far != end[far_fact])
    i, j = matches(far_fact, near_fact)
    is_simple = near_is_new[i] & far_is_new[j] & (near[i] != far[j])
    path, second, weight = links(is_simple & (start != end)[near_fact[i]], near[i], far[j], 10)
    i, j = i[path], j[path]
    fact, first, last = near_fact[i], near_role[i], far_role[j] ^ 1
    is_open = passable(graph, near[i], first, second) & passable(graph, far[j], second, last)
    weight *= near_weight[i] * far_weight[j]
    found.append(_paths(is_open, fact, weight, first, second, last))
    fact, bodies, weight = (np.concatenate(column) for column in zip(*found, strict=True))
    return fact, bodies, weight


def _paths(keep: Bools, fact: Ints, weight: Floats, *roles: Ints) -> tuple[Ints, Ints, Floats]:
    bodies = np.full((int(keep.sum()), 3), NO_STEP)
    bodies[:, : len(roles)] = np.column_stack(roles)[keep]
    return fact[keep], bodies, weight[keep]


def _count_paths(
    graph: Adjacency, by_role: Ints, bodies: Ints, random: np.random.Generator
) -> Floats:
    """Sample each body's second step, and multiply the ways into it by the ways on from it."""
    paths = graph.role_sizes[bodies[:, 0]].astype(float)
    starts = np.cumsum(graph.role_sizes) - graph.role_sizes
    longer = np.flatnonzero(bodies[:, 1] != NO_STEP)
    for part in batches(np.full(len(longer), SAMPLED_MIDDLES), 1 << 20):
        first, second, last = bodies[longer[part]].T
        body, position, weight = evenly(
            starts[second], graph.role_sizes[second], SAMPLED_MIDDLES, random
        )
        near, role, far = _edges_at(graph, by_role[position]).T
        weight *= _ways_on(graph, near, role ^ 1, first[body] ^ 1)
        goes_on = np.flatnonzero((last[body] != NO_STEP) & (weight > 0))
        weight[goes_on] *= _ways_on(graph, far[goes_on], role[goes_on], last[body[goes_on]])
        paths[longer[part]] = np.bincount(body, weights=weight, minlength=len(first))
    return paths


def _ways_on(graph: Adjacency, entities: Ints, arrived_by: Ints, leaving_by: Ints) -> Ints:
    ways = graph.ranges(entities, leaving_by)[1] - (leaving_by == arrived_by ^ 1)
    return ways * passable(graph, entities, arrived_by, leaving_by)


def _select(relations: Ints, confidence: Floats, examples: Ints, cost: Floats) -> Ints:
    """Per relation, the sure and widely used rules, as far as their paths are affordable."""
    usable = np.flatnonzero((confidence >= MIN_CONFIDENCE) & (cost <= PATHS_PER_FACT / 2))
    kept = usable[np.lexsort((-(confidence * np.sqrt(examples))[usable], relations[usable]))]
    kept = kept[place_in_run(relations[kept]) < MAX_RULES]
    kept = kept[np.lexsort((-confidence[kept], relations[kept]))]
    spent = np.cumsum(cost[kept])
    starts = run_starts(relations[kept])
    before = np.repeat((spent - cost[kept])[starts], np.diff(starts, append=len(kept)))
    return kept[spent - before <= PATHS_PER_FACT]
