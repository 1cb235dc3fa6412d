"""Figures for telling true triples from false ones."""

import numpy as np
from scipy.ndimage import gaussian_filter1d

from kgcomplete.backends.scoring import edge_scores
from kgcomplete.graph.arrays import Bools, Floats, Ints, find, groups
from kgcomplete.graph.edges import forward_edges
from kgcomplete.graph.triples import TripleSet
from kgcomplete.inference.calibration import confidence_of
from kgcomplete.inference.predictor import Predictor

BANDS = 10
FOLDS = 10
# Thresholds are tried at this many quantiles, and each is judged with its neighbours.
CUTS = 100
SMOOTHING = 6.0


def ratings(predictor: Predictor, triples: Ints, embedding_only: bool = False) -> Floats:
    """Strengths or backend's scores: +inf for a known triple, -inf for an unknown relation."""
    facts = predictor.numbering.encode(triples)
    scored = facts[:, 1] >= 0
    edges, values = forward_edges(facts[scored]), np.full(len(triples), -np.inf)
    if embedding_only:
        values[scored] = edge_scores(predictor.learned.backend, edges)
    else:
        values[scored] = predictor.strength(edges)
        values[TripleSet(predictor.closed).contains(triples)] = np.inf
    return values


def classification_figures(
    predictor: Predictor, true: Ints, false: Ints, embedding_only: bool
) -> dict[str, float]:
    """Accuracy and MAP; and, unless `embedding_only`, how well the confidences hold."""
    triples = np.concatenate([true, false])
    is_true, relations = np.arange(len(triples)) < len(true), triples[:, 1]
    values = ratings(predictor, triples, embedding_only)
    # How many false triples a test holds for each true one is its author's choice, which no model
    # can know. So thresholds come from labels, but never from a triple's own.
    fold = np.random.default_rng(0).permutation(len(triples)) % FOLDS
    right = 0
    for number, rows in groups(fold):
        rest = fold != number
        cuts = thresholds(values[rest], relations[rest], is_true[rest], relations[rows])
        right += int(((values[rows] > cuts) == is_true[rows]).sum())
    by_relation = [
        average_precision(values[rows], is_true[rows])
        for _, rows in groups(relations)
        if is_true[rows].any()
    ]
    figures = {"accuracy": right / len(triples), "map": float(np.mean(by_relation))}
    if not embedding_only:
        confidence = np.where(values == np.inf, 1.0, confidence_of(values))
        figures["accuracy_at_half"] = float(np.mean((confidence >= 0.5) == is_true))
        figures["calibration_error"] = calibration_error(confidence, is_true)
    return {**figures, "negatives": len(false)}


def thresholds(values: Floats, relations: Ints, is_true: Bools, wanted: Ints) -> Floats:
    """For each wanted relation, the value above which its labelled triples are best called true."""
    cuts = np.sort(values)[np.linspace(0, len(values) - 1, CUTS).astype(int)]
    cuts = np.append(-np.inf, np.minimum(cuts, np.finfo(float).max))
    labelled, row = np.unique(relations, return_inverse=True)
    # Raising a threshold to a triple's value gains one if it is false and loses one if it is true.
    gains = np.zeros((len(labelled) + 1, len(cuts) + 1))
    np.add.at(gains, (row, np.searchsorted(cuts, values)), np.where(is_true, -1, 1))
    # The last row, all relations together, breaks ties and serves those without labels.
    gains += gains.sum(axis=0) / len(values)
    totals = gaussian_filter1d(gains[:, :-1].cumsum(axis=1), SMOOTHING, axis=1, mode="nearest")
    return cuts[totals.argmax(axis=1)[find(labelled, wanted)]]


def average_precision(values: Floats, is_true: Bools) -> float:
    """The mean, over true items, of the precision among the items that are at least as high."""
    everything, true = np.sort(-values), np.sort(-values[is_true])
    hits, listed = (np.searchsorted(items, true, side="right") for items in (true, everything))
    return float(np.mean(hits / listed))


def calibration_error(confidence: Floats, is_true: Bools) -> float:
    """The gap between confidence and hit rate in ten bands, weighted by their size."""
    band = np.minimum((confidence * BANDS).astype(int), BANDS - 1)
    return float(np.abs(np.bincount(band, weights=confidence - is_true)).sum() / len(band))
