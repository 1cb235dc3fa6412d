"""Mined rules as rows and as lines of text."""

import math
import re
from typing import Any

from kgcomplete.formats.names import Names
from kgcomplete.formats.rule_text import NamedRule, spell_body
from kgcomplete.graph.arrays import Ints
from kgcomplete.graph.results import CandidateRule, Rule, RuleKind, Step
from kgcomplete.graph.vocabulary import Vocabulary

RULE_COLUMNS = (
    *("body", "head", "inverse", "kind", "angle", "imb", "support", "confidence"),
    *("pca_confidence", "new_triples", "example", "score", "doubtful"),
)
_CONFUSING = re.compile(r"\)\s*(<=|,)|^[\s#]|\s$|^\d+\s")


def rule_record(names: Names, rule: CandidateRule) -> dict[str, Any]:
    """A rule's row, as plain values under `RULE_COLUMNS`."""
    head, body = rule.rule
    is_chain = len(body) > 1
    values = (
        _body(names, body) if is_chain else names.full(body[0].relation),
        names.full(head),
        not is_chain and bool(body[0].inverted),
        str(rule.kind),
        _rounded(rule.angle),
        _rounded(rule.imb),
        int(rule.support),
        _rounded(rule.confidence),
        _rounded(rule.pca_confidence),
        int(rule.new_triples),
        " -> ".join(map(names.full, rule.example)) if rule.example else None,
        _rounded(rule.score),
        bool(rule.doubtful),
    )
    return dict(zip(RULE_COLUMNS, values, strict=True))


def rule_in_ids(named: NamedRule, vocabulary: Vocabulary) -> Rule | None:
    """A rule whose names are terms, or None if the graph lacks one of them."""
    if min(map(vocabulary.id, named.relations)) < 0:
        return None
    steps = tuple(Step(vocabulary.id(name), inverted) for name, inverted in named.body)
    return Rule(vocabulary.id(named.head), steps)


def rule_line(names: Names, rule: Rule) -> str:
    """`head(X,Y) <= body(X,Y)`."""
    return f"{_atom_name(names, rule.head)}(X,Y) <= {_body(names, rule.body)}"


def anyburl_lines(names: Names, candidate: CandidateRule, stated: Ints) -> list[str]:
    """The implications that a rule claims, each after its body size, support and confidence.

    `stated` counts each relation's facts, for the way back of a rule that claims both directions.
    """
    if candidate.kind in (RuleKind.RELATED, RuleKind.DISJOINT):
        return []
    rule, support = candidate.rule, candidate.support
    counted = [(rule, candidate.body_size, _rounded(candidate.confidence) or 0.0)]
    if candidate.kind in (RuleKind.EQUIVALENT, RuleKind.INVERSE):
        step, size = rule.body[0], max(int(stated[rule.head]), support, 1)
        counted.append(
            (Rule(step.relation, (Step(rule.head, step.inverted),)), size, round(support / size, 4))
        )
    return [f"{size}\t{support}\t{share}\t{rule_line(names, r)}\n" for r, size, share in counted]


def _body(names: Names, body: tuple[Step, ...]) -> str:
    return spell_body([(_atom_name(names, step.relation), step.inverted) for step in body])


def _atom_name(names: Names, relation: int) -> str:
    """A name that would be misread inside a rule gives way to its IRI."""
    name = names.full(relation)
    return names.term(relation) if _CONFUSING.search(name) else name


def _rounded(figure: float | None) -> float | None:
    return round(float(figure), 4) if figure is not None and math.isfinite(figure) else None
