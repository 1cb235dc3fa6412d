"""The search for confident guesses among all the queries that may lack an answer."""

from collections.abc import Callable, Iterator

import numpy as np

from kgcomplete.graph.arrays import Ints, batches, groups
from kgcomplete.graph.edges import Adjacency, as_facts
from kgcomplete.graph.triples import no_triples, unique_triples
from kgcomplete.inference import candidates
from kgcomplete.inference.calibration import confidence_of
from kgcomplete.inference.features import Evidence
from kgcomplete.inference.predictor import Predictor
from kgcomplete.progress import Progress

QUERIES_PER_BATCH = 1 << 18
# Each guess is found from both ends, and some are dropped for breaking a constraint.
SPARE = 8
# A role with many queries is first tried on a random sample of them, the scouts.
MANY_QUERIES, SCOUTS = 1 << 14, 1 << 12
# The role is barren if no scout comes up to this share of the confidence that is asked for.
BARREN = 0.5

Shortlists = Callable[[Evidence, Adjacency, Ints, Ints], Iterator[candidates.Candidates]]


class Search:
    """Keeps the guesses that reach a floor. With `top`, the floor rises as better ones turn up."""

    def __init__(
        self, predictor: Predictor, floor: float, top: int | None, progress: Progress
    ) -> None:
        self._predictor, self._floor, self._progress = predictor, floor, progress
        self._room = None if top is None else SPARE * top + 1000
        self._kept, self._confidence = no_triples(), np.empty(0)
        self._ceilings = np.repeat(predictor.learned.calibration.ceilings(), 2)
        self._best_of_role = np.zeros(len(self._ceilings))
        anchors, roles = candidates.open_queries(predictor.evidence)
        # The most promising relations go first, so that a full list of `top` can spare the rest.
        hopeful = np.flatnonzero((self._ceilings >= floor)[roles])
        hopeful = hopeful[np.argsort(-self._ceilings[roles[hopeful]], kind="stable")]
        self._anchors, self._roles, self._done = anchors[hopeful], roles[hopeful], 0

    def run(self) -> Ints:
        """The guesses, as triples."""
        roles, sizes = self._roles, np.bincount(self._roles)
        chance = np.where(sizes > MANY_QUERIES, SCOUTS / np.maximum(sizes, 1), 1)
        is_scout = np.random.default_rng(0).random(len(roles)) < chance[roles]
        self._ask(np.flatnonzero(is_scout), candidates.for_completion)
        rest, best = np.flatnonzero(~is_scout), self._best_of_role
        for role, members in sorted(groups(roles[rest]), key=lambda group: -best[group[0]]):
            is_barren = best[role] < BARREN * self._floor
            self._ask(
                rest[members],
                candidates.by_strongest_paths if is_barren else candidates.for_completion,
            )
        return unique_triples(self._kept)

    def _ask(self, queries: Ints, shortlists: Shortlists) -> None:
        predictor = self._predictor
        for part in batches(np.ones(len(queries)), QUERIES_PER_BATCH):
            anchors, roles = self._anchors[queries[part]], self._roles[queries[part]]
            if self._ceilings[roles[0]] < self._floor:
                break
            for found in shortlists(predictor.evidence, predictor.known, anchors, roles):
                self._rate(found)
                done = self._done + part.start + found.query.max(initial=0)
                self._progress("Looking for missing facts", done / len(self._roles))
        self._done += len(queries)

    def _rate(self, found: candidates.Candidates) -> None:
        predictor = self._predictor
        rating = confidence_of(predictor.own_strength(found.edges, found.path_features))
        np.maximum.at(self._best_of_role, found.edges[:, 1], rating)
        sure = rating >= self._floor
        triples = predictor.numbering.decode(as_facts(found.edges[sure]))
        allowed = ~predictor.guard.breaks(triples)
        self._kept = np.concatenate([self._kept, triples[allowed]])
        self._confidence = np.append(self._confidence, rating[sure][allowed])
        if self._room is not None and len(self._kept) > self._room:
            best = np.argsort(-self._confidence, kind="stable")[: self._room]
            self._kept, self._confidence = self._kept[best], self._confidence[best]
            self._floor = self._confidence[-1]
