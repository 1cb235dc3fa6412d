"""What the product finds, in term ids: the hand-over from inference and mining to the writers."""

from dataclasses import dataclass
from enum import IntEnum, StrEnum
from typing import NamedTuple

import numpy as np

from kgcomplete.graph.arrays import Bools, Floats, Ints


class Origin(IntEnum):
    """Why a triple is in a result."""

    STATED = 0
    ENTAILED = 1
    PREDICTED = 2


@dataclass(frozen=True)
class Findings:
    """Triples, each with a confidence and an `Origin`."""

    triples: Ints
    confidence: Floats
    origin: Ints

    def __len__(self) -> int:
        return len(self.triples)

    def __getitem__(self, rows: Ints | Bools | slice) -> "Findings":
        return Findings(self.triples[rows], self.confidence[rows], self.origin[rows])

    @staticmethod
    def of(triples: Ints, origin: Origin, confidence: Floats | float = 1.0) -> "Findings":
        """Triples that share one origin."""
        count = len(triples)
        return Findings(triples, np.full(count, confidence), np.full(count, origin.value))

    @staticmethod
    def join(*parts: "Findings") -> "Findings":
        """The parts, one after the other."""
        return Findings(
            np.concatenate([part.triples for part in parts]),
            np.concatenate([part.confidence for part in parts]),
            np.concatenate([part.origin for part in parts]),
        )


class Step(NamedTuple):
    """A relation, read forwards or backwards."""

    relation: int
    inverted: bool = False


class Rule(NamedTuple):
    """`head(X, Y)` holds wherever the steps of `body` lead from X to Y."""

    head: int
    body: tuple[Step, ...]


class RuleKind(StrEnum):
    """What a mined rule claims. `RELATED` and `DISJOINT` entail nothing."""

    IMPLIES = "implies"
    EQUIVALENT = "equivalent"
    INVERSE = "inverse"
    SYMMETRIC = "symmetric"
    CHAIN = "chain"
    RELATED = "related"
    DISJOINT = "disjoint"


@dataclass(frozen=True)
class CandidateRule:
    """A rule with its evidence. `EQUIVALENT` and `INVERSE` claim both directions."""

    rule: Rule
    kind: RuleKind
    angle: float | None
    """In degrees; None for a chain, or where there are no vectors."""
    imb: float | None
    support: int
    """Entity pairs for which body and head both hold."""
    body_size: int
    """Entity pairs for which the body holds."""
    confidence: float
    pca_confidence: float
    new_triples: int
    example: tuple[int, int] | None
    """An (X, Y) for which the body holds."""
    score: float
    """What the default order sorts by, from 0 to 1."""
    doubtful: bool = False
    """For a declared axiom: the stated facts speak against it."""
