"""The ranking protocol."""

from dataclasses import dataclass

import numpy as np

from kgcomplete.backends.scoring import answer_scores, mean_ranks, rule_out
from kgcomplete.graph.arrays import Floats, Ints, distinct, find, matches
from kgcomplete.graph.edges import Adjacency, both_ways
from kgcomplete.inference.answers import rate_shortlists
from kgcomplete.inference.predictor import Predictor

# Above any backend's score, and a power of two, so that multiples are exact in float32.
TIER = float(1 << 24)


@dataclass(frozen=True)
class Ranks:
    """Two ranks per test triple: first every tail's, then every head's."""

    filtered: Floats
    raw: Floats
    unseen: int


def ranking_figures(ranks: Floats) -> dict[str, float]:
    """MRR, hits and the median rank."""
    hits = {f"hits@{k}": float(np.mean(ranks <= k)) for k in (1, 3, 10)}
    return {"mrr": float(np.mean(1 / ranks)), **hits, "median_rank": float(np.median(ranks))}


def rank(predictor: Predictor, test: Ints, true: Ints, embedding_only: bool) -> Ranks:
    """Rank both ends of each test triple among all entities, `true` triples being filtered out.

    Names without facts are ranked too: each is one more column with the stranger's scores.
    """
    numbering, graph = predictor.numbering, predictor.evidence.graph
    entities = _with_new(numbering.entities, test[:, ::2])
    relations = _with_new(numbering.relations, test[:, 1])
    facts = _renumber(test, entities, relations)
    truth = Adjacency(
        _renumber(np.concatenate([test, true]), entities, relations), len(entities), len(relations)
    )
    anchors, roles, answers = both_ways(facts).T
    row_of = np.minimum(np.arange(len(entities)), numbering.stranger)

    # A relation that the model never saw scores all answers alike.
    raw = np.full(len(anchors), (len(entities) + 1) / 2)
    filtered = raw - (truth.ranges(anchors, roles)[1] - 1) / 2
    asked = np.flatnonzero(roles < graph.role_count)
    anchor_rows, asked_roles = row_of[anchors[asked]], roles[asked]
    leaders = None if embedding_only else _Leaders(predictor, anchor_rows, asked_roles)
    for rows, scores in answer_scores(predictor.learned.backend, anchor_rows, asked_roles):
        scores = scores.cpu()
        rule_out(scores, anchor_rows[rows], asked_roles[rows], graph)
        if leaders:
            leaders.move_up(scores.numpy(), rows)
        scores = scores[:, row_of] if len(entities) > numbering.stranger else scores[:, :-1]
        edge = asked[rows]
        skipped = truth.follow(anchors[edge], roles[edge])
        filtered[edge], raw[edge] = mean_ranks(scores, answers[edge], skipped)
    unseen = ~numbering.is_known(numbering.encode(test))
    return Ranks(filtered, raw, int(unseen.sum()))


class _Leaders:
    """What goes before the backend's order: known answers, then the rated shortlist."""

    def __init__(self, predictor: Predictor, anchors: Ints, roles: Ints) -> None:
        self._known, self._anchors, self._roles = predictor.known, anchors, roles
        count = self._known.role_count
        slots, self._query = np.unique(anchors * count + roles, return_inverse=True)
        self._rated = rate_shortlists(predictor, *np.divmod(slots, count))

    def move_up(self, scores: Floats, rows: Ints) -> None:
        """Rewrite a chunk of scores so that they sort as `predict` does."""
        known_row, known = self._known.follow(self._anchors[rows], self._roles[rows])
        row, entry = matches(self._rated.query, self._query[rows])
        strength = self._rated.strength[entry]
        known_level = len(row) + _levels(scores[known_row, known])
        level = np.where(strength > -np.inf, _levels(strength), -np.inf)
        scores[row, self._rated.edges[entry, 2]] = TIER * level
        scores[known_row, known] = TIER * known_level


def _levels(values: Floats) -> Ints:
    return np.unique(values, return_inverse=True)[1] + 1


def _with_new(known: Ints, named: Ints) -> Ints:
    named = distinct(named)
    return np.append(known, named[find(known, named) < 0])


def _renumber(triples: Ints, entities: Ints, relations: Ints) -> Ints:
    """Positions in the two lists, for the triples whose terms are all listed."""
    places = np.full((2, max(triples.max(), entities.max(), relations.max()) + 1), -1)
    places[0, entities], places[1, relations] = np.arange(len(entities)), np.arange(len(relations))
    facts = places[[0, 1, 0], triples]
    return facts[(facts >= 0).all(axis=1)]
