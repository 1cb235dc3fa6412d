"""JSON-LD, flattened, with the prefixes as its context."""

import json
from json.encoder import encode_basestring as quoted
from typing import BinaryIO

from kgcomplete.formats.document import Document
from kgcomplete.formats.layout import Punctuation, write_grouped
from kgcomplete.formats.prefixes import Prefixes
from kgcomplete.formats.rdf_terms import literal_parts
from kgcomplete.graph.source import DEFAULT_GRAPH


def write_jsonld(stream: BinaryIO, document: Document) -> None:
    """Write one node object for each subject of each graph."""
    context = _context(document)
    prefixes = Prefixes(context)

    def name(term: str) -> str:
        return quoted(term if term[0] == "_" else prefixes.shorten(term[1:-1]) or term[1:-1])

    def value(term: str) -> str:
        if term[0] != '"':
            return f'{{"@id": {name(term)}}}'
        text, language, datatype = literal_parts(term)
        if language:
            tag, _, direction = language.partition("--")
            extra = f', "@direction": "{direction}"' if direction else ""
            return f'{{"@value": {quoted(text)}, "@language": "{tag}"{extra}}}'
        if datatype:
            return f'{{"@value": {quoted(text)}, "@type": {name(f"<{datatype}>")}}}'
        return quoted(text)

    quads = document.quads
    subjects = document.spelled(lambda term: f'  {{\n    "@id": {name(term)},\n', quads[:, 0])
    predicates = document.spelled(lambda term: f"    {name(term)}: [", quads[:, 1])
    objects = document.spelled(value, quads[:, 2])
    marks = Punctuation(", ", "],\n", "]\n  },\n", "]\n  }")
    head = json.dumps(context, indent=2, ensure_ascii=False)
    stream.write(f'{{\n"@context": {head},\n"@graph": ['.encode())
    for number, (graph, triples) in enumerate(document.graphs()):
        stream.write(b",\n" if number else b"\n")
        if graph != DEFAULT_GRAPH:
            stream.write(f'{{"@id": {name(document.terms[graph])}, "@graph": [\n'.encode())
        write_grouped(stream, triples, subjects, predicates, objects, marks)
        stream.write(b"" if graph == DEFAULT_GRAPH else b"\n]}")
    stream.write(b"\n]\n}\n")


def _context(document: Document) -> dict[str, str]:
    """The prefixes that JSON-LD allows. One that is also an IRI's scheme would rewrite that IRI."""
    prefixes = document.prefixes
    iris = (term[term.rindex("<") + 1 :] for term in document.terms if term[-1] == ">")
    schemes = {iri.partition(":")[0] for iri in (*iris, *prefixes.values())}
    return {
        name: iri
        for name, iri in prefixes.items()
        if name and name not in schemes and iri[-1] in "/#:"
    }
