"""Dense numbers for the entities and relations that a model learns."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from kgcomplete.graph.arrays import Bools, Floats, Ints, find


@dataclass(frozen=True)
class Numbering:
    """Maps triples of term ids to *facts* of row numbers, and back."""

    entities: Ints
    relations: Ints

    @property
    def stranger(self) -> int:
        """The extra entity row that stands for any name with no facts."""
        return len(self.entities)

    def encode(self, triples: Ints) -> Ints:
        """Facts for the triples; an unknown entity is the stranger, an unknown relation -1."""
        ends = find(self.entities, triples[:, ::2])
        ends[ends < 0] = self.stranger
        return np.column_stack([ends[:, 0], find(self.relations, triples[:, 1]), ends[:, 1]])

    def encode_known(self, triples: Ints) -> Ints:
        """Facts for those of the triples whose terms all have rows."""
        facts = self.encode(triples)
        return facts[self.is_known(facts)]

    def is_known(self, facts: Ints) -> Bools:
        """Which facts name neither the stranger nor an unknown relation."""
        return (facts[:, 1] >= 0) & (facts[:, ::2] != self.stranger).all(axis=1)

    def decode(self, facts: Ints) -> Ints:
        """The triples for facts that name no stranger."""
        heads, relations, tails = facts.T
        return np.column_stack(
            [self.entities[heads], self.relations[relations], self.entities[tails]]
        )


class Vectors(NamedTuple):
    """The entity vectors as a plain array, for work that has no need of torch."""

    numbering: Numbering
    entities: Floats
