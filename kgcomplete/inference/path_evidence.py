"""What the path rules say about the answers to a batch of queries."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from kgcomplete.graph.arrays import Floats, Ints, batches, find, matches, run_starts, spread
from kgcomplete.graph.edges import Adjacency
from kgcomplete.inference.path_rules import HUB, MAX_RULES, NO_STEP, PathRules

PATH_FEATURES = 10
PATHS_PER_BATCH = 1 << 20


@dataclass(frozen=True)
class Walks:
    """Paths, each with the query that it answers, its rule, and the entities along it."""

    query: Ints
    rule: Ints
    stops: list[Ints]

    def __getitem__(self, rows: Ints | slice) -> "Walks":
        return Walks(self.query[rows], self.rule[rows], [stop[rows] for stop in self.stops])


def walk(graph: Adjacency, rules: PathRules, anchors: Ints, roles: Ints) -> Iterator[Walks]:
    """Follow each query's rules. Yields at least one batch, whose paths are equally long."""
    query, rule = matches(rules.heads, roles)
    return _go_on(graph, rules, Walks(query, rule, [anchors[query]]))


def _go_on(graph: Adjacency, rules: PathRules, begun: Walks) -> Iterator[Walks]:
    """One more step, in batches: far more paths may begin than ever arrive."""
    step, here = len(begun.stops) - 1, begun.stops[-1]
    starts, counts = graph.ranges(here, rules.bodies[:, step][begun.rule])
    if step:
        ways_in = graph.ranges(here, rules.bodies[:, step - 1][begun.rule] ^ 1)[1]
        counts[np.maximum(counts, ways_in) > HUB] = 0
    for part in list(batches(counts, PATHS_PER_BATCH)) or [slice(0, 0)]:
        path, position = spread(starts[part], counts[part])
        walks = begun[part][path]
        walks.stops.append(graph.answers[position])
        is_simple = np.ones(len(path), dtype=bool)
        for earlier in walks.stops[:-1]:
            is_simple &= earlier != walks.stops[-1]
        ends = ((rules.bodies != NO_STEP).sum(axis=1) == step + 1)[walks.rule]
        # A single step may be a loop.
        yield walks[np.flatnonzero(ends & (is_simple | (step == 0)))]
        if len(rest := np.flatnonzero(is_simple & ~ends)):
            yield from _go_on(graph, rules, walks[rest])


def affordable(graph: Adjacency, rules: PathRules, anchors: Ints, roles: Ints) -> Iterator[slice]:
    """Batches of queries whose paths fit in memory together."""
    paths = np.bincount(rules.heads, weights=rules.paths, minlength=graph.role_count)
    per_fact = paths / np.maximum(graph.role_sizes, 1)
    expected = per_fact[roles] * (1 + graph.ranges(anchors, roles)[1])
    return batches(MAX_RULES + graph.degree[anchors] + expected, PATHS_PER_BATCH)


class PathEvidence:
    """The answers that paths reach, sorted by query and answer, with the rules that reach them."""

    def __init__(self, graph: Adjacency, rules: PathRules, anchors: Ints, roles: Ints) -> None:
        self._entity_count = graph.entity_count
        first_rule = np.searchsorted(rules.heads, roles)
        keys = np.concatenate(
            [
                (found.query * graph.entity_count + found.stops[-1]) * MAX_RULES
                + (found.rule - first_rule[found.query])
                for found in walk(graph, rules, anchors, roles)
            ]
        )
        keys.sort()
        starts = run_starts(keys)
        self._paths = np.diff(starts, append=len(keys))
        pairs, rule = np.divmod(keys[starts], MAX_RULES)
        self._starts = run_starts(pairs)
        self._counts = np.diff(self._starts, append=len(pairs))
        self._pairs = pairs[self._starts]
        self.query, self.answer = np.divmod(self._pairs, graph.entity_count)
        self._rule = rule + np.repeat(first_rule[self.query], self._counts)
        self._rules = rules

    def strength(self) -> Floats:
        """A rough order of the reached answers: the summed confidence of their paths."""
        weight = self._rules.confidence[self._rule] * np.sqrt(self._paths)
        return np.add.reduceat(weight, self._starts)

    def features(self, query: Ints, answer: Ints) -> Floats:
        """For each length, the best rule, all rules and all paths; then the number of rules."""
        pair = find(self._pairs, query * self._entity_count + answer)
        reached = np.flatnonzero(pair >= 0)
        row, entry = spread(self._starts[pair[reached]], self._counts[pair[reached]])
        rule = self._rule[entry]
        confidence = self._rules.confidence[rule]
        cell = 3 * reached[row] + (self._rules.bodies[:, 1:] != NO_STEP).sum(axis=1)[rule]
        best = np.zeros(3 * len(query))
        np.maximum.at(best, cell, confidence)
        by_rule = np.bincount(cell, weights=confidence, minlength=len(best))
        by_path = np.bincount(cell, weights=confidence * self._paths[entry], minlength=len(best))
        columns = [np.log1p(100 * sums).reshape(-1, 3) for sums in (best, by_rule, by_path)]
        rule_count = np.log1p(np.bincount(reached[row], minlength=len(query)))
        return np.column_stack([*columns, rule_count]).astype(np.float32)
