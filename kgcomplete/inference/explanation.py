"""The paths in the graph that speak for a predicted triple."""

from dataclasses import dataclass

import numpy as np

from kgcomplete.graph.arrays import Ints, distinct, groups
from kgcomplete.graph.edges import as_facts
from kgcomplete.graph.results import Rule, Step
from kgcomplete.inference.path_rules import PathRules
from kgcomplete.inference.path_search import NO_STEP
from kgcomplete.inference.predictor import Predictor
from kgcomplete.inference.walking import Walker

RULES_SHOWN = 5
PATHS_SHOWN = 3

Counts = dict[int, tuple[int, int]]
"""For each rule's number, its `pairs` and how many are `confirmed`."""


@dataclass(frozen=True)
class Support:
    """A rule that leads to the triple. Term ids throughout."""

    rule: Rule
    pairs: int
    """How many pairs of entities the rule's body joins in the whole graph."""
    confirmed: int
    """For how many of those the graph has the rule's head."""
    path_count: int
    paths: list[Ints]
    """Some of the paths to this triple, each as its triples."""


def strongest_premises(predictor: Predictor, triples: Ints) -> Ints:
    """For each triple, the one that gives it its confidence: itself, or one that implies it."""
    facts = predictor.numbering.encode(triples)
    owner, premises, strength = predictor.premises(facts)
    is_itself = (premises == facts[owner]).all(axis=1)
    order = np.lexsort((is_itself, strength, owner))
    is_strongest = np.diff(owner[order], append=-1) != 0
    return predictor.numbering.decode(premises[order[is_strongest]])


def supports(
    predictor: Predictor, triple: Ints, limit: int = RULES_SHOWN, counted: Counts | None = None
) -> list[Support]:
    """The surest rules whose paths lead from the triple's subject to its object.

    Counting a rule walks the whole graph, so a caller with many triples passes one `counted`.
    """
    counted = {} if counted is None else counted
    numbering, rules = predictor.numbering, predictor.learned.rules
    walker = predictor.evidence.walker
    head, relation, tail = numbering.encode(triple[None])[0]
    paths: dict[int, list[Ints]] = {}
    for found in walker.walk(np.array([head]), np.array([2 * relation])):
        arrived = np.flatnonzero(found.stops[-1] == tail)
        along = np.column_stack([stop[arrived] for stop in found.stops])
        for number, rows in groups(walker.rule_at[found.node[arrived]]):
            paths.setdefault(number, []).extend(along[rows])
    result = []
    for number in sorted(paths, key=lambda r: -rules.confidence[r])[:limit]:
        body = rules.bodies[number][rules.bodies[number] != NO_STEP]
        steps = tuple(Step(int(numbering.relations[role // 2]), bool(role % 2)) for role in body)
        shown = [
            numbering.decode(as_facts(np.column_stack([stops[:-1], body, stops[1:]])))
            for stops in paths[number][:PATHS_SHOWN]
        ]
        counts = counted[number] = counted.get(number) or _count(predictor, number)
        result.append(Support(Rule(int(triple[1]), steps), *counts, len(paths[number]), shown))
    return sorted(result, key=lambda support: -support.confirmed / support.pairs)


def _count(predictor: Predictor, number: int) -> tuple[int, int]:
    """Exact counts, where the model itself keeps only estimates."""
    graph = predictor.evidence.graph
    rule = PathRules(*(column[[number]] for column in vars(predictor.learned.rules).values()))
    anchors = graph.slots[0][graph.slots[1] == rule.bodies[0, 0]]
    roles = np.repeat(rule.heads, len(anchors))
    pairs = confirmed = 0
    walker = Walker(graph, rule)
    for part in walker.affordable(anchors, roles):
        reached = [
            np.column_stack([found.stops[0], roles[part][found.query], found.stops[-1]])
            for found in walker.walk(anchors[part], roles[part])
        ]
        edges = graph.edges_of(distinct(graph.keys_of(np.concatenate(reached))))
        pairs, confirmed = pairs + len(edges), confirmed + int(graph.contains(edges).sum())
    return pairs, confirmed
