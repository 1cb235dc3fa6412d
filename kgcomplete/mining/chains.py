"""Chains `head(X,Y) <= p(X,A), q(A,Y)`: found from sampled triangles, then counted exactly."""

import numpy as np

from kgcomplete.graph.arrays import Bools, Floats, Ints, batches, evenly, spread
from kgcomplete.graph.edges import as_facts
from kgcomplete.graph.results import RuleKind
from kgcomplete.mining.counting import count
from kgcomplete.mining.overlaps import meetings
from kgcomplete.mining.roles import RoleIndex
from kgcomplete.mining.table import Rows, new_rows

SAMPLED_FACTS = 100_000
SAMPLED_NEIGHBOURS = 50
NEIGHBOURS_PER_BATCH = 1 << 16
MAX_TRIANGLES = 4_000_000
# There are far more chains than pairs of relations, so more of them hold by luck.
MIN_SUPPORT = 10
MIN_ESTIMATE = 0.4
MAX_COUNTED = 20_000
MAX_PATHS = 12_000_000


def find_chains(graph: RoleIndex, is_used: Bools) -> Rows:
    """The likeliest chains among the relations that `is_used` marks, with their counts."""
    edges = graph.edges_at(np.flatnonzero((graph.roles % 2 == 0) & is_used[graph.roles // 2]))
    search = RoleIndex(as_facts(edges), graph.entity_count, len(is_used))

    keys, weights = _triangles(search)
    keys, chain = np.unique(keys, return_inverse=True)
    first, second, head = np.unravel_index(keys, (search.role_count,) * 3)
    paths = meetings(search)[first ^ 1, second]
    estimate = np.bincount(chain, weights) / paths
    likely = np.flatnonzero((estimate >= MIN_ESTIMATE) & (paths >= MIN_SUPPORT))

    # The budget goes first to the chains that were seen most often for what they cost to count.
    costs = (paths + search.role_sizes[first])[likely]
    worth = np.bincount(chain)[likely] * np.minimum(estimate[likely], 1) / np.sqrt(costs)
    order = np.argsort(-worth, kind="stable")[:MAX_COUNTED]
    order = order[costs[order] <= MAX_PATHS / 4]
    chosen = np.sort(likely[order[np.cumsum(costs[order]) <= MAX_PATHS]])
    rows = new_rows(np.column_stack([first, second])[chosen], head[chosen], RuleKind.CHAIN)
    count(graph, rows)
    return rows[rows["support"] >= MIN_SUPPORT]


def _triangles(graph: RoleIndex) -> tuple[Ints, Floats]:
    """For sampled facts, the two-step detours: each one's chain, and how many it stands for."""
    heads = np.arange(0, graph.role_count, 2)
    sizes = graph.role_sizes[heads]
    limit = _fair_share(sizes, SAMPLED_FACTS)
    owner, x, y = graph.pairs(heads, limit)
    # In random order, so that stopping early leaves a fair sample.
    order = np.random.default_rng(0).permutation(np.flatnonzero(x != y))
    owner, x, y = owner[order], x[order], y[order]
    is_backwards = graph.degree[y] < graph.degree[x]
    starts, ends = np.where(is_backwards, y, x), np.where(is_backwards, x, y)

    keys, weights = [np.empty(0, dtype=np.int64)], [np.empty(0)]
    found = visited = 0
    for part in batches(np.minimum(graph.degree[starts], SAMPLED_NEIGHBOURS), NEIGHBOURS_PER_BATCH):
        start = starts[part]
        fact, edge, stride = evenly(
            graph.first_edge[start], graph.degree[start], SAMPLED_NEIGHBOURS
        )
        fact += part.start
        path, position = spread(*graph.links(graph.answers[edge], ends[fact]))
        fact, near, far = fact[path], graph.roles[edge[path]], graph.link_roles[position]
        first, second = np.where(is_backwards[fact], [far ^ 1, near ^ 1], [near, far])
        chain = (first, second, heads[owner[fact]])
        keys.append(np.ravel_multi_index(chain, (graph.role_count,) * 3))
        weights.append(stride[path] * np.maximum(sizes[owner[fact]] / limit, 1))
        found, visited = found + len(fact), part.stop
        if found > MAX_TRIANGLES:
            break
    return np.concatenate(keys), np.concatenate(weights) * len(starts) / max(visited, 1)


def _fair_share(sizes: Ints, total: int) -> int:
    """The largest limit on each size that keeps their sum within the total."""
    ordered = np.sort(sizes)
    shares = (total - np.cumsum(ordered) + ordered) // np.arange(len(sizes), 0, -1)
    return int(shares.max(initial=1))
