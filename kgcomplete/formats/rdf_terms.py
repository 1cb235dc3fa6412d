"""Making and taking apart terms in N-Triples spelling."""

import json
import re
from urllib.parse import quote

from pyoxigraph import Literal, NamedNode

from kgcomplete.graph.terms import OWL, RDF, RDFS, XSD

STANDARD_PREFIXES = {"rdf": RDF, "rdfs": RDFS, "owl": OWL, "xsd": XSD}

# The characters beyond ASCII that RFC 3987 allows anywhere in an IRI.
IRI_LETTERS = "\xa0-\ud7ff\uf900-\ufdcf\ufdf0-\uffef" + "".join(
    f"{chr(plane << 16)}-{chr(plane << 16 | 0xFFFD)}" for plane in range(1, 14)
)
SCHEME = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*:")
_UNTIDY = re.compile(rf"[^A-Za-z0-9._~!$&'()*+,;=:@/?%{IRI_LETTERS}-]|%(?![0-9A-Fa-f]{{2}})")


def percent_encoded(match: re.Match[str]) -> str:
    """Every byte of the match as `%XX`."""
    return "".join(f"%{byte:02X}" for byte in match[0].encode(errors="surrogatepass"))


def is_iri(text: str) -> bool:
    """Whether the text is an absolute IRI that a strict parser accepts."""
    try:
        NamedNode(text)
    except ValueError:
        return False
    return True


def tidy_iri(iri: str, base: str) -> str:
    """The IRI itself if it is valid, else with what makes it invalid percent-encoded."""
    if is_iri(iri):
        return iri
    tidy = "#".join(_UNTIDY.sub(percent_encoded, part) for part in iri.split("#", 1))
    if is_iri(tidy):
        return tidy
    scheme = SCHEME.match(iri)  # the host or the port is at fault, or there is no scheme
    start, rest = (scheme[0], iri[scheme.end() :]) if scheme else (base, iri)
    return start + quote(rest, safe="", errors="surrogatepass")


def literal(value: str, language: str | None = None, datatype: str | None = None) -> str:
    """The term for a literal."""
    suffix = f"@{language.lower()}" if language else f"^^<{datatype}>" if datatype else ""
    return f"{Literal(value)}{suffix}"


def literal_parts(term: str) -> tuple[str, str | None, str | None]:
    """A literal's value, language and datatype."""
    end = term.rindex('"') + 1
    # The escapes of canonical N-Triples are also JSON's.
    value = json.loads(term[:end], strict=False) if "\\" in term else term[1 : end - 1]
    if term.startswith("@", end):
        return value, term[end + 1 :], None
    return value, None, term[end + 3 : -1] or None
