"""Which rules would bring back one that the user has rejected."""

import numpy as np

from kgcomplete.graph.arrays import Bools, Ints, find
from kgcomplete.graph.results import RuleKind
from kgcomplete.mining.survey import Survey
from kgcomplete.mining.table import KINDS, NO_STEP, TWO_WAY, Rows, has_kind

_CLAIM_NOTHING = (RuleKind.RELATED, RuleKind.DISJOINT)


def unrejected(survey: Survey, rows: Rows) -> Rows:
    """The rows, less each that is a rejected rule or gives one together with the DAG."""
    is_rejected = np.zeros(len(rows), dtype=bool)
    for rule, kind in survey.rejected:
        terms = np.array([rule.head, *(step.relation for step in rule.body)])
        relations = find(survey.numbering.relations, terms)
        if relations.min() < 0 or len(rule.body) > 2:
            continue
        head, body = 2 * int(relations[0]), 2 * relations[1:] + [s.inverted for s in rule.body]
        if kind in _CLAIM_NOTHING:
            same = np.eye(len(survey.entailed), dtype=bool)
            either_way = _gives(rows, same, body, head) | _gives(
                rows, same, np.array([head]), body[0]
            )
            is_rejected |= either_way & has_kind(rows, [kind])
            continue
        claims = [(body, head)]
        if KINDS.index(kind) in TWO_WAY:
            claims.append((np.array([head]), int(body[0])))
        open_claims = [(b, h) for b, h in claims if len(b) > 1 or not survey.entailed[b[0], h]]
        if open_claims:
            given = [_gives(rows, survey.entailed, *claim) for claim in open_claims]
            is_rejected |= np.all(given, axis=0) & ~has_kind(rows, _CLAIM_NOTHING)
    return rows[~is_rejected]


def _gives(rows: Rows, implies: Bools, body: Ints, head: int) -> Bools:
    """Which rows lead from the body's roles, or ones above them, to the head or one below it."""
    (first, second), heads = rows["body"].T, rows["head"]
    gives = np.zeros(len(rows), dtype=bool)
    for steps, goal in (body, head), (np.flip(body) ^ 1, head ^ 1):
        fits = implies[steps[0], first] & implies[heads, goal]
        if len(steps) == 2:
            gives |= fits & (second != NO_STEP) & implies[steps[1], second]
        else:
            fits_back = implies[steps[0], heads] & implies[first, goal]
            gives |= (fits | (fits_back & np.isin(rows["kind"], TWO_WAY))) & (second == NO_STEP)
    return gives
