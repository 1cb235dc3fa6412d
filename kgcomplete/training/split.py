"""From a source graph to the facts that are trained on and the facts that are held out."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from kgcomplete.graph.arrays import Ints, distinct
from kgcomplete.graph.edges import Adjacency
from kgcomplete.graph.numbering import Numbering
from kgcomplete.graph.triples import unique_triples, without
from kgcomplete.logic.ontology import Ontology

HELD_OUT_SHARE = 0.1
# Fewer facts than this say too little about how often a guess is right.
MIN_FACTS = 100


def index(facts: Ints, numbering: Numbering) -> Adjacency:
    """The facts' edges, with room for the stranger."""
    return Adjacency(facts, numbering.stranger + 1, len(numbering.relations))


def learnable(triples: Ints, ontology: Ontology) -> Ints:
    """The facts among the triples, closed under the DAG alone: chains could multiply them."""
    closed = ontology.close_under_dag(triples[ontology.is_fact(triples)])
    return closed[ontology.is_fact(closed)]


@dataclass(frozen=True)
class Split:
    """What a model may see, and true facts that it may not. All arrays hold row numbers."""

    numbering: Numbering
    train: Ints
    """Closed under the DAG."""
    known: Ints
    """`train` with everything else that the axioms entail from it."""
    held_out: Ints
    """In random order, and none of them entailed."""
    true: Ints
    """`known`, `held_out` and what follows from both."""
    held_out_ratio: float
    """How many facts are held out for each that the user's graph states."""
    is_part_of_graph: bool
    """False for the user's own validation facts, which the final model does not learn."""

    @cached_property
    def graph(self) -> Adjacency:
        """The training facts."""
        return index(self.train, self.numbering)

    @cached_property
    def testable(self) -> int:
        """How many held-out facts join two entities that have training facts."""
        return int((self.graph.degree[self.held_out[:, ::2]] > 0).all(axis=1).sum())

    @cached_property
    def settled(self) -> Adjacency:
        """All that needs no guessing."""
        same = len(self.known) == len(self.train)
        return self.graph if same else index(self.known, self.numbering)

    @cached_property
    def truth(self) -> Adjacency:
        """All that is known to be true."""
        return index(self.true, self.numbering)


class Splitter:
    """Makes splits of one graph."""

    def __init__(self, stated: Ints, closed: Ints, ontology: Ontology, seed: int) -> None:
        self._stated, self._closed, self._ontology = stated, closed, ontology
        self._random = np.random.default_rng(seed)
        self._shuffled = self._random.permutation(np.flatnonzero(ontology.is_fact(stated)))
        self.fact_count = len(self._shuffled)
        facts = closed[ontology.is_fact(closed)]
        self.numbering = Numbering(distinct(facts[:, ::2]), distinct(facts[:, 1]))
        self.facts = self.numbering.encode_known(learnable(stated, ontology))

    @cached_property
    def stated_facts(self) -> Ints:
        """`facts` without those that only the DAG gives."""
        return self.numbering.encode_known(self._stated[self._shuffled])

    def fold(self, number: int) -> Split:
        """Hold out one tenth of the stated facts, chosen blindly, as real omissions are."""
        size = int(self.fact_count * HELD_OUT_SHARE) if self.fact_count >= MIN_FACTS else 0
        rows = self._shuffled[number * size : (number + 1) * size]
        rest = np.delete(self._stated, rows, axis=0)
        known = self._ontology.close(rest).triples
        train = self.numbering.encode_known(learnable(rest, self._ontology))
        return Split(
            self.numbering,
            train=train,
            known=self._encoded(known, train),
            held_out=self.numbering.encode_known(without(self._stated[rows], known)),
            true=self._encoded(self._closed, self.facts),
            held_out_ratio=HELD_OUT_SHARE,
            is_part_of_graph=True,
        )

    def with_validation(self, valid: Ints) -> Split:
        """Hold out the user's own facts. Their terms must be in the graph's vocabulary."""
        valid = self._random.permutation(unique_triples(valid))
        true = self._ontology.close(unique_triples(self._stated, valid)).triples
        return Split(
            self.numbering,
            train=self.facts,
            known=self._encoded(self._closed, self.facts),
            held_out=self.numbering.encode_known(without(valid, self._closed)),
            true=self.numbering.encode_known(true),
            held_out_ratio=len(valid) / self.fact_count,
            is_part_of_graph=False,
        )

    def _encoded(self, triples: Ints, subset: Ints) -> Ints:
        """In row numbers. Often there are no more than the subset, and memory is spared."""
        facts = self.numbering.encode_known(triples)
        return subset if len(facts) == len(subset) else facts
