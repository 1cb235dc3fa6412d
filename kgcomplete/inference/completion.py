"""Which new triples to add to a graph."""

from dataclasses import replace

import numpy as np

from kgcomplete.graph.arrays import Floats, Ints, batches
from kgcomplete.graph.edges import forward_edges
from kgcomplete.graph.results import Findings
from kgcomplete.graph.triples import TripleSet, without
from kgcomplete.inference.calibration import confidence_of
from kgcomplete.inference.predictor import Predictor
from kgcomplete.inference.search import QUERIES_PER_BATCH, Search
from kgcomplete.progress import Progress

# Confidences are shown to three places, and a guess that shows as 0.000 says nothing.
LEAST_CONFIDENCE = 0.0005


def confidences(predictor: Predictor, triples: Ints) -> Floats:
    """The confidence of triples that are not known; 0 for what the model has no rows for."""
    facts = predictor.numbering.encode(triples)
    rows = np.flatnonzero(predictor.numbering.is_known(facts))
    confidence = np.zeros(len(triples))
    for part in batches(np.ones(len(rows)), QUERIES_PER_BATCH):
        confidence[rows[part]] = confidence_of(predictor.strength(forward_edges(facts[rows[part]])))
    return confidence


def predictions(
    predictor: Predictor, min_confidence: float, top: int | None, progress: Progress
) -> Findings:
    """Guesses that break no constraint, and all that follows from them, best first."""
    floor = max(min_confidence, LEAST_CONFIDENCE)
    guesses = Search(predictor, floor, top, progress).run()
    # A parent may have evidence of its own; rating it too keeps all commands in agreement.
    guesses = without(predictor.ontology.close_under_dag(guesses), predictor.closed)
    confidence = confidences(predictor, guesses)
    predictor.free_memory()
    sure = confidence >= floor
    found = _admit(predictor, guesses[sure], confidence[sure])
    if top is not None and len(found) > top:
        best = found[:top]
        found = predictor.ontology.admit(predictor.closed, best.triples, best.confidence)
    return found


def _admit(predictor: Predictor, guesses: Ints, confidence: Floats) -> Findings:
    """Admit the guesses, but for those that complete a proof of a rejected triple."""
    if not len(predictor.rejected):
        return predictor.ontology.admit(predictor.closed, guesses, confidence)
    order = np.argsort(-confidence, kind="stable")
    # A consequence is as sure as its weakest premise, so with no ties it names the guess to drop.
    rejected, places = TripleSet(predictor.rejected), np.arange(len(order))
    while True:
        found = predictor.ontology.admit(predictor.closed, guesses[order[places]], -1.0 * places)
        weakest = -found.confidence.astype(np.int64)
        culprits = weakest[rejected.contains(found.triples)]
        if not len(culprits):
            return replace(found, confidence=confidence[order[weakest]])
        places = np.setdiff1d(places, culprits)
