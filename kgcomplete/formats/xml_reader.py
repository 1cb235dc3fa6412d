"""RDF/XML and OWL/XML. libxml2 first settles encoding and entities, within its limits."""

import re
from copy import deepcopy
from html import escape
from itertools import islice
from typing import Any

from lxml import etree

from kgcomplete.formats import limits
from kgcomplete.formats.files import File, excerpt
from kgcomplete.formats.rdf_reader import RdfReader, masked
from kgcomplete.formats.statements import Statements
from kgcomplete.graph.terms import OWL, RDF

_ADVICE = {
    "amplification": "XML entities expand past the limit of five times the file's size",
    "Excessive depth": f"elements are nested deeper than the limit of {limits.NESTING}",
    "XML_PARSE_HUGE": "a text or an attribute is longer than the limit of 10 MB",
}


def read_xml(file: File, location: str, base: str) -> Statements:
    """The statements of an RDF/XML or OWL/XML file."""
    root = _parse(file)
    _spell_out_xml_literals(root)
    data = etree.tostring(root, encoding="utf-8")
    if root.tag == f"{{{OWL}}}Ontology" and not any(
        key.startswith(f"{{{RDF}}}") for key in root.attrib
    ):
        statements = RdfReader(
            file, _from_owl_xml(file, data), "rdf", location, base, lambda _: None
        ).read()
        declared = root.iterchildren(f"{{{OWL}}}Prefix")
        statements.prefixes = {prefix.get("name", ""): prefix.get("IRI", "") for prefix in declared}
        return statements

    def line_at(read: bytes) -> int | None:
        started = len(re.findall(rb"<[^/]", read))
        return next(islice(root.iter(), max(started - 1, 0), None), root).sourceline

    statements = RdfReader(file, data, "rdf", location, base, line_at).read()
    statements.prefixes = {name or "": iri for name, iri in root.nsmap.items()}
    return statements


def _parse(file: File) -> Any:
    # Recovery is on only because libxml2 counts a namespace beyond ASCII as an error.
    parser = etree.XMLParser(
        resolve_entities="internal",
        no_network=True,
        recover=True,
        remove_comments=True,
        remove_pis=True,
    )
    try:
        root = etree.fromstring(file.data, parser)
    except etree.XMLSyntaxError:
        root = None
    for error in parser.error_log.filter_from_errors():
        if error.type != etree.ErrorTypes.WAR_NS_URI:
            advice = (text for sign, text in _ADVICE.items() if sign in error.message)
            raise file.error(next(advice, excerpt(error.message.strip(), 200)), error.line)
    if root is None:
        raise file.error("the file holds no XML")
    return root


def _spell_out_xml_literals(root: Any) -> None:
    """Oxigraph would add every namespace of the document to them."""
    path = "//*[@r:parseType='Literal'][not(@r:resource or ancestor::*[@r:parseType='Literal'])]"
    for element in root.xpath(path, namespaces={"r": RDF}):
        parts = [escape(element.text or "", quote=False)]
        for child in list(element):
            alone = deepcopy(child)  # a copy declares just the namespaces that it uses
            for inner in alone.iter():
                inner.text = inner.text or ""  # `<br></br>`, as RDF/XML asks
            parts += [
                etree.tostring(alone, encoding="unicode", with_tail=False),
                escape(child.tail or "", quote=False),
            ]
            element.remove(child)
        element.text = "".join(parts)
        del element.attrib[f"{{{RDF}}}parseType"]
        element.set(f"{{{RDF}}}datatype", f"{RDF}XMLLiteral")


def _from_owl_xml(file: File, data: bytes) -> bytes:
    import pyhornedowl

    try:
        ontology = pyhornedowl.open_ontology_from_string(masked(data).decode(), "owx")
        return str(ontology.save_to_string("rdf")).encode()
    except (KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # a panic in Rust is no Exception
        raise file.error(f"not valid OWL/XML: {excerpt(str(error), 200)}") from error
