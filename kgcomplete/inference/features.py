"""The evidence about a triple, as numbers. It is the same from whichever end the triple is seen."""

from functools import cached_property

import numpy as np
import torch

from kgcomplete.backends import Backend
from kgcomplete.backends.scoring import answer_scores, edge_scores
from kgcomplete.graph.arrays import Floats, Ints, groups, spread
from kgcomplete.graph.edges import Adjacency, as_facts
from kgcomplete.inference.kinds import AFFINITY_FEATURES, Kinds
from kgcomplete.inference.likeness import LIKENESS_FEATURES, Likeness
from kgcomplete.inference.path_evidence import PATH_FEATURES, path_evidence
from kgcomplete.inference.path_rules import PathRules
from kgcomplete.inference.profiles import Profiles
from kgcomplete.inference.traits import Holders
from kgcomplete.inference.walking import Walker

# An answer's score is set against those of the role's commonest answers, not of every entity.
RIVALS = 256
QUERY_FEATURES = 12 + AFFINITY_FEATURES
END_FEATURES = QUERY_FEATURES + AFFINITY_FEATURES + 1 + LIKENESS_FEATURES
FEATURES = 2 * END_FEATURES + PATH_FEATURES + 3
# Columns that order answers sensibly before anything is learned: score against rivals, per end.
PRIOR_COLUMNS = (0, END_FEATURES)


