"""Figures for telling true triples from false ones."""

import numpy as np

from kgcomplete.backends.scoring import edge_scores
from kgcomplete.graph.arrays import Bools, Floats, Ints, groups
from kgcomplete.graph.edges import forward_edges
from kgcomplete.graph.triples import TripleSet
from kgcomplete.inference.calibration import confidence_of
from kgcomplete.inference.predictor import Predictor

BANDS = 10


def classification_figures(
    predictor: Predictor, true: Ints, false: Ints, embedding_only: bool
) -> dict[str, float]:
    """MAP over relations; and, unless `embedding_only`, accuracy and calibration error."""
    triples = np.concatenate([true, false])
    is_true = np.arange(len(triples)) < len(true)
    facts = predictor.numbering.encode(triples)
    scored = facts[:, 1] >= 0
    edges, values = forward_edges(facts[scored]), np.full(len(triples), -np.inf)
    figures = {}
    if embedding_only:
        values[scored] = edge_scores(predictor.learned.backend, edges)
    else:
        values[scored] = predictor.strength(edges)
        values[TripleSet(predictor.closed).contains(triples)] = np.inf
        confidence = np.where(values == np.inf, 1.0, confidence_of(values))
        figures["accuracy"] = float(np.mean((confidence >= 0.5) == is_true))
        figures["calibration_error"] = calibration_error(confidence, is_true)
    by_relation = [
        average_precision(values[rows], is_true[rows])
        for _, rows in groups(triples[:, 1])
        if is_true[rows].any()
    ]
    return {**figures, "map": float(np.mean(by_relation)), "negatives": len(false)}


def average_precision(values: Floats, is_true: Bools) -> float:
    """The mean, over true items, of the precision among the items that are at least as high."""
    everything, true = np.sort(-values), np.sort(-values[is_true])
    hits, listed = (np.searchsorted(items, true, side="right") for items in (true, everything))
    return float(np.mean(hits / listed))


def calibration_error(confidence: Floats, is_true: Bools) -> float:
    """The gap between confidence and hit rate in ten bands, weighted by their size."""
    band = np.minimum((confidence * BANDS).astype(int), BANDS - 1)
    return float(np.abs(np.bincount(band, weights=confidence - is_true)).sum() / len(band))
