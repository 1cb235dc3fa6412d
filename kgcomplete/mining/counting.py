"""Exact counts for a list of rules, by walking their bodies."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kgcomplete.graph.arrays import Floats, Ints, batches, distinct, run_starts
from kgcomplete.mining.roles import RoleIndex
from kgcomplete.mining.table import NO_STEP, Rows, fill_counts

PATHS_PER_BATCH = 1 << 20
# Every rule starts with this many cases against it, so that 2 of 2 ranks below 70 of 100.
DOUBT = 3


def counted_score(confidence: Floats, cases: NDArray[Any], heads: Ints, graph: RoleIndex) -> Floats:
    """The confidence, less what a random pair would get, and less for few independent cases."""
    entities = np.count_nonzero(graph.degree)
    chance = (graph.role_sizes[heads] / (entities**2 + 1)).astype(np.float32)
    weight = (cases / (cases + DOUBT)).astype(np.float32)
    return np.maximum(confidence - chance, 0) / (1 - chance) * weight


def count(graph: RoleIndex, rows: Rows) -> Ints:
    """Fill in counts, example and score. Returns how many body pairs have an answered X."""
    heads = rows["head"].astype(np.int64)
    size, support, answered = np.zeros((3, len(rows)), dtype=np.int64)
    witnesses = [np.empty(0, dtype=np.int64)]
    has_new_example = np.zeros(len(rows), dtype=bool)
    for rule, x, middle, y in walk(graph, rows):
        holds = graph.contains(np.column_stack([x, heads[rule], y]))
        is_triangle = holds & (x != y) & (x != middle) & (middle != y)
        witnesses.append(distinct((rule * graph.entity_count + middle)[is_triangle]))

        start = np.cumsum((np.diff(rule, prepend=-1) != 0) | (np.diff(x, prepend=-1) != 0))
        once = np.unique(start * graph.entity_count + y, return_index=True)[1]
        rule, x, y, holds = rule[once], x[once], y[once], holds[once]
        size += np.bincount(rule, minlength=len(rows))
        support += np.bincount(rule[holds], minlength=len(rows))
        answered += np.bincount(rule[graph.ranges(x, heads[rule])[1] > 0], minlength=len(rows))
        for wanted in (~has_new_example[rule], ~holds & ~has_new_example[rule]):
            first = np.flatnonzero(wanted)[run_starts(rule[wanted])]
            rows["example"][rule[first]] = np.column_stack([x[first], y[first]])
        has_new_example[rule[~holds]] = True

    fill_counts(rows, support, size, answered)
    # A hundred paths through one entity can all rest on one fact about it.
    middles = distinct(np.concatenate(witnesses)) // graph.entity_count
    is_chain = rows["body"][:, 1] != NO_STEP
    cases = np.where(is_chain, np.bincount(middles, minlength=len(rows)), size)
    rows["score"] = counted_score(rows["confidence"], cases, heads, graph)
    return answered


def walk(graph: RoleIndex, rows: Rows) -> Iterator[tuple[Ints, Ints, Ints, Ints]]:
    """Every path along each body: its row, X, the entity after X, and Y.

    Paths are in order of row and X, and those of one row and X come in the same batch.
    """
    bodies = rows["body"].astype(np.int64)
    lengths = (bodies != NO_STEP).sum(axis=1)
    for length in distinct(lengths):
        chosen = np.flatnonzero(lengths == length)
        for part in batches(graph.role_sizes[bodies[chosen, 0]], PATHS_PER_BATCH):
            owner, x, middle = graph.pairs(bodies[chosen[part], 0])
            paths = np.stack([chosen[part][owner], x, middle, middle])
            yield from _extend(graph, paths, bodies[:, 1:length])


def _extend(graph: RoleIndex, paths: Ints, steps: Ints) -> Iterator[tuple[Ints, Ints, Ints, Ints]]:
    rule, x, middle, y = paths
    if not steps.shape[1]:
        yield rule, x, middle, y
    elif len(rule):
        starts = run_starts(rule * graph.entity_count + x)
        costs = np.add.reduceat(graph.ranges(y, steps[rule, 0])[1], starts)
        bounds = np.append(starts, len(rule))
        for part in batches(costs, PATHS_PER_BATCH):
            some = paths[:, bounds[part.start] : bounds[part.stop]]
            source, answers = graph.follow(some[3], steps[some[0], 0])
            longer = np.vstack([some[:3, source], answers])
            if steps.shape[1] > 1:  # Or the paths would multiply with every step.
                longer = longer[:, np.unique(longer[[0, 1, 3]], axis=1, return_index=True)[1]]
            yield from _extend(graph, longer, steps[:, 1:])
