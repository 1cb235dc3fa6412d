"""Three small integers in one, so that sorting and searching work on single numbers."""

import numpy as np

from kgcomplete.errors import KgError
from kgcomplete.graph.arrays import Ints, find


class Packing:
    """Keys that sort by (group, first term, second term)."""

    def __init__(self, groups: int, terms: int) -> None:
        self.bits = terms.bit_length()
        self.span = 1 << self.bits
        if (groups + 1) << (2 * self.bits) >= 1 << 63:
            raise KgError(
                f"{terms:,} terms with {groups:,} relations or constraints are more than "
                "reasoning can number; split the graph."
            )

    def pack(self, groups: Ints | int, firsts: Ints | int, seconds: Ints | int) -> Ints:
        """The key of each row."""
        return np.asarray((groups << (2 * self.bits)) | (firsts << self.bits) | seconds)

    def groups(self, keys: Ints) -> Ints:
        """The group in each key."""
        return keys >> (2 * self.bits)

    def ends(self, keys: Ints) -> tuple[Ints, Ints]:
        """The two terms in each key."""
        return (keys >> self.bits) & (self.span - 1), keys & (self.span - 1)

    def swapped(self, keys: Ints) -> Ints:
        """The keys with their two terms exchanged."""
        firsts, seconds = self.ends(keys)
        return self.pack(self.groups(keys), seconds, firsts)


class TripleKeys(Packing):
    """Keys of triples over given relations. They sort as `unique_triples` does."""

    def __init__(self, relations: Ints, terms: int) -> None:
        super().__init__(len(relations), terms)
        self.relations = relations

    def group_of(self, relation: int) -> int:
        """A relation's position among `relations`."""
        return int(self.relations.searchsorted(relation))

    def bounds(self, relation: int) -> tuple[int, int]:
        """The range of keys that one relation's triples have."""
        low = self.group_of(relation) << (2 * self.bits)
        return low, low + self.span**2

    def encode(self, subjects: Ints, predicates: Ints, objects: Ints) -> Ints:
        """The key of each triple."""
        return self.pack(find(self.relations, predicates), subjects, objects)

    def predicates(self, keys: Ints) -> Ints:
        """The predicate of each key."""
        return self.relations[self.groups(keys)]

    def decode(self, keys: Ints) -> Ints:
        """The triple of each key."""
        triples = np.empty((len(keys), 3), dtype=np.int64)
        triples[:, 0], triples[:, 2] = self.ends(keys)
        triples[:, 1] = self.predicates(keys)
        return triples
