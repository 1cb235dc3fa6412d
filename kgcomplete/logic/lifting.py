"""The rules with one premise: the two hierarchies, domains and ranges."""

from collections.abc import Iterator

import numpy as np

from kgcomplete.graph.arrays import matches
from kgcomplete.logic.ledger import Entries
from kgcomplete.logic.packing import TripleKeys
from kgcomplete.logic.program import Program
from kgcomplete.logic.steps import oriented


class Lifting:
    """Each method yields the consequences of ranked triples, in batches of bounded size."""

    def __init__(self, program: Program, keys: TripleKeys) -> None:
        self._program = program
        self._keys = keys
        self._parent_counts = program.roles.count_above(2 * keys.relations) - 1
        groups = keys.relations.searchsorted(program.domains[:, 0] // 2)
        self._domain_counts = np.bincount(groups, minlength=len(keys.relations))

    def super_properties(self, triples: Entries) -> Iterator[Entries]:
        """The triples of every step above each triple's relation."""
        for keys, ranks in triples.batches(self._parent_counts[self._keys.groups(triples.keys)]):
            rows, roles = self._program.roles.above(2 * self._keys.predicates(keys))
            subjects, objects = oriented(*self._keys.ends(keys[rows]), roles % 2 == 1)
            yield Entries(self._keys.encode(subjects, roles // 2, objects), ranks[rows])

    def super_classes(self, *sorted_parts: Entries) -> Iterator[Entries]:
        """Membership of every class above each type among the triples."""
        hierarchy, mask = self._program.classes, self._keys.span - 1
        for part in sorted_parts if len(hierarchy.nodes) else ():
            types = part.between(*self._keys.bounds(self._program.type))
            for keys, ranks in types.batches(hierarchy.count_above(types.keys & mask) - 1):
                rows, classes = hierarchy.above(keys & mask)
                yield Entries(keys[rows] & ~mask | classes, ranks[rows])

    def domain_types(self, triples: Entries) -> Iterator[Entries]:
        """The types that the domains and ranges of the triples' own relations give."""
        roles, classes = self._program.domains.T
        group = self._keys.group_of(self._program.type)
        for keys, ranks in triples.batches(self._domain_counts[self._keys.groups(triples.keys)]):
            rows, axioms = matches(roles // 2, self._keys.predicates(keys))
            members, _ = oriented(*self._keys.ends(keys[rows]), roles[axioms] % 2 == 1)
            types = Entries(self._keys.pack(group, members, classes[axioms]), ranks[rows])
            yield Entries.merge([types.take(~self._program.vocabulary.is_literal(members))])
