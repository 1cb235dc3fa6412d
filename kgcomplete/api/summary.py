"""What a fit found out, kept with the model."""

from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Validation:
    """How the model did on facts that it had not seen."""

    backend: str
    held_out: int
    """How many facts it was tested on."""
    curves: dict[str, list[Any]]
    """For each backend tried, (steps, seconds, embedding-only MRR) after each round."""
    hits_at_1: float | None
    hits_at_10: float | None
    best_confidence: float
    """The confidence of the surest guess during the test."""
    by_relation: list[dict[str, Any]] = field(default_factory=list)
    """For each `relation` tested: `held_out`, `mrr`, `hits_at_1` and `hits_at_10`."""
    reliability: list[dict[str, Any]] = field(default_factory=list)
    """For each band of confidence: its number of `guesses`, their mean `confidence`, the
    `held_out_share` of them, and the `share_true` that is estimated from it."""


@dataclass(frozen=True)
class Summary:
    """What was read and what was learned."""

    files: list[str]
    triples: int
    facts: int
    """The triples that link two things or give a class: what is learned from."""
    entities: int
    relations: int
    axioms: int
    entailed: int
    withheld: int
    """Entities that are denied a derived type, because it contradicts another of their types."""
    first_fact: list[str] | None
    notes: list[str]
    validation: Validation | None
    """None for a graph without facts."""
    seconds: float

    @staticmethod
    def from_json(fields: dict[str, Any]) -> "Summary":
        """The inverse of `dataclasses.asdict`."""
        validation = fields["validation"] and Validation(**fields["validation"])
        return Summary(**{**fields, "validation": validation})
