"""How large reasoning may grow before it is refused."""

from collections.abc import Iterator

import numpy as np

from kgcomplete.errors import KgError
from kgcomplete.graph.arrays import Ints, batches

MAX_ENTAILED = 10_000_000
MAX_ENTAILED_PER_GIVEN = 10
"""A large graph may exceed `MAX_ENTAILED` by entailing this many triples for each of its own."""
MAX_HIERARCHY_PAIRS = 50_000_000
BATCH = 2_000_000
"""Rows that one step of a join may hold."""


def costly_rows(costs: Ints) -> Iterator[Ints]:
    """The rows that cost anything, in batches of about `BATCH` in all."""
    rows = np.flatnonzero(costs)
    for part in batches(costs[rows], BATCH) if len(rows) else ():
        yield rows[part]


def entailment_limit(given: int) -> int:
    """How many triples may follow from `given` ones."""
    return max(MAX_ENTAILED, MAX_ENTAILED_PER_GIVEN * given)


def closure_too_large(limit: int, relation: str) -> KgError:
    """The refusal of a closure, naming the relation that was growing."""
    return KgError(
        f"The axioms entail more than the limit of {limit:,} triples, many of them for {relation}; "
        "remove the transitivity, chain or sameAs behind them, or split the graph."
    )


def hierarchy_too_large() -> KgError:
    """The refusal of a property or class hierarchy."""
    return KgError(
        f"A hierarchy has more than the limit of {MAX_HIERARCHY_PAIRS:,} pairs of a term and its "
        "ancestor; remove the subPropertyOf or subClassOf axioms that the facts do not need."
    )
