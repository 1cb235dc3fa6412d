"""The best new answers to queries: what `predict` lists and what `evaluate` ranks first."""

from dataclasses import dataclass

import numpy as np

from kgcomplete.graph.arrays import Floats, Ints
from kgcomplete.graph.triples import no_triples
from kgcomplete.inference import candidates
from kgcomplete.inference.predictor import Predictor


@dataclass(frozen=True)
class Answers:
    """Rated edges, sorted by the number of their query."""

    query: Ints
    edges: Ints
    strength: Floats


def rate_shortlists(predictor: Predictor, anchors: Ints, roles: Ints, at_least: int = 0) -> Answers:
    """Each query's shortlist, the stranger included, as the second stage rates it."""
    order = np.lexsort((anchors, roles))
    queries, edges = [order[:0]], [no_triples()]
    strengths: list[Floats] = [np.empty(0)]
    for found in candidates.for_ranking(
        predictor.evidence, predictor.known, anchors[order], roles[order], at_least
    ):
        queries.append(order[found.query])
        edges.append(found.edges)
        strengths.append(predictor.strength(found.edges, found.path_features))
    query = np.concatenate(queries)
    rows = np.argsort(query, kind="stable")
    return Answers(query[rows], np.concatenate(edges)[rows], np.concatenate(strengths)[rows])
