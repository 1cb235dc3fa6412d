"""What the path rules say about the answers to a batch of queries."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from kgcomplete.graph.arrays import Floats, Ints, find, run_starts, spread
from kgcomplete.inference.path_rules import MAX_RULES
from kgcomplete.inference.walking import BRANCHING_BITS, Walker, chances

LENGTHS = 4
"""Paths are summed up by their length, and longer ones count as this long."""
PATH_FEATURES = 3 * LENGTHS + 5
RULE_BITS = (MAX_RULES - 1).bit_length()


class Firings(NamedTuple):
    """The rules that reach some answers, and over each rule's paths, the summed chances."""

    row: Ints
    rule: Ints
    paths: Ints
    forwards: Floats
    backwards: Floats
    either_way: Floats
    """Of the geometric mean of the two."""

    def amounts(self) -> Floats:
        """What `PathRules.weights` multiplies."""
        return np.column_stack([np.log1p(self.paths, dtype=np.float32), np.sqrt(self.either_way)])


class PathEvidence:
    """The answers that paths reach, sorted by query and answer, with the rules that reach them."""

    def __init__(self, walker: Walker, anchors: Ints, roles: Ints) -> None:
        self._graph, self._rules = walker.graph, walker.rules
        self._anchors, self._roles = anchors, roles
        count, first_rule = self._graph.entity_count, np.searchsorted(self._rules.heads, roles)
        # Sorting one integer that holds everything is several times faster than an argsort.
        base = (np.arange(len(roles)) * count << RULE_BITS) - first_rule
        self._keys = np.concatenate(
            [
                base[found.query] + (found.stops[-1] << RULE_BITS) + walker.rule_at[found.node]
                << BRANCHING_BITS
                | found.branching
                for found in walker.walk(anchors, roles, with_stops=False)
            ]
        )
        self._keys.sort()
        firings = self._keys >> BRANCHING_BITS
        self._first_path = run_starts(firings)
        self._paths = np.diff(self._first_path, append=len(firings))
        firings = firings[self._first_path]
        pairs = firings >> RULE_BITS
        self._starts = run_starts(pairs)
        self._counts = np.diff(self._starts, append=len(pairs))
        self._pairs = pairs[self._starts]
        self.query = self._pairs // count
        self.answer = self._pairs - self.query * count
        self._rule = firings - (pairs << RULE_BITS) + first_rule[self.query].repeat(self._counts)

    @property
    def edges(self) -> Ints:
        """Each reached answer with its query's anchor and role."""
        return np.column_stack([self._anchors[self.query], self._roles[self.query], self.answer])

    def strength(self) -> Floats:
        """A rough order of the reached answers: the summed confidence of their paths."""
        weight = self._rules.confidence[self._rule] * np.sqrt(self._paths)
        return np.add.reduceat(weight, self._starts)

    def firings(self, query: Ints, answer: Ints) -> Firings:
        """For the given answers; `row` is a position among them."""
        pair = find(self._pairs, query * self._graph.entity_count + answer)
        reached = np.flatnonzero(pair >= 0)
        row, entry = spread(self._starts[pair[reached]], self._counts[pair[reached]])
        paths = self._paths[entry]
        path = spread(self._first_path[entry], paths)[1]
        forwards, backwards = chances(self._keys[path] & (1 << BRANCHING_BITS) - 1)
        first = np.cumsum(paths) - paths
        each = (forwards, backwards, np.sqrt(forwards * backwards))
        sums = (np.add.reduceat(chance, first) for chance in each)
        return Firings(reached[row], self._rule[entry], paths, *sums)

    def features(self, query: Ints, answer: Ints) -> Floats:
        """For each length, the best rule, all rules and all paths; then what all lengths say."""
        found, rules, count = self.firings(query, answer), self._rules, len(query)
        row, rule, confidence = found.row, found.rule, rules.confidence[found.rule]
        lengths = rules.lengths()[rule]
        cell = LENGTHS * row + np.minimum(lengths, LENGTHS) - 1
        best = np.zeros(LENGTHS * count)
        np.maximum.at(best, cell, confidence)
        by_rule = np.bincount(cell, confidence, minlength=len(best))
        by_path = np.bincount(cell, confidence * found.paths, minlength=len(best))

        # The walks' first steps, which the branching leaves out.
        ways_out = self._graph.ranges(self._anchors[query][row], rules.bodies[rule, 0])[1]
        ways_back = self._graph.ranges(answer[row], rules.bodies[rule, lengths - 1] ^ 1)[1]
        outwards, back, either_way = (
            np.log1p(1000 * np.bincount(row, confidence * chance, minlength=count))
            for chance in (
                found.forwards / ways_out,
                found.backwards / ways_back,
                found.either_way / np.sqrt(ways_out * ways_back),
            )
        )
        from_head = self._roles[query] % 2 == 0
        votes = np.einsum("ij,ij->i", found.amounts(), rules.weights[rule])
        columns = [
            *(np.log1p(100 * sums).reshape(-1, LENGTHS) for sums in (best, by_rule, by_path)),
            np.log1p(np.bincount(row, minlength=count)),
            np.where(from_head, outwards, back),
            np.where(from_head, back, outwards),
            either_way,
            np.arcsinh(np.bincount(row, votes, minlength=count) / 4),
        ]
        return np.column_stack(columns).astype(np.float32)


def path_evidence(
    walker: Walker, anchors: Ints, roles: Ints
) -> Iterator[tuple[slice, PathEvidence]]:
    """The evidence for the queries, a batch at a time."""
    for part in walker.affordable(anchors, roles):
        yield part, PathEvidence(walker, anchors[part], roles[part])
