"""What mining looks at: a graph's links, its axioms and its entity vectors, in one numbering."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from kgcomplete.graph.arrays import Bools, Floats, Ints, find
from kgcomplete.graph.numbering import Numbering
from kgcomplete.graph.results import Rule, RuleKind
from kgcomplete.logic.guard import Guard
from kgcomplete.logic.ontology import Ontology
from kgcomplete.mining.geometry import Geometry, measure
from kgcomplete.mining.overlaps import Overlaps
from kgcomplete.mining.roles import RoleIndex

# Time and memory grow with the square of this.
MAX_RELATIONS = 1500


class Survey:
    """Each measurement is taken when first needed. Matrices are indexed [body role, head role]."""

    def __init__(
        self,
        stated: Ints,
        closed: Ints,
        numbering: Numbering,
        vectors: Floats,
        ontology: Ontology,
        rejected: Sequence[tuple[Rule, RuleKind]] = (),
    ) -> None:
        self.numbering, self.ontology, self.rejected = numbering, ontology, rejected
        self._closed, self._vectors = closed, vectors
        self.graph = self._index(closed)
        """The stated and the entailed links."""
        self.stated = self.graph if len(stated) == len(closed) else self._index(stated)

    @cached_property
    def geometry(self) -> Geometry:
        """Of the stated and entailed links."""
        return self.geometry_of(self.graph)

    def geometry_of(self, graph: RoleIndex) -> Geometry:
        """Of any links between the same entities."""
        return measure(graph, self._vectors)

    @cached_property
    def overlaps(self) -> Overlaps:
        """Of the stated and entailed links."""
        return Overlaps.of(self.graph, self.graph)

    @cached_property
    def stated_overlaps(self) -> Overlaps:
        """With only stated links as bodies, which no axiom can have made agree with a head."""
        return self.overlaps if self.stated is self.graph else Overlaps.of(self.stated, self.graph)

    @cached_property
    def entailed(self) -> Bools:
        """Which roles the axioms put below which; each role is below itself."""
        return self.ontology.role_order(self.numbering.relations).toarray()

    @cached_property
    def guard(self) -> Guard:
        """Tests new triples against the constraints."""
        return self.ontology.guard(self._closed)

    def _index(self, triples: Ints) -> RoleIndex:
        numbering = self.numbering
        return RoleIndex(
            numbering.encode_known(triples), numbering.stranger + 1, len(numbering.relations)
        )


def largest(relations: Ints, triples: Ints) -> Ints:
    """The sorted relations, or the `MAX_RELATIONS` of them that have the most triples."""
    sizes = np.bincount(find(relations, triples[:, 1]) + 1, minlength=len(relations) + 1)[1:]
    return np.sort(relations[np.argsort(-sizes, kind="stable")[:MAX_RELATIONS]])
