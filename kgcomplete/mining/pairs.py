"""Rules between two relations: a score and a kind for every pair of roles."""

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from kgcomplete.graph.arrays import Bools, Floats, Ints, run_starts
from kgcomplete.graph.results import RuleKind
from kgcomplete.mining.consistency import breaks_constraint
from kgcomplete.mining.counting import DOUBT, counted_score
from kgcomplete.mining.geometry import Geometry
from kgcomplete.mining.resemblance import likelihood
from kgcomplete.mining.roles import other_end
from kgcomplete.mining.survey import Survey
from kgcomplete.mining.table import KINDS, TWO_WAY, Rows, fill_counts, new_rows

ACCEPTABLE = 2 / 3
# From likelihood to score: a guess is listed if it is more likely than not, and is never as sure
# as a rule that nearly all of many facts bear out.
GUESS_SCORES = (0, 0.5, 1), (0, ACCEPTABLE, 0.8)
# A guess that reads a relation backwards, though the graph has a name for that, is scaled by this.
RESTATED = 0.25
# A guess below this is not called an implication, even in the whole ranking.
CONCEIVABLE = 0.02
# A rule holds both ways if the weaker way scores at least this share of the stronger.
BALANCE = 0.85
RELATED = 0.1
MIN_DISJOINT_FACTS = 10
# No relation is listed as implying more than this many others, which bounds the pruning.
MAX_HEADS = 30


