"""How RDF output marks what is only a guess. `guesses.py` undoes it."""

from collections.abc import Iterable, Sequence
from hashlib import blake2b

import numpy as np

from kgcomplete.formats.document import Document
from kgcomplete.formats.layout import confidences, spell
from kgcomplete.formats.names import Names
from kgcomplete.formats.own_terms import ACTIVITY, GENERATED_BY, KGC, NODES, kgc
from kgcomplete.formats.rdf_terms import literal
from kgcomplete.formats.rule_records import rule_line, rule_record
from kgcomplete.graph.results import CandidateRule, Findings
from kgcomplete.graph.terms import TYPE, XSD, owl, rdfs

_RULE_FIGURES = {
    "kind": "kind",
    "angle": "angle",
    "imb": "imb",
    "support": "support",
    "confidence": "confidence",
    "pca_confidence": "pcaConfidence",
    "new_triples": "newTriples",
    "score": "score",
    "inverse": "inverse",
    "doubtful": "doubtful",
}
_CLASSES = (kgc("Prediction"), kgc("CandidateRule"), ACTIVITY)


def annotate(
    document: Document, predicted: Findings, rules: Sequence[CandidateRule], suggest: bool
) -> None:
    """Describe predictions and candidate rules, and the run that made them."""
    if not len(predicted) and not rules:
        return
    names = Names(document.graph)
    lines = sorted(rule_line(names, rule.rule) for rule in rules)
    table, steps = confidences(predicted)
    statements = list(
        map(" ".join, document.spelled(str, predicted.triples)[predicted.triples].tolist())
    )
    run = _node("run", "\n".join([*sorted(map(str.__add__, statements, table[steps])), *lines]))
    document.add_terms([(run, TYPE, ACTIVITY), (run, rdfs("label"), literal("kgcomplete"))])
    if len(predicted):
        _describe_predictions(document, predicted, statements if suggest else None, run)
    document.add_terms(triple for rule in rules for triple in _describe_rule(names, rule, run))
    _declare(document)


def _node(kind: str, content: str) -> str:
    return f"<{NODES}{kind}-{blake2b(content.encode(), digest_size=12).hexdigest()}>"


def _describe_predictions(
    document: Document, predicted: Findings, suggested: list[str] | None, run: str
) -> None:
    """An `owl:Axiom` for each asserted prediction, or a node of ours for each suggested one."""
    if suggested is None:
        nodes = document.new_ids(map("_:prediction{}".format, range(len(predicted))))
        kind, parts = (
            owl("Axiom"),
            map(owl, ["annotatedSource", "annotatedProperty", "annotatedTarget"]),
        )
    else:
        nodes = document.new_ids(_node("prediction", statement) for statement in suggested)
        kind, parts = kgc("Prediction"), map(kgc, ["subject", "predicate", "object"])
    table, steps = confidences(predicted)
    figures = spell(steps, lambda step: document.id(literal(table[step], datatype=XSD + "decimal")))
    values = [
        document.id(kind),
        *predicted.triples.T,
        figures[steps].astype(np.int64),
        document.id(run),
    ]
    predicates = map(document.id, [TYPE, *parts, kgc("confidence"), GENERATED_BY])
    columns = (np.broadcast_arrays(nodes, *pair) for pair in zip(predicates, values, strict=True))
    document.add(np.concatenate([np.column_stack(triples) for triples in columns]))


def _describe_rule(
    names: Names, candidate: CandidateRule, run: str
) -> Iterable[tuple[str, str, str]]:
    rule, record = candidate.rule, rule_record(names, candidate)
    line = rule_line(names, rule)
    node = _node("rule", f"{candidate.kind} {line}")
    yield node, TYPE, kgc("CandidateRule")
    yield node, kgc("rule"), literal(line)
    yield node, kgc("head"), names.term(rule.head)
    yield from ((node, kgc("body"), names.term(step.relation)) for step in rule.body)
    for column, name in _RULE_FIGURES.items():
        if record[column] is not None and (column != "doubtful" or candidate.doubtful):
            yield node, kgc(name), _value(record[column])
    yield node, GENERATED_BY, run


def _value(value: str | bool | int | float) -> str:
    if isinstance(value, str):
        return literal(value)
    if isinstance(value, float):
        return literal(np.format_float_positional(value, trim="0"), datatype=XSD + "decimal")
    datatype = "boolean" if isinstance(value, bool) else "integer"
    return literal(str(value).lower(), datatype=XSD + datatype)


def _declare(document: Document) -> None:
    """Without declarations, an OWL editor has to guess what our terms are."""
    added = document.terms[len(document.graph.vocabulary) :]
    document.add_terms(
        (term, TYPE, owl("Class" if term in _CLASSES else "AnnotationProperty"))
        for term in added
        if term.startswith((f"<{KGC}", GENERATED_BY, ACTIVITY))
    )
