"""Predictions with the evidence for each."""

from dataclasses import dataclass, field

import numpy as np

from kgcomplete.graph.results import Findings
from kgcomplete.inference.completion import confidences
from kgcomplete.inference.explanation import Counts, Support, strongest_premises, supports
from kgcomplete.inference.predictor import Predictor
from kgcomplete.progress import Progress

RULES_SHOWN = 2
# The same triple, rated in another batch, can differ by rounding.
_TOLERANCE = 1e-3

Triple = tuple[int, ...]


@dataclass(frozen=True)
class Guess:
    """A predicted triple, in term ids."""

    triple: Triple
    confidence: float
    evidence: list[Support]
    implied: list[Triple] = field(default_factory=list)
    """The predictions that follow from this one through the DAG or the class order."""


def explained(predictor: Predictor, found: Findings, progress: Progress) -> list[Guess]:
    """The predictions that rest on evidence of their own, in their order.

    What follows from them only by a chain, a domain, a range or `owl:sameAs` is left out.
    """
    found = found[confidences(predictor, found.triples) > found.confidence - _TOLERANCE]
    if not len(found):
        return []
    premises = strongest_premises(predictor, found.triples)
    is_own = (premises == found.triples).all(axis=1)
    guesses, counted = dict[Triple, Guess](), Counts()
    for row in np.flatnonzero(is_own).tolist():
        progress("Gathering evidence", row / len(found))
        triple = tuple(found.triples[row].tolist())
        evidence = supports(predictor, found.triples[row], RULES_SHOWN, counted)
        # A relation and its inverse give one pattern twice.
        evidence = list(
            {(support.confirmed, support.pairs): support for support in evidence}.values()
        )
        guesses[triple] = Guess(triple, float(found.confidence[row]), evidence)
    for triple, premise in zip(found.triples[~is_own], premises[~is_own].tolist(), strict=True):
        if guess := guesses.get(tuple(premise)):
            guess.implied.append(tuple(triple.tolist()))
    return list(guesses.values())
