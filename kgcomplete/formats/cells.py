"""The two-way mapping between the text of a table cell and a term."""

import re
from collections.abc import Mapping
from urllib.parse import unquote

from kgcomplete.formats.rdf_terms import (
    IRI_LETTERS,
    STANDARD_PREFIXES,
    is_iri,
    literal,
    literal_parts,
    percent_encoded,
    tidy_iri,
)
from kgcomplete.graph.terms import owl, rdfs
from kgcomplete.graph.vocabulary import Vocabulary

_BARE_AXIOMS = {
    "subPropertyOf": rdfs("subPropertyOf"),
    "subClassOf": rdfs("subClassOf"),
    "inverseOf": owl("inverseOf"),
    "equivalentProperty": owl("equivalentProperty"),
}
_WEB_IRI = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*://")
# Any `word:word` is an IRI to the letter, but `concept:team` is meant as a name.
_OTHER_IRI = re.compile(r"(urn|mailto|tel|file|doi|info|tag|geo|did|ark):")
_STANDARD_NAME = re.compile(r"(rdf|rdfs|owl|xsd):(\w+)", re.ASCII)
_BLANK = re.compile(r"_:b[0-9a-f]{16}")
_LITERAL = re.compile(
    r'"(?:[^"\\]|\\["\\bfnrt]|\\u[0-9A-Fa-f]{4})*+"'
    r'(?:@[A-Za-z]{2,8}(?:-[A-Za-z0-9]{1,8})*(?:--ltr|--rtl)?|\^\^<[^<>"]+>)?'
)
# Segments of dots are encoded because some parsers would resolve them away.
_ENCODED = re.compile(rf"[^A-Za-z0-9._~!$&'()*+,;=:@/{IRI_LETTERS}-]|(?<![^/])\.\.?(?![^/])")


def term_of(cell: str, base: str) -> str:
    """The IRI or blank node that a cell names."""
    if ":" not in cell:
        return _BARE_AXIOMS.get(cell) or _name_term(cell, base)
    if _WEB_IRI.match(cell):
        return f"<{tidy_iri(cell, base)}>"
    if _OTHER_IRI.match(cell) and is_iri(cell):
        return f"<{cell}>"
    if standard := _STANDARD_NAME.fullmatch(cell):
        return f"<{STANDARD_PREFIXES[standard[1]]}{standard[2]}>"
    if _BLANK.fullmatch(cell) or (cell[0] == "<" and cell[-1] == ">" and is_iri(cell[1:-1])):
        return cell
    return _name_term(cell, base)


def _name_term(name: str, base: str) -> str:
    return f"<{base}{_ENCODED.sub(percent_encoded, name)}>"


def literal_of(cell: str) -> str | None:
    """The literal that a cell spells in N-Triples form, if it does."""
    if not _LITERAL.fullmatch(cell):
        return None
    value, language, datatype = literal_parts(cell)
    try:
        return literal(value, language, datatype) if not datatype or is_iri(datatype) else None
    except (ValueError, TypeError):  # an escape for half a surrogate pair
        return None


def cell_of(term: str, base: str) -> str:
    """The plainest text that reads back as the term."""
    if term[0] != "<":
        return term
    iri = term[1:-1]
    if iri.startswith(base):
        name = unquote(iri[len(base) :])
        if name.strip() and term_of(name, base) == term:
            return name
    return iri if _WEB_IRI.match(iri) or _OTHER_IRI.match(iri) else term


def known_term(cell: str, vocabulary: Vocabulary, prefixes: Mapping[str, str], base: str) -> str:
    """As `term_of`, but a name that the graph lacks may use one of the graph's prefixes."""
    term = term_of(cell, base)
    prefix, colon, local = cell.partition(":")
    if colon and vocabulary.id(term) < 0:
        if prefix in prefixes and not local.startswith("//"):
            return f"<{tidy_iri(prefixes[prefix] + local, base)}>"
        if vocabulary.id(f"<{cell}>") >= 0:
            return f"<{cell}>"
    return term
