"""Turtle and TriG as a person writes them, and N-Triples and N-Quads."""

from collections import defaultdict
from itertools import groupby, repeat
from operator import itemgetter
from typing import BinaryIO

import numpy as np

from kgcomplete.formats.document import Document
from kgcomplete.formats.layout import Punctuation, Texts, texts, write_grouped, write_rows
from kgcomplete.formats.prefixes import Prefixes
from kgcomplete.graph.arrays import Bools, Ints, distinct
from kgcomplete.graph.source import DEFAULT_GRAPH
from kgcomplete.graph.terms import TYPE, rdf

_INDENT = "    "
_MAX_DEPTH = 8
_ONE_LINE = 80


def write_lines(stream: BinaryIO, document: Document) -> None:
    """N-Quads, which is N-Triples while there are no named graphs."""
    terms = document.spelled(lambda term: term + " ")
    for name, triples in document.graphs():
        end = texts(".\n" if name == DEFAULT_GRAPH else f"{terms[name]}.\n")
        columns = [(terms, column) for column in triples.T]
        write_rows(stream, *columns, (end, np.zeros(len(triples), dtype=np.int64)))


def write_turtle(stream: BinaryIO, document: Document) -> None:
    """TriG, which is Turtle while there are no named graphs."""
    declared = document.prefixes
    prefixes = Prefixes(declared)

    def spelling(term: str) -> str:
        if term[-1] != ">":
            return term
        start = term.rindex("<")  # of an IRI, or of a literal's datatype
        return term[:start] + (prefixes.shorten(term[start + 1 : -1]) or term[start:])

    stream.write("".join(f"@prefix {name}: <{iri}> .\n" for name, iri in declared.items()).encode())
    objects = document.spelled(spelling)
    graphs = list(document.graphs())
    references = np.bincount(
        np.concatenate([[0], *(t[:, 2] for _, t in graphs)]), minlength=len(objects)
    )
    references[0] -= 1
    is_local = _local_blanks(document, graphs)[: len(objects)]
    predicates = objects.copy()
    predicates[document.id(TYPE) : document.id(TYPE) + 1] = "a"
    subjects = objects + " "
    subjects[is_local & (references == 0)] = "[] "
    nesting = _Nesting(document, predicates, objects, is_local & (references == 1))
    predicates = predicates + " "
    marks = Punctuation(f" ,\n{_INDENT * 2}", f" ;\n{_INDENT}", " .\n\n", " .\n")
    for name, triples in graphs:
        stream.write(b"\n" if name == DEFAULT_GRAPH else f"\n{objects[name]} {{\n".encode())
        write_grouped(stream, nesting.fold(triples), subjects, predicates, objects, marks)
        stream.write(b"" if name == DEFAULT_GRAPH else b"}\n")


def _local_blanks(document: Document, graphs: list[tuple[int, Ints]]) -> Bools:
    """The blank nodes that occur in one graph only and name none, so may go without a label."""
    is_blank = np.fromiter(map(str.startswith, document.terms, repeat("_")), dtype=bool)
    if len(graphs) > 1:
        members = np.concatenate([distinct(triples) for _, triples in graphs])
        is_blank &= np.bincount(members, minlength=len(is_blank)) == 1
    is_blank[[name for name, _ in graphs if name != DEFAULT_GRAPH]] = False
    return is_blank


class _Nesting:
    """Writes a blank node that is mentioned once where it is mentioned, as `[ ]` or `( )`."""

    def __init__(
        self, document: Document, predicates: Texts, objects: Texts, may_nest: Bools
    ) -> None:
        self._predicates, self._objects, self._may_nest = predicates, objects, may_nest
        self._first, self._rest, self._nil = (document.id(rdf(n)) for n in ("first", "rest", "nil"))
        self._pairs: dict[int, list[tuple[int, int]]] = {}
        self._nested: list[int] = []

    def fold(self, triples: Ints) -> Ints:
        """Respell the nested objects; the triples that are left to write."""
        is_inner = self._may_nest[triples[:, 0]]
        self._pairs, self._nested = defaultdict(list), []
        for subject, predicate, object_ in triples[is_inner].tolist():
            self._pairs[subject].append((predicate, object_))
        outer = triples[~is_inner, 2]
        # Nodes in a cycle, or too deep, are never reached from here and keep their labels.
        for node in outer[self._may_nest[outer]].tolist():
            self._objects[node] = self._spell(node, 1)
        return triples[~np.isin(triples[:, 0], self._nested)]

    def _spell(self, node: int, depth: int) -> str:
        if not self._may_nest[node] or depth > _MAX_DEPTH:
            return str(self._objects[node])
        if links := self._list_links(node):
            self._nested += links
            items = [self._spell(dict(self._pairs[link])[self._first], depth + 1) for link in links]
            return _bracketed("(", items, ")", depth)
        self._nested.append(node)
        parts = [
            f"{self._predicates[predicate]} "
            + " , ".join(self._spell(o, depth + 1) for _, o in pairs)
            for predicate, pairs in groupby(self._pairs[node], itemgetter(0))
        ]
        return _bracketed("[", [f"{part} ;" for part in parts[:-1]] + parts[-1:], "]", depth)

    def _list_links(self, node: int) -> list[int]:
        """The nodes of the well-formed list that starts here, if one does."""
        links = []
        while node != self._nil:
            pairs = self._pairs[node]
            if len(pairs) != 2 or dict(pairs).keys() != {self._first, self._rest}:
                return []
            links.append(node)
            node = dict(pairs)[self._rest]
        return links


def _bracketed(opening: str, parts: list[str], closing: str, depth: int) -> str:
    if sum(map(len, parts)) <= _ONE_LINE:
        return " ".join([opening, *parts, closing])
    lines = "".join(f"\n{_INDENT * (depth + 1)}{part}" for part in parts)
    return f"{opening}{lines}\n{_INDENT * depth}{closing}"
