"""The search for confident guesses among all the queries that may lack an answer."""

from collections.abc import Callable, Iterator

import numpy as np

from kgcomplete.graph.arrays import Ints, batches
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

Anchors = dict[int, np.ndarray]
"""For some roles, the entities to ask about."""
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
        self._done = self._total = 0

    def run(self) -> Ints:
        """The guesses, as triples."""
        scouts, rest = self._queries()
        self._total = sum(map(len, [*scouts.values(), *rest.values()]))
        self._ask(scouts, candidates.for_completion)
        for role in sorted(rest, key=lambda role: -self._best_of_role[role]):
            is_barren = self._best_of_role[role] < BARREN * self._floor
            shortlists = candidates.by_strongest_paths if is_barren else candidates.for_completion
            self._ask({role: rest[role]}, shortlists)
        return unique_triples(self._kept)

    def _queries(self) -> tuple[Anchors, Anchors]:
        """Those to ask first, which for most roles are all, and the rest."""
        anchors, roles = candidates.open_queries(self._predictor.evidence)
        by_role = np.split(anchors, np.searchsorted(roles, np.arange(1, len(self._ceilings))))
        scouts, rest, random = {}, {}, np.random.default_rng(0)
        # The most promising relations go first, so that a full list of `top` can spare the rest.
        for role in np.argsort(-self._ceilings, kind="stable").tolist():
            if self._ceilings[role] >= self._floor:
                scouts[role] = own = by_role[role].astype(np.int32)
                if len(own) > MANY_QUERIES:
                    is_scout = random.random(len(own)) < SCOUTS / len(own)
                    scouts[role], rest[role] = own[is_scout], own[~is_scout]
        return scouts, rest

    def _ask(self, queries: Anchors, shortlists: Shortlists) -> None:
        evidence, known = self._predictor.evidence, self._predictor.known
        anchors = np.concatenate([np.empty(0, dtype=np.int64), *queries.values()])
        roles = np.repeat(list(queries), list(map(len, queries.values())))
        for part in batches(np.ones(len(anchors)), QUERIES_PER_BATCH):
            if self._ceilings[roles[part.start]] < self._floor:
                break
            for found in shortlists(evidence, known, anchors[part], roles[part]):
                self._rate(found)
                done = self._done + part.start + found.query.max(initial=0)
                self._progress("Looking for missing facts", done / self._total)
        self._done += len(anchors)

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
