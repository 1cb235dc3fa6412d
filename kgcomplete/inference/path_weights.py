"""Weighing path rules against one another, so that many which say the same count as one.

A logistic regression tells a query's answers from the other entities that paths reach. No path
uses the fact that it predicts, so the graph's own facts serve, and nothing needs holding out.
"""

import math
import time
from dataclasses import replace

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array
from scipy.special import expit

from kgcomplete.graph.arrays import Bools, Floats, Ints
from kgcomplete.graph.edges import Adjacency
from kgcomplete.inference.pacing import paced, part_of
from kgcomplete.inference.path_evidence import path_evidence
from kgcomplete.inference.path_rules import PathRules
from kgcomplete.inference.walking import Walker

PATHS = 6e7
FIRST_QUERIES = 100
RIVALS_PER_QUERY = 10
ANSWERS_PER_QUERY = 8
STIFFNESS = 3.0
ROUNDS = 25
START_LOG_ODDS = -5


def weighed(
    graph: Adjacency, rules: PathRules, random: np.random.Generator, deadline: float = math.inf
) -> PathRules:
    """The rules with their `weights` fitted."""
    walker = Walker(graph, rules)
    anchors, roles, counts = graph.slots
    order = np.argsort(random.exponential(size=len(counts)) / np.sqrt(counts))
    order = order[np.isin(roles[order], rules.heads, kind="table")]
    order = order[np.cumsum(walker.costs(anchors[order], roles[order])) <= PATHS]
    # A rule and its reverse stand at the same place among their roles' rules, and share weights.
    place = np.arange(len(rules.heads)) - np.searchsorted(rules.heads, rules.heads)
    columns = 2 * (np.searchsorted(rules.heads, rules.heads & ~1) + place)[:, None] + np.arange(2)
    parts = []
    for turn in paced(len(order), FIRST_QUERIES, part_of(deadline, 0.7)):
        asked = np.sort(order[turn])
        for _, paths in path_evidence(walker, anchors[asked], roles[asked]):
            edges = paths.edges
            is_true = graph.contains(edges)
            chance = _chances(paths.query, paths.strength(), is_true)
            kept = np.flatnonzero(random.random(len(chance)) < chance)
            found = paths.firings(paths.query[kept], paths.answer[kept])
            cells = (found.amounts().ravel(), columns[found.rule].ravel().astype(np.int32))
            sizes = 2 * np.bincount(found.row, minlength=len(kept))
            parts.append((*cells, sizes, edges[kept, 1] // 2, is_true[kept], 1 / chance[kept]))
    if not parts:
        return rules
    joined = map(np.concatenate, zip(*parts, strict=True))
    amounts, column, sizes, relations, is_true, stands_for = joined
    starts = np.append(0, np.cumsum(sizes)).astype(np.int32)
    table = csr_array((amounts, column, starts), shape=(len(sizes), columns.size))
    weights = _regress(table, relations, is_true, stands_for, deadline)
    return replace(rules, weights=weights[columns].astype(np.float32))


def _chances(query: Ints, strength: Floats, is_true: Bools) -> Floats:
    """How likely each reached answer is to be an example: the likelier, the more it could fool."""
    rivalry = np.bincount(query, strength * ~is_true)[query] + 1e-12
    answers = np.bincount(query, is_true)[query] + 1e-12
    chance = np.where(is_true, ANSWERS_PER_QUERY / answers, RIVALS_PER_QUERY * strength / rivalry)
    return np.minimum(chance, 1)


def _regress(
    table: csr_array, relations: Ints, is_true: Bools, stands_for: Floats, deadline: float
) -> Floats:
    """A weight for each column. Each relation has an intercept too, which is not returned."""
    width, stands_for = table.shape[1], stands_for.astype(np.float32)
    hits = stands_for * is_true
    # Columns differ in scale by orders of magnitude, which L-BFGS would take long to find out.
    squares = csr_array((table.data**2, table.indices, table.indptr), shape=table.shape)
    scale = (np.append(hits @ squares, np.bincount(relations, hits)) / 4 + STIFFNESS) ** -0.5

    def loss(scaled: Floats) -> tuple[float, Floats]:
        weights, intercepts = np.split((scaled * scale).astype(np.float32), [width])
        logits = table @ weights + intercepts[relations] + START_LOG_ODDS
        errors = stands_for * expit(logits) - hits
        softplus = np.maximum(logits, 0) + np.log1p(np.exp(-np.abs(logits)))
        total = (stands_for * softplus - hits * logits).sum(dtype=float)
        slopes = np.append(errors @ table + STIFFNESS * weights, np.bincount(relations, errors))
        return total + STIFFNESS / 2 * np.square(weights).sum(dtype=float), slopes * scale

    def watch_clock(_: Floats) -> None:
        if time.monotonic() > deadline:
            raise StopIteration

    start, options = np.zeros(len(scale)), {"maxiter": ROUNDS}
    best = minimize(loss, start, jac=True, method="L-BFGS-B", callback=watch_clock, options=options)
    return np.asarray(best.x * scale)[:width]
