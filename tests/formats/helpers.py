import io

import numpy as np

from kgcomplete.formats.names import Names
from kgcomplete.formats.reading import ReadOptions, read_graph
from kgcomplete.formats.writing import write_findings
from kgcomplete.graph.results import Findings, Origin

EX = "http://example.org/"
PREFIXES = f"""@prefix : <{EX}> .
@prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdf: <http://www.w3.org/1999/02/22-rdf-syntax-ns#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
"""


class Folder:
    """Saves contents as files and reads them."""

    def __init__(self, path):
        self.path = path

    def save(self, name, content):
        file = self.path / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content if isinstance(content, bytes) else content.encode())
        return file

    def read(self, name, content, **options):
        return read_graph([self.save(name, content)], options=ReadOptions(**options))

    def turtle(self, text):
        return self.read("graph.trig", PREFIXES + text).graph


def rows(graph, triples=None):
    names = Names(graph)
    return {
        tuple(map(names.written, row)) for row in (graph.triples if triples is None else triples)
    }


def terms(graph):
    return {tuple(map(graph.vocabulary.__getitem__, row)) for row in graph.triples}


def ids(graph, *triples):
    names = Names(graph)
    return np.array([[names.resolve(name) for name in triple.split()] for triple in triples])


def stated(graph):
    return Findings.of(graph.triples, Origin.STATED)


def written(format, graph, findings=None, **options):
    stream = io.BytesIO()
    write_findings(
        stream, format, graph, stated(graph) if findings is None else findings, **options
    )
    return stream.getvalue()


def rdf_xml(body, head=""):
    namespaces = f'xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="{EX}"'
    node = f'<rdf:Description rdf:about="{EX}a">\n{body}\n</rdf:Description>'
    return f"{head}<rdf:RDF {namespaces}>\n{node}</rdf:RDF>"