class Pairs:
    """All matrices are indexed [body role, head role], and stay the same if both are reversed."""

    def __init__(self, survey: Survey) -> None:
        self._survey = survey
        graph, stated = survey.graph, survey.stated
        self.counted = self._count(survey.overlaps.pairs, graph.role_sizes)
        if stated is not graph:
            from_stated = self._count(survey.stated_overlaps.pairs, stated.role_sizes)
            self.counted = np.minimum(self.counted, from_stated)
        self._guessed = np.interp(likelihood(survey), *GUESS_SCORES).astype(np.float32)
        self._guessed[self._is_restatement() | self._joins_named_inverses()] *= RESTATED
        self.score = np.maximum(self.counted, self._guessed)
        has_facts = graph.role_sizes > 0
        self._is_open = ~survey.entailed & has_facts & has_facts[:, None]
        self._is_acceptable = self._acceptable()

    def acceptable(self) -> Rows:
        """The rules that a user could accept; of a two-way rule, one way."""
        is_better = self._is_acceptable & ~(self._is_acceptable.T & self._is_weaker_way())
        return self._rows(is_better)

    def related(self) -> Rows:
        """Relations that overlap or look alike, though neither was found to imply the other."""
        is_rule = self._is_acceptable | ~self._is_open
        is_related = (self.score >= RELATED) & ~is_rule & ~is_rule.T & ~self._is_weaker_way()
        return self._rows(is_related & ~self._is_same_relation(), RuleKind.RELATED)

    def disjoint(self) -> Rows:
        """Relations that share no pair and do not look alike, scored by how far apart they lie."""
        sizes = self._survey.graph.role_sizes
        is_apart = self._is_open & (self._survey.overlaps.pairs == 0) & (self.score < CONCEIVABLE)
        is_apart &= (sizes >= MIN_DISJOINT_FACTS) & ~self._is_same_relation()
        rows = self._rows(is_apart & is_apart.T & ~self._is_weaker_way(), RuleKind.DISJOINT)
        cases = np.minimum(rows["body_size"], sizes[rows["head"]])
        rows["score"] = rows["angle"] / 90 * cases / (cases + DOUBT)
        rows["new_triples"] = 0
        return rows

    def everything(self) -> Rows:
        """Every implication that the axioms do not give, under the kind that fits it best."""
        rows = self._rows(self._is_open)
        pair = rows["body"][:, 0], rows["head"]
        is_weak = (rows["score"] < ACCEPTABLE) & (
            self._guessed[pair] < np.maximum(self.counted[pair], CONCEIVABLE)
        )
        is_near = (rows["support"] > 0) | (self.score.T[pair] >= CONCEIVABLE)
        rows["kind"][is_weak & is_near] = KINDS.index(RuleKind.RELATED)
        rows["kind"][is_weak & ~is_near] = KINDS.index(RuleKind.DISJOINT)
        return rows

    def representatives(self) -> Bools:
        """Of each set of relations that are equivalent or inverse, the one most often stated."""
        is_alike = self._survey.entailed & self._survey.entailed.T
        is_alike |= self._is_two_way() & self._is_acceptable & (self.counted >= ACCEPTABLE)
        links = csr_array(is_alike[::2, ::2] | is_alike[1::2, ::2])
        groups, sizes = connected_components(links)[1], self._survey.stated.role_sizes[::2]
        order = np.lexsort((-sizes, groups))
        is_first = np.zeros(len(sizes), dtype=bool)
        is_first[order[run_starts(groups[order])]] = True
        return is_first & (sizes > 0)

    def _count(self, shared: Floats, sizes: Ints) -> Floats:
        confidence = shared / np.maximum(sizes, 1).astype(np.float32)[:, None]
        return counted_score(confidence, sizes[:, None], np.arange(len(sizes)), self._survey.graph)

    def _is_restatement(self) -> Bools:
        is_backwards = np.arange(len(self.counted)) % 2 == 1
        is_crossed = is_backwards[:, None] != is_backwards
        has_inverse = (is_crossed & (np.minimum(self.counted, self.counted.T) >= ACCEPTABLE)).any(1)
        return is_crossed & (has_inverse[:, None] | has_inverse)

    def _joins_named_inverses(self) -> Bools:
        """Authors who declare two names for the two directions do not mean them to be the same."""
        roles, entailed = np.arange(len(self.counted)), self._survey.entailed
        is_mirror = (entailed & entailed.T)[roles ^ 1]
        has_named_inverse = (is_mirror & (roles[:, None] % 2 == roles % 2)).any(axis=1)
        return is_mirror & has_named_inverse[:, None]

    def _acceptable(self) -> Bools:
        graph = self._survey.graph
        is_acceptable = self._is_open & (self.score >= ACCEPTABLE)
        # A link from an entity to itself is its own mirror image, and shows no symmetry.
        loops = np.bincount(graph.roles[graph.anchors == graph.answers], minlength=graph.role_count)
        mostly_loops = np.flatnonzero(2 * loops > graph.role_sizes)
        is_acceptable[mostly_loops, mostly_loops ^ 1] = False
        for body in np.flatnonzero(is_acceptable.sum(axis=1) > MAX_HEADS):
            ranked = np.argsort(-self.score[body] * is_acceptable[body], kind="stable")
            is_acceptable[body, ranked[MAX_HEADS:]] = False

        bodies, heads = _forward_heads(is_acceptable)
        rows = new_rows(bodies[:, None], heads, RuleKind.IMPLIES)
        is_broken = breaks_constraint(self._survey, rows)
        is_acceptable[bodies[is_broken], heads[is_broken]] = False
        return is_acceptable & other_end(is_acceptable)

    def _is_two_way(self) -> Bools:
        is_close = self._is_open & (self.score >= BALANCE * self.score.T)
        is_close &= self._is_acceptable == self._is_acceptable.T
        return is_close & is_close.T

    def _is_weaker_way(self) -> Bools:
        relations = np.arange(len(self.score)) // 2
        is_later = relations[:, None] > relations
        return (self.score < self.score.T) | ((self.score == self.score.T) & is_later)

    def _is_same_relation(self) -> Bools:
        relations = np.arange(len(self.score)) // 2
        return relations[:, None] == relations

    def _rows(self, is_wanted: Bools, kind: RuleKind | None = None) -> Rows:
        graph, overlaps = self._survey.graph, self._survey.overlaps
        pair = bodies, heads = _forward_heads(is_wanted)
        rows = new_rows(bodies[:, None], heads, kind or RuleKind.IMPLIES)
        fill_counts(rows, overlaps.pairs[pair], graph.role_sizes[bodies], overlaps.answered[pair])
        fill_geometry(rows, self._survey.geometry, bodies, heads)
        rows["score"] = self.score[pair]
        role, x, y = graph.pairs(np.arange(graph.role_count), 1)
        rows["example"] = np.column_stack([x, y])[np.searchsorted(role, bodies)]
        if not kind:
            name_kinds(rows, self._is_two_way()[pair])
        return rows


def fill_geometry(rows: Rows, geometry: Geometry, bodies: Ints, heads: Ints) -> None:
    """Set angle and imb."""
    rows["angle"] = np.degrees(geometry.angle[bodies, heads])
    rows["imb"] = geometry.imb(bodies, heads)


def name_kinds(rows: Rows, is_two_way: Bools) -> None:
    """Tell equivalences, inverses and symmetries from plain implications."""
    bodies = rows["body"][:, 0]
    rows["kind"][is_two_way] = np.take(TWO_WAY, bodies[is_two_way] % 2)
    rows["kind"][is_two_way & (bodies == rows["head"] + 1)] = KINDS.index(RuleKind.SYMMETRIC)


def _forward_heads(is_wanted: Bools) -> tuple[Ints, Ints]:
    bodies, relations = np.nonzero(is_wanted[:, ::2])
    return bodies, 2 * relations
