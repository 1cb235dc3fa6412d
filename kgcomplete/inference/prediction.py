"""Answering queries: what is known first, then the best guesses."""

import numpy as np

from kgcomplete.backends.scoring import edge_scores
from kgcomplete.graph.arrays import Floats, Ints, matches, place_in_run
from kgcomplete.graph.edges import as_facts, forward_edges, reverse
from kgcomplete.graph.results import Findings, Origin
from kgcomplete.inference.answers import rate_shortlists
from kgcomplete.inference.calibration import confidence_of
from kgcomplete.inference.predictor import Predictor

OPEN = -1
"""The place in a query that is asked for."""


def answer_queries(
    predictor: Predictor | None, known: Findings, queries: Ints, top: int
) -> Findings:
    """Up to `top` answers per query, from the `known` triples and then from the model."""
    # The queries that are repeated most tend to have many answers, and so to cost the most.
    queries, asked = np.unique(queries, axis=0, return_inverse=True)
    query, row = _matching(known.triples, queries)
    found, order_within = known[row], np.zeros(len(row))
    if predictor:
        facts = predictor.numbering.encode(found.triples)
        scored = facts[:, 1] >= 0
        order_within[scored] = edge_scores(predictor.learned.backend, forward_edges(facts[scored]))
        guessed_query, triples, strength = _guesses(predictor, queries, top)
        found = Findings.join(
            found, Findings.of(triples, Origin.PREDICTED, confidence_of(strength))
        )
        query, order_within = np.append(query, guessed_query), np.append(order_within, strength)
    order = np.lexsort((-order_within, found.origin == Origin.PREDICTED, query))
    best = order[place_in_run(query[order]) < top]
    return found[best[matches(query[best], asked.ravel())[1]]]


def _matching(triples: Ints, queries: Ints) -> tuple[Ints, Ints]:
    """Pairs of a query and a triple that fits it."""
    span = max(triples.max(initial=0), queries.max(initial=0)) + 1
    pairs = []
    for open_place, (a, b) in enumerate([(1, 2), (0, 2), (0, 1)]):
        asking = np.flatnonzero(queries[:, open_place] == OPEN)
        wanted = queries[asking, a] * span + queries[asking, b]
        order = np.argsort(wanted)
        row, position = matches(wanted[order], triples[:, a] * span + triples[:, b])
        pairs.append(np.stack([asking[order[position]], row]))
    query, row = np.concatenate(pairs, axis=1)
    return query, row


def _guesses(predictor: Predictor, queries: Ints, top: int) -> tuple[Ints, Ints, Floats]:
    """For each guess that is possible at all: its query, its triple and its strength."""
    numbering = predictor.numbering
    facts = numbering.encode(queries)
    ends = np.flatnonzero(facts[:, 1] >= 0)
    asked = forward_edges(facts[ends])
    asked = np.where(queries[ends, :1] == OPEN, reverse(asked), asked)
    rated = rate_shortlists(predictor, asked[:, 0], asked[:, 1], top)

    count = len(numbering.relations)
    pairs = np.repeat(np.flatnonzero(queries[:, 1] == OPEN), count)
    every = np.column_stack([facts[pairs, 0], np.arange(len(pairs)) % count * 2, facts[pairs, 2]])
    is_new = ~predictor.known.contains(every)

    owner = np.append(ends[rated.query], pairs[is_new])
    found = as_facts(np.concatenate([rated.edges, every[is_new]]))
    rating = np.append(rated.strength, predictor.strength(every[is_new]))
    # The stranger may stand for a term of the query, but is never an answer.
    is_asked = queries[owner] == OPEN
    possible = (rating > -np.inf) & ~(is_asked & (found == numbering.stranger))[:, ::2].any(axis=1)
    found[:, ::2] = np.minimum(found[:, ::2], numbering.stranger - 1)
    triples = np.where(is_asked, numbering.decode(found), queries[owner])
    return owner[possible], triples[possible], rating[possible]
