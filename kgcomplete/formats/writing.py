"""Writing findings and rules."""

import json
from collections.abc import Sequence
from typing import TYPE_CHECKING, BinaryIO

import numpy as np

from kgcomplete.formats.annotations import annotate
from kgcomplete.formats.document import Document
from kgcomplete.formats.jsonld_writer import write_jsonld
from kgcomplete.formats.memory import rdflib_graph
from kgcomplete.formats.names import Names
from kgcomplete.formats.rule_axioms import axioms_of
from kgcomplete.formats.rule_records import RULE_COLUMNS, anyburl_lines, rule_record
from kgcomplete.formats.rule_text import NamedRule
from kgcomplete.formats.syntaxes import GRAPH_FORMATS, RULE_FORMATS, TABLE_FORMATS, choose_format
from kgcomplete.formats.table_writer import write_records, write_table
from kgcomplete.formats.turtle_writer import write_lines, write_turtle
from kgcomplete.formats.verdicts import VERDICT_COLUMN
from kgcomplete.formats.xml_writer import write_xml
from kgcomplete.graph.arrays import distinct
from kgcomplete.graph.results import CandidateRule, Findings, Origin
from kgcomplete.graph.source import DEFAULT_GRAPH, Graph
from kgcomplete.graph.triples import TripleSet, no_triples

if TYPE_CHECKING:
    import rdflib

__all__ = [
    "GRAPH_FORMATS",
    "RULE_COLUMNS",
    "RULE_FORMATS",
    "choose_format",
    "rule_record",
    "rules_to_rdflib",
    "to_rdflib",
    "write_findings",
    "write_rules",
]

_RDF_WRITERS = {
    "ttl": write_turtle,
    "trig": write_turtle,
    "nt": write_lines,
    "nq": write_lines,
    "rdf": write_xml,
    "jsonld": write_jsonld,
}
_HOLDS_GRAPHS = ("trig", "nq", "jsonld")


def write_findings(
    stream: BinaryIO,
    format: str,
    graph: Graph,
    findings: Findings,
    rules: Sequence[CandidateRule] = (),
    suggest: bool = False,
    unknown: Sequence[str] = (),
) -> list[str]:
    """Write triples, and in RDF the candidate rules too. Returns warnings.

    With `suggest`, RDF describes the predictions without asserting them, and CSV asks for verdicts.
    """
    if format in TABLE_FORMATS:
        blank = _for_review(format) if suggest else []
        write_table(stream, format, Names(graph, unknown), findings, blank)
    else:
        document = _document(graph, findings, rules, suggest, unknown, format in _HOLDS_GRAPHS)
        _RDF_WRITERS[format](stream, document)
    merged = np.count_nonzero(distinct(graph.quads[:, 3]) != DEFAULT_GRAPH)
    if merged and format not in _HOLDS_GRAPHS and (findings.origin == Origin.STATED).any():
        return [
            f"{format} cannot hold named graphs, so {merged:,} are merged; trig and nq keep them"
        ]
    return []


def to_rdflib(
    graph: Graph, findings: Findings, rules: Sequence[CandidateRule] = (), suggest: bool = False
) -> "rdflib.Graph":
    """What `write_findings` writes as Turtle, as an rdflib graph."""
    return rdflib_graph(_document(graph, findings, rules, suggest))


def write_rules(
    stream: BinaryIO,
    format: str,
    graph: Graph,
    rules: Sequence[CandidateRule],
    asserted: bool = False,
) -> None:
    """Write rules in their order. In RDF they are suggestions, or with `asserted` axioms."""
    names = Names(graph)
    if format in TABLE_FORMATS:
        blank = _for_review(format)
        write_records(stream, format, [[*RULE_COLUMNS, *blank]])
        rows = ([*rule_record(names, rule).values(), *[None] * len(blank)] for rule in rules)
        write_records(stream, format, rows)
    elif format == "json":
        records = [rule_record(names, rule) for rule in rules]
        stream.write(json.dumps(records, indent=2, ensure_ascii=False).encode() + b"\n")
    elif format == "anyburl":
        stated = np.bincount(graph.triples[:, 1], minlength=len(graph.vocabulary))
        for rule in rules:
            stream.write("".join(anyburl_lines(names, rule, stated)).encode())
    else:
        _RDF_WRITERS[format](stream, _rule_document(graph, rules, asserted))


def rules_to_rdflib(graph: Graph, rules: Sequence[CandidateRule], asserted: bool) -> "rdflib.Graph":
    """What `write_rules` writes as Turtle, as an rdflib graph."""
    return rdflib_graph(_rule_document(graph, rules, asserted))


def _for_review(format: str) -> list[str]:
    return [VERDICT_COLUMN] if format == "csv" else []


def _rule_document(graph: Graph, rules: Sequence[CandidateRule], asserted: bool) -> Document:
    if not asserted:
        return _document(graph, Findings.of(no_triples(), Origin.STATED), rules, suggest=False)
    document, names = Document(graph), Names(graph)
    document.add_terms(axioms_of(_in_terms(names, rule) for rule in rules))
    return document


def _in_terms(names: Names, candidate: CandidateRule) -> NamedRule:
    head, body = candidate.rule
    steps = [(names.term(relation), inverted) for relation, inverted in body]
    return NamedRule(names.term(head), steps, candidate.kind)


def _document(
    graph: Graph,
    findings: Findings,
    rules: Sequence[CandidateRule],
    suggest: bool,
    unknown: Sequence[str] = (),
    named_graphs: bool = False,
) -> Document:
    document = Document(graph, unknown)
    is_predicted = findings.origin == Origin.PREDICTED
    asserted = findings.triples[~is_predicted] if suggest else findings.triples
    if named_graphs and len(graph.quads):
        document.add(graph.quads[TripleSet(asserted).contains(graph.quads[:, :3])])
        asserted = asserted[~TripleSet(graph.triples).contains(asserted)]
    document.add(asserted)
    annotate(document, findings[is_predicted], rules, suggest)
    return document
