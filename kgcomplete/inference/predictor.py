"""The one source of confidence for every command."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import block_diag, csr_array

from kgcomplete.backends import Backend
from kgcomplete.graph.arrays import Floats, Ints, batches, find, spread
from kgcomplete.graph.edges import Adjacency, as_facts, forward_edges
from kgcomplete.graph.numbering import Numbering
from kgcomplete.graph.triples import TripleSet, no_triples, without
from kgcomplete.inference.calibration import Calibration
from kgcomplete.inference.features import Evidence
from kgcomplete.inference.judge import Judge
from kgcomplete.inference.path_rules import PathRules
from kgcomplete.inference.profiles import Profiles
from kgcomplete.logic.guard import Guard
from kgcomplete.logic.ontology import Ontology
from kgcomplete.training.split import index

ROWS_PER_BATCH = 1 << 18
_NONE = no_triples()


@dataclass(frozen=True)
class Learned:
    """Everything that fitting learns."""

    numbering: Numbering
    facts: Ints
    """What the backend was trained on, in row numbers."""
    backend: Backend
    rules: PathRules
    judge: Judge
    calibration: Calibration
    profiles: Profiles


class Predictor:
    """Gives each triple a *strength*, which `calibration.confidence_of` turns into a confidence."""

    def __init__(
        self,
        learned: Learned,
        ontology: Ontology,
        closed: Ints,
        type_id: int,
        rejected: Ints = _NONE,
    ) -> None:
        """`rejected` triples are never guessed, nor is anything that implies one."""
        self.rejected = without(rejected, closed) if len(rejected) else rejected
        self.learned, self.numbering = learned, learned.numbering
        self.ontology, self.closed = ontology, closed
        self._type_relation = int(find(self.numbering.relations, np.array(type_id)))

    @cached_property
    def evidence(self) -> Evidence:
        """What there is to say about any triple."""
        learned = self.learned
        graph = index(learned.facts, self.numbering)
        return Evidence(learned.backend, graph, learned.rules, learned.profiles)

    def free_memory(self) -> None:
        """Let go of the indexes, which are larger than the graph, until they are needed again."""
        for name in ("evidence", "known"):
            vars(self).pop(name, None)

    @cached_property
    def known(self) -> Adjacency:
        """The stated and entailed facts."""
        facts = self.numbering.encode_known(self.closed)
        same = len(facts) == len(self.learned.facts)
        return self.evidence.graph if same else index(facts, self.numbering)

    def own_strength(self, edges: Ints, path_features: Floats) -> Floats:
        """From the evidence for the triples themselves; -inf for those that cannot be true."""
        facts, graph = as_facts(edges), self.evidence.graph
        features = self.evidence.features(edges, path_features)
        verdicts = self.learned.judge.verdicts(features, facts[:, 1]).mean(axis=0, dtype=float)
        strength = self.learned.calibration.strength(verdicts, facts[:, 1])
        is_loop = (facts[:, 0] == facts[:, 2]) & (facts[:, 0] != self.numbering.stranger)
        strength[is_loop & ~graph.reflexive[edges[:, 1]]] = -np.inf
        strength[graph.role_sizes[edges[:, 1]] == 0] = -np.inf
        if len(self.rejected):
            strength[self._refuted.contains(facts)] = -np.inf
        return strength

    def strength(self, edges: Ints, path_features: Floats | None = None) -> Floats:
        """The most that any triple has which implies this one, so no parent is below its child."""
        facts = as_facts(edges)
        strength = np.full(len(edges), -np.inf)
        counts = self._premise_counts(facts)
        alone = counts == 1
        if path_features is None:
            path_features = self.evidence.path_features(edges[alone])
        else:
            path_features = path_features[alone]
        strength[alone] = self._allowed_strength(edges[alone], path_features)
        shared = np.flatnonzero(~alone)
        for part in batches(counts[shared], ROWS_PER_BATCH):
            owner, _, values = self._rated_premises(edges[shared[part]])
            np.maximum.at(strength, shared[part][owner], values)
        return strength

    def premises(self, facts: Ints) -> tuple[Ints, Ints, Floats]:
        """What implies each fact, itself included: the fact's row, the premise and its strength."""
        return self._rated_premises(forward_edges(facts))

    def _rated_premises(self, edges: Ints) -> tuple[Ints, Ints, Floats]:
        # Premises keep their edge's direction, so that one walk serves all of a query's answers.
        owner, premises = self._implying(edges)
        facts = as_facts(premises)
        keys = self.evidence.graph.keys_of(facts)
        _, once, position = np.unique(keys, return_index=True, return_inverse=True)
        rated = premises[once]
        strength = self._allowed_strength(rated, self.evidence.path_features(rated))
        return owner, facts, strength[position]

    def _implying(self, edges: Ints) -> tuple[Ints, Ints]:
        owner = np.arange(len(edges))
        if self._type_relation >= 0:
            is_type = edges[:, 1] // 2 == self._type_relation
            classes = np.where(is_type, as_facts(edges)[:, 2], self.numbering.stranger)
            owner, subclass = _members(self._subclasses, classes)
            edges, rows = edges[owner], np.flatnonzero(is_type[owner])
            edges[rows, np.where(edges[rows, 1] % 2, 0, 2)] = subclass[rows]
        row, role = _members(self._subroles, edges[:, 1])
        return owner[row], np.column_stack([edges[row, 0], role, edges[row, 2]])

    @cached_property
    def _refuted(self) -> TripleSet:
        edges = forward_edges(self.numbering.encode_known(self.rejected))
        return TripleSet(as_facts(self._implying(edges)[1]))

    def _allowed_strength(self, edges: Ints, path_features: Floats) -> Floats:
        strength = self.own_strength(edges, path_features)
        facts = as_facts(edges)
        rows = np.flatnonzero(self.numbering.is_known(facts))
        strength[rows[self.guard.breaks(self.numbering.decode(facts[rows]))]] = -np.inf
        return strength

    def _premise_counts(self, facts: Ints) -> Ints:
        counts = np.diff(self._subroles.indptr)[2 * facts[:, 1]].astype(np.int64)
        is_type = facts[:, 1] == self._type_relation
        if is_type.any():
            counts[is_type] *= np.diff(self._subclasses.indptr)[facts[is_type, 2]]
        return counts

    @cached_property
    def guard(self) -> Guard:
        """Tells which triples would break a constraint."""
        return self.ontology.guard(self.closed)

    @cached_property
    def _subroles(self) -> csr_array:
        return csr_array(self.learned.backend.order.T)

    @cached_property
    def _subclasses(self) -> csr_array:
        order = self.ontology.class_order(self.numbering.entities)
        return csr_array(block_diag([order.T, [[True]]]))  # The last row is the stranger's.


def _members(sets: csr_array, rows: Ints) -> tuple[Ints, Ints]:
    owner, position = spread(sets.indptr[rows], sets.indptr[rows + 1] - sets.indptr[rows])
    return owner, sets.indices[position].astype(np.int64)
