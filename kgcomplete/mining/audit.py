"""The user's own axioms, counted on the stated facts alone."""

import numpy as np

from kgcomplete.graph.arrays import Bools, Ints, find
from kgcomplete.graph.edges import as_facts
from kgcomplete.graph.results import Rule, RuleKind
from kgcomplete.logic.rule_checks import converse
from kgcomplete.mining.counting import count
from kgcomplete.mining.overlaps import functionality
from kgcomplete.mining.pairs import ACCEPTABLE, fill_geometry, name_kinds
from kgcomplete.mining.roles import RoleIndex
from kgcomplete.mining.survey import Survey, largest
from kgcomplete.mining.table import KINDS, NO_STEP, TWO_WAY, Rows, new_rows

MIN_CASES = 10
MIN_STATED = 3
RARELY = 0.25
# A relation with at least this many anchors for each fact is taken to have one answer.
SINGLE_VALUED = 0.9


def audit(survey: Survey) -> Rows:
    """Each declared rule between relations that have facts: doubtful ones, then by score."""
    graph, relations = survey.stated, survey.numbering.relations
    known = set(relations.tolist())
    rules = [
        rule
        for rule in survey.ontology.axioms.rules
        if known >= {rule.head, *(step.relation for step in rule.body)}
    ]
    rows = _as_rows(rules, relations)
    place = {rule: row for row, rule in enumerate(rules) if len(rule.body) == 1}
    way_back = np.array([place.get(converse(r), -1) if r in place else -1 for r in rules], int)
    name_kinds(rows, way_back >= 0)
    rows["doubtful"] = _is_doubtful(graph, rows, count(graph, rows))
    _add_geometry(survey, rows)

    # Of an axiom that holds both ways, show the doubtful way, or else the better attested one.
    rows["new_triples"] += np.isin(rows["kind"], TWO_WAY) * rows["new_triples"][way_back]
    order = np.lexsort((-rows["body_size"], -rows["score"], ~rows["doubtful"]))
    rank = np.argsort(order)
    is_shown = (way_back < 0) | (rank <= rank[way_back])
    return rows[order[is_shown[order]]]


def _as_rows(rules: list[Rule], relations: Ints) -> Rows:
    steps = max([2, *(len(rule.body) for rule in rules)])
    bodies = np.full((len(rules), steps), NO_STEP)
    for body, rule in zip(bodies, rules, strict=True):
        terms, inverted = np.array(rule.body).T
        body[: len(terms)] = 2 * find(relations, terms) + inverted
    heads = 2 * find(relations, np.array([rule.head for rule in rules], dtype=np.int64))
    rows = new_rows(bodies, heads, RuleKind.IMPLIES, steps)
    rows["kind"][bodies[:, 1] != NO_STEP] = KINDS.index(RuleKind.CHAIN)
    return rows


def _is_doubtful(graph: RoleIndex, rows: Rows, answered: Ints) -> Bools:
    """A low confidence alone is no sign: many authors never state what an axiom gives."""
    size, support = rows["body_size"], rows["support"]
    is_rare = (size >= MIN_CASES) & (rows["confidence"] < RARELY)
    is_tested = (size >= MIN_CASES) & (graph.role_sizes[rows["head"]] >= MIN_CASES)
    votes = np.where(rows["score"] >= ACCEPTABLE, 1, -1) * is_tested
    is_usually_stated = np.bincount(rows["kind"], votes)[rows["kind"]] > 0
    is_single = functionality(graph)[rows["head"]] >= SINGLE_VALUED
    has_other_answer = is_single & (answered >= MIN_CASES) & (rows["pca_confidence"] < RARELY)
    return is_rare & ((support >= MIN_STATED) | (is_tested & is_usually_stated) | has_other_answer)


def _add_geometry(survey: Survey, rows: Rows) -> None:
    graph = survey.stated
    facts = as_facts(graph.edges_at(np.s_[:]))
    measured = largest(np.flatnonzero(graph.role_sizes[::2]), facts)
    bodies, heads = find(measured, rows["body"][:, 0] // 2), find(measured, rows["head"] // 2)
    chosen = np.flatnonzero((rows["body"][:, 1] == NO_STEP) & (bodies >= 0) & (heads >= 0))
    if len(chosen):
        facts[:, 1] = find(measured, facts[:, 1])
        part = RoleIndex(facts[facts[:, 1] >= 0], graph.entity_count, len(measured))
        some = rows[chosen]
        body_roles = 2 * bodies[chosen] + some["body"][:, 0] % 2
        fill_geometry(some, survey.geometry_of(part), body_roles, 2 * heads[chosen])
        rows[chosen] = some
