"""Look-ups in the triples that may hold axioms, without a pass over the whole graph."""

from bisect import bisect_left
from collections.abc import Iterator
from functools import cached_property

import numpy as np

from kgcomplete.graph.arrays import Bools, Ints
from kgcomplete.graph.results import Step
from kgcomplete.graph.source import Graph
from kgcomplete.graph.terms import OWL, RDF, RDFS, TYPE, XSD, owl, rdf
from kgcomplete.graph.triples import unique_triples


class Statements:
    """A graph's triples and its rule files' triples, as one."""

    def __init__(self, graph: Graph) -> None:
        self.vocabulary = graph.vocabulary
        self._sources = (graph.triples, unique_triples(graph.rules))
        self._objects: dict[str, dict[int, list[int]]] = {}

    def with_predicates(self, ids: range) -> Ints:
        """The triples whose predicate lies in a range of ids."""
        stated, rules = (
            triples[bisect_left(triples[:, 1], ids.start) : bisect_left(triples[:, 1], ids.stop)]
            for triples in self._sources
        )
        return unique_triples(stated, rules) if len(rules) else stated

    def pairs(self, predicate: str) -> Ints:
        """The (subject, object) rows of one predicate."""
        return self.with_predicates(self.vocabulary.starting_with(predicate))[:, ::2]

    def objects(self, subject: int, predicate: str) -> list[int]:
        """The values that one subject has for one predicate."""
        if predicate not in self._objects:
            by_subject = self._objects[predicate] = {}
            for node, value in self.pairs(predicate).tolist():
                by_subject.setdefault(node, []).append(value)
        return self._objects[predicate].get(subject, [])

    def instances(self, builtin_class: str) -> Ints:
        """The terms declared to be of a class of RDF, RDFS or OWL."""
        return self.declarations[self.declarations[:, 1] == self.vocabulary.id(builtin_class), 0]

    def members(self, node: int) -> list[int]:
        """The items of the RDF list at `node`; none if the list is broken, forked or circular."""
        items: dict[int, int] = {}
        end = self.vocabulary.id(rdf("nil"))
        while node != end:
            first, rest = self.objects(node, rdf("first")), self.objects(node, rdf("rest"))
            if node in items or len(first) != 1 or len(rest) != 1:
                return []
            items[node], node = first[0], rest[0]
        return list(items.values())

    def step(self, node: int) -> Step:
        """A property expression: `[owl:inverseOf p]` is `p` backwards."""
        passed: set[int] = set()
        while self.vocabulary[node].startswith("_") and node not in passed:
            inverses = self.objects(node, owl("inverseOf"))
            if not inverses:
                break
            passed.add(node)
            node = inverses[0]
        return Step(node, len(passed) % 2 == 1)

    def predicates(self) -> Iterator[int]:
        """Every term that is used as a predicate."""
        for triples in self._sources:
            row = 0
            while row < len(triples):
                predicate = int(triples[row, 1])
                yield predicate
                row = bisect_left(triples[:, 1], predicate + 1, lo=row)

    def is_builtin(self, ids: Ints) -> Bools:
        """Which ids belong to RDF, RDFS, OWL or XML Schema."""
        return self._builtin[ids]

    @cached_property
    def declarations(self) -> Ints:
        """The (term, class) rows for the classes of RDF, RDFS and OWL."""
        memberships = self.pairs(TYPE)
        return memberships[self.is_builtin(memberships[:, 1])]

    @cached_property
    def _builtin(self) -> Bools:
        flags = np.zeros(len(self.vocabulary), dtype=bool)
        for namespace in (RDF, RDFS, OWL, XSD):
            ids = self.vocabulary.starting_with(f"<{namespace}")
            flags[ids.start : ids.stop] = True
        return flags
