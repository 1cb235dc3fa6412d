"""RDF/XML."""

import re
from contextlib import suppress
from typing import BinaryIO
from xml.parsers import expat

import numpy as np

from kgcomplete.errors import KgError
from kgcomplete.formats.cells import cell_of
from kgcomplete.formats.document import Document
from kgcomplete.formats.files import excerpt
from kgcomplete.formats.layout import texts, write_rows
from kgcomplete.formats.rdf_terms import literal_parts
from kgcomplete.graph.arrays import distinct
from kgcomplete.graph.terms import RDF, rdf
from kgcomplete.graph.triples import no_triples

_NAME_LENGTH = 200
_SYNTAX_TERMS = (
    "RDF ID about parseType resource nodeID datatype Description li bagID aboutEach aboutEachPrefix"
)
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def write_xml(stream: BinaryIO, document: Document) -> None:
    """Write the default graph, or nothing at all if XML cannot express a part of it."""
    triples = next(document.graphs(), (0, no_triples()))[1]
    subjects, predicates, objects = triples.T
    prefixes = {n: iri for n, iri in document.prefixes.items() if not n.lower().startswith("xml")}
    prefixes["rdf"] = RDF
    names = {iri: name for name, iri in prefixes.items()}

    def tag(term: str) -> str:
        local = _xml_name(term[1:-1])
        if not local or term in map(rdf, _SYNTAX_TERMS.split()):
            name = excerpt(cell_of(term, document.graph.base), 200)
            raise KgError(
                f"RDF/XML cannot express the predicate {name}; write Turtle (.ttl) instead"
            )
        namespace = term[1 : -1 - len(local)]
        if namespace not in names:
            name = f"ns{len(prefixes)}"
            while name in prefixes:
                name += "_"
            names[namespace], prefixes[name] = name, namespace
        return f"{names[namespace]}:{local}".removeprefix(":")

    tags = document.spelled(tag, predicates)
    values = document.spelled(_object, objects)
    starts = document.spelled(
        lambda term: f"  <rdf:Description {_node(term, 'about')}>\n", subjects
    )
    is_literal = np.zeros(len(values), dtype=bool)
    is_literal[distinct(objects)] = [document.terms[n][0] == '"' for n in distinct(objects)]
    declarations = "".join(
        f'\n    xmlns{":" * bool(name)}{name}="{_escaped(iri)}"' for name, iri in prefixes.items()
    )
    stream.write(f'<?xml version="1.0" encoding="UTF-8"?>\n<rdf:RDF{declarations}>\n'.encode())
    write_rows(
        stream,
        (np.append(starts, texts("")), np.where(np.diff(subjects, prepend=-1), subjects, -1)),
        ("    <" + tags, predicates),
        (values, objects),
        (
            np.append("</" + tags + ">\n", texts("/>\n")),
            np.where(is_literal[objects], predicates, -1),
        ),
        (texts("", "  </rdf:Description>\n"), (np.diff(subjects, append=-1) != 0).astype(np.int64)),
    )
    stream.write(b"</rdf:RDF>\n")


def _xml_name(iri: str) -> str | None:
    """The longest end of the IRI that is a name even to expat, which knows the fewest letters."""
    end = re.split(r"%..|[^\w.\x80-\uffff-]", iri[-_NAME_LENGTH:])[-1]
    for start in range(len(end)):
        with suppress(expat.ExpatError):
            expat.ParserCreate().Parse(f"<{end[start:]}/>", True)
            return end[start:]
    return None


def _escaped(text: str) -> str:
    return (
        text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;").replace("\r", "&#13;")
    )


def _node(term: str, attribute: str) -> str:
    return (
        f'rdf:nodeID="{term[2:]}"'
        if term[0] == "_"
        else f'rdf:{attribute}="{_escaped(term[1:-1])}"'
    )


def _object(term: str) -> str:
    if term[0] != '"':
        return f" {_node(term, 'resource')}"
    value, language, datatype = literal_parts(term)
    if _NOT_XML.search(value) or "--" in (language or ""):
        raise KgError(
            f"RDF/XML cannot express the literal {excerpt(term)}; write Turtle (.ttl) instead"
        )
    if language:
        return f' xml:lang="{language}">{_escaped(value)}'
    return (f' rdf:datatype="{_escaped(datatype)}">' if datatype else ">") + _escaped(value)
