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


def walk(graph: Adjacency, rules: PathRules, anchors: Ints, roles: Ints) -> Iterator[Walks]:
    """Follow each query's rules. Yields the paths of one, two and three steps."""
    query, rule = matches(rules.heads, roles)
    stops = [anchors[query]]
    for step in range(3):
        starts, counts = graph.ranges(stops[-1], rules.bodies[:, step][rule])
        if step:
            ways_in = graph.ranges(stops[-1], rules.bodies[:, step - 1][rule] ^ 1)[1]
            counts[np.maximum(counts, ways_in) > HUB] = 0
        path, position = spread(starts, counts)
        query, rule = query[path], rule[path]
        stops = [*(stop[path] for stop in stops), graph.answers[position]]
        is_simple = np.ones(len(path), dtype=bool)
        for earlier in stops[:-1] if step else ():
            is_simple &= earlier != stops[-1]
        ends = (rules.bodies[:, step + 1] == NO_STEP)[rule] if step < 2 else is_simple
        done = np.flatnonzero(is_simple & ends)
        yield Walks(query[done], rule[done], [stop[done] for stop in stops])
        rest = np.flatnonzero(is_simple & ~ends & (stops[-2] != stops[-1]))
        query, rule, stops = query[rest], rule[rest], [stop[rest] for stop in stops]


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
