import tarfile
from pathlib import Path
from urllib.request import url2pathname

import pyoxigraph as ox
import pytest
import rdflib

from kgcomplete.errors import KgError
from kgcomplete.formats.reading import ReadOptions, read_graph
from kgcomplete.formats.writing import GRAPH_FORMATS
from tests.formats.helpers import terms, written

MANIFEST = rdflib.Namespace("http://www.w3.org/2001/sw/DataAccess/tests/test-manifest#")
LENIENT = ("bad-pname-03", "rdfms-difference-between-ID-and-about/error1")


@pytest.fixture(scope="module")
def w3c(shared, tmp_path_factory):
    folder = tmp_path_factory.mktemp("w3c")
    with tarfile.open(shared / "data" / "w3c-rdf-tests.tar.gz") as archive:
        archive.extractall(folder, filter="data")
    return folder / "w3c"


def canonical(quads):
    dataset = ox.Dataset(ox.parse(quads, ox.RdfFormat.N_QUADS))
    dataset.canonicalize(ox.CanonicalizationAlgorithm.UNSTABLE)
    return set(dataset)


def path_of(iri):
    return Path(url2pathname(iri.removeprefix("file://")))


@pytest.mark.parametrize("suite", ["turtle", "trig", "ntriples", "nquads", "rdfxml"])
def test_w3c_suite(w3c, suite):
    manifest = rdflib.Graph().parse(w3c / suite / "manifest.ttl")
    base = next(manifest.objects(None, MANIFEST.assumedTestBase), "http://example.org/")
    for case, action in manifest.subject_objects(MANIFEST.action):
        path, result = path_of(action), manifest.value(case, MANIFEST.result)
        is_negative = "Negative" in manifest.value(case, rdflib.RDF.type)
        expected = canonical(path_of(result).read_bytes()) if result else None
        try:
            reading = read_graph(
                [path], options=ReadOptions(base=f"{base}{path.relative_to(w3c / suite)}")
            )
        except KgError as error:
            assert (f"{path}, line " if is_negative else "the graph is empty") in str(error)
            assert not expected
            continue
        if is_negative:
            assert "untidy" in "".join(reading.notes) or any(name in action for name in LENIENT)
        elif result:
            assert canonical(written("nq", reading.graph)) == expected, path


@pytest.mark.parametrize("name", ["wine", "family-owlxml", "lubm"])
def test_published_graphs_survive_every_format(shared, folder, name):
    graph = read_graph([shared / "data" / "rdf" / name]).graph
    for format in GRAPH_FORMATS:
        assert terms(folder.read(f"out.{format}", written(format, graph)).graph) == terms(graph)