class Evidence:
    """A backend and the graph that it was trained on."""

    def __init__(
        self, backend: Backend, graph: Adjacency, rules: PathRules, profiles: Profiles
    ) -> None:
        self.backend, self.graph, self.rules, self.profiles = backend, graph, rules, profiles

    @cached_property
    def walker(self) -> Walker:
        """Follows the path rules."""
        return Walker(self.graph, self.rules)

    @cached_property
    def kinds(self) -> Kinds:
        """Which roles and values go together."""
        return Kinds(self.graph)

    def common_answers(self, role: int, limit: int) -> Ints:
        """The entities that most often answer the role."""
        answers, starts = self._answers_by_frequency
        return answers[starts[role] : starts[role + 1]][:limit]

    def path_features(self, edges: Ints) -> Floats:
        """The path evidence for given edges."""
        slots, query = np.unique(self._slots(edges[:, 0], edges[:, 1]), return_inverse=True)
        order = np.argsort(query, kind="stable")
        features = np.empty((len(edges), PATH_FEATURES), dtype=np.float32)
        for part, paths in path_evidence(self.walker, *np.divmod(slots, self.graph.role_count)):
            rows = order[slice(*np.searchsorted(query, [part.start, part.stop], sorter=order))]
            features[rows] = paths.features(query[rows] - part.start, edges[rows, 2])
        return features

    def features(self, edges: Ints, path_features: Floats) -> Floats:
        """`[n, FEATURES]`, head's side first."""
        heads, relations, tails = as_facts(edges).T
        score = edge_scores(self.backend, edges)
        links = self.graph.links(heads, tails)[1]
        features = np.empty((len(edges), FEATURES), dtype=np.float32)
        self._describe_end(features[:, :END_FEATURES], heads, 2 * relations, tails, score)
        self._describe_end(features[:, END_FEATURES:], tails, 2 * relations + 1, heads, score)
        features[:, 2 * END_FEATURES : -3] = path_features
        features[:, -3:] = np.column_stack([_soften(score), np.log1p(links), heads == tails])
        return features

    def _describe_end(
        self, out: Floats, anchors: Ints, roles: Ints, answers: Ints, score: Floats
    ) -> None:
        """How the answer compares with the query's others, and whether the query lacks one."""
        slots, query = np.unique(self._slots(anchors, roles), return_inverse=True)
        described = self._describe_queries(*np.divmod(slots, self.graph.role_count))[query]
        rivals, known_total, known_mean = described[:, :3].T
        has_answers = described[:, 3] > 0
        out[:, 0] = _soften(score - rivals)
        out[:, 1] = _soften(score - known_total) * has_answers
        out[:, 2] = _soften(score - known_mean) * has_answers
        out[:, 3:QUERY_FEATURES] = described[:, 3:]
        wanted = self._holders.trait(roles, answers)
        out[:, QUERY_FEATURES:END_FEATURES] = np.column_stack(
            [
                self.kinds.affinity(anchors, roles, answers),
                self.profiles.expectation(self._holders, anchors, wanted),
                self._likeness.to_known(anchors, roles, answers),
            ]
        )

    def _describe_queries(self, anchors: Ints, roles: Ints) -> Floats:
        count = self.graph.ranges(anchors, roles)[1]
        degree = self.graph.degree[anchors]
        askers = self._askers[roles]
        # Good and Turing: if many queries have one more answer, this one may have lost one.
        capped = np.minimum(count, self._answer_counts.shape[1] - 2)
        one_more = (capped + 1) * self._answer_counts[roles, capped + 1] + 0.1
        columns = [
            self._rival_mass(anchors, roles),
            *self._known_scores(anchors, roles, count),
            np.log1p(count),
            count == 0,
            np.log1p(degree),
            degree == 0,
            np.log(one_more / (self._answer_counts[roles, capped] + 1)),
            np.log1p(askers),
            np.log((self.graph.role_sizes[roles] + 1) / (askers + 1)),
            self.graph.reflexive[roles],
            self.kinds.affinity(anchors, roles),
            self.profiles.expectation(self._holders, anchors, self._holders.trait(roles)),
        ]
        return np.column_stack(columns).astype(np.float32)

    def _rival_mass(self, anchors: Ints, roles: Ints) -> Floats:
        """The log-sum-exp of each query's scores for the role's commonest answers."""
        mass = np.zeros(len(anchors), dtype=np.float32)
        for role, members in groups(roles):
            rivals = self.common_answers(role, RIVALS)
            if len(rivals):
                for rows, scores in answer_scores(
                    self.backend, anchors[members], roles[members], rivals
                ):
                    mass[members[rows]] = torch.logsumexp(scores, dim=1).cpu().numpy()
        return mass

    def _known_scores(self, anchors: Ints, roles: Ints, count: Ints) -> tuple[Floats, Floats]:
        """The log-sum-exp and the mean of the scores of (the first of) the known answers."""
        taken = np.minimum(count, 16)
        query, position = spread(self.graph.ranges(anchors, roles)[0], taken)
        edges = np.column_stack([anchors[query], roles[query], self.graph.answers[position]])
        scores = edge_scores(self.backend, edges)
        mean = np.bincount(query, scores, minlength=len(anchors)) / np.maximum(taken, 1)
        weights = np.exp(np.minimum(scores - mean[query], 50))
        total = np.bincount(query, weights, minlength=len(anchors)) * count / np.maximum(taken, 1)
        return mean + np.log(np.maximum(total, 1)), mean

    def _slots(self, anchors: Ints, roles: Ints) -> Ints:
        return anchors * self.graph.role_count + roles

    @cached_property
    def _holders(self) -> Holders:
        return Holders(self.graph, self.profiles.traits)

    @cached_property
    def _likeness(self) -> Likeness:
        return Likeness(self.backend, self.graph)

    @cached_property
    def _askers(self) -> Ints:
        """For each role, how many entities have it."""
        return np.bincount(self.graph.slots[1], minlength=self.graph.role_count)

    @cached_property
    def _answer_counts(self) -> Ints:
        """`[role, k]`: how many entities have k answers. Column 0 counts all the others."""
        _, roles, counts = self.graph.slots
        table = np.zeros((self.graph.role_count, 8), dtype=np.int64)
        np.add.at(table, (roles, np.minimum(counts, table.shape[1] - 1)), 1)
        table[:, 0] = self.graph.entity_count - self._askers
        return table

    @cached_property
    def _answers_by_frequency(self) -> tuple[Ints, Ints]:
        entities, roles, counts = self.graph.slots
        order = np.argsort((roles ^ 1) * (counts.max(initial=0) + 1) - counts, kind="stable")
        starts = np.searchsorted(roles[order] ^ 1, np.arange(self.graph.role_count + 1))
        return entities[order], starts


def _soften(scores: Floats) -> Floats:
    """Keep the order and the scale near 0, but draw in the long tails."""
    return np.arcsinh(scores / 4) * 4
