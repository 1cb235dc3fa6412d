"""Graphs that are already in Python: rdflib graphs and tuples."""

from collections.abc import Callable, Iterable
from itertools import chain
from typing import TYPE_CHECKING, Any

import numpy as np

from kgcomplete.errors import KgError
from kgcomplete.formats.cells import cell_of
from kgcomplete.formats.files import excerpt
from kgcomplete.formats.rdf_reader import tidy_term
from kgcomplete.formats.rdf_terms import literal, literal_parts
from kgcomplete.formats.statements import Interner, Statements, renumbered
from kgcomplete.graph.source import DEFAULT_GRAPH

if TYPE_CHECKING:
    import rdflib

    from kgcomplete.formats.document import Document

_DEFAULT_GRAPH_NAME = "urn:x-rdflib:default"


def read_objects(source: Iterable[Any], base: str, term_of: Callable[[str], str]) -> Statements:
    """The statements of an rdflib graph or dataset, or of tuples of rdflib terms and names."""
    statements = Statements.of([])
    terms: dict[Any, str] = {None: ""}

    def terms_of(row: Any) -> list[str]:
        if isinstance(row, str) or not hasattr(row, "__len__") or len(row) not in (3, 4):
            raise KgError(f"{excerpt(repr(row))} is not a (subject, predicate, object) tuple")
        if not all(isinstance(node, str) for node in row[:3]):
            raise KgError(f"{excerpt(repr(row))}: each part must be a string or an rdflib term")
        graph = getattr(row[3], "identifier", row[3]) if len(row) == 4 else None
        is_named = hasattr(graph, "n3") and str(graph) != _DEFAULT_GRAPH_NAME
        nodes = (*row[:3], graph if is_named else None)
        for node in nodes:
            if node not in terms:
                terms[node] = _term(node, base, term_of, statements)
        found = [terms[node] for node in nodes]
        if not all(found[:3]) or found[0][0] == '"' or found[1][0] != "<":
            raise KgError(f"{excerpt(repr(row))} is not a fact: a part is empty or out of place")
        return found

    interner = Interner()
    interner.of([""])
    quads = interner.of(chain.from_iterable(map(terms_of, source))).reshape(-1, 4)
    statements.terms = interner.texts()
    statements.quads = renumbered(quads, np.r_[DEFAULT_GRAPH, 1 : len(statements.terms)])
    if hasattr(source, "namespaces"):  # rdflib binds dozens that nobody asked for
        text = "".join(statements.terms)
        statements.prefixes = {
            name: str(iri) for name, iri in source.namespaces() if f"<{iri}" in text
        }
    return statements


def _term(node: Any, base: str, term_of: Callable[[str], str], statements: Statements) -> str:
    if not hasattr(node, "n3"):
        term = term_of(node) if node.strip() else ""
        if term and cell_of(term, base) != node:
            statements.spellings[term] = min(node, statements.spellings.get(term, node))
        return term
    import rdflib

    if isinstance(node, rdflib.Literal):
        datatype = node.datatype and tidy_term(str(node.datatype), base, statements)[1:-1]
        return literal(str(node), node.language, datatype)
    return f"_:{node}" if isinstance(node, rdflib.BNode) else tidy_term(str(node), base, statements)


def rdflib_graph(document: "Document") -> "rdflib.Graph":
    """The triples of a document, named graphs merged."""
    import rdflib

    def node(term: str) -> rdflib.term.Identifier:
        if term[0] == '"':
            return rdflib.Literal(*literal_parts(term), normalize=False)
        return rdflib.URIRef(term[1:-1]) if term[0] == "<" else rdflib.BNode(term[2:])

    graph = rdflib.Graph()
    for name, iri in document.prefixes.items():
        graph.bind(name, iri, replace=True)
    triples = document.spelled(node)[document.quads[:, :3]]
    graph.addN((subject, predicate, object_, graph) for subject, predicate, object_ in triples)
    return graph
