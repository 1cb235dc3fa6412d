import bz2
import gzip
import io
import lzma
import random
import sys

import pytest
import rdflib

from kgcomplete.errors import KgError
from kgcomplete.formats.reading import read_graph
from tests.formats.helpers import EX, PREFIXES, rdf_xml, rows, terms, written

FACT = (f"<{EX}a>", f"<{EX}p>", f"<{EX}b>")
NT = " ".join(FACT) + " .\n"
XML = rdf_xml(f'<p rdf:resource="{EX}b"/>')
JSON_LD = f'{{"@id": "{EX}a", "{EX}p": {{"@id": "{EX}b"}}}}'


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("g.TTL", "\ufeff" + PREFIXES + ":a :p :b ."),
        ("g.owl", PREFIXES + ":a :p :b ."),
        ("g.n3", PREFIXES + ":a :p :b ."),
        ("g.owl", XML),
        ("g.rdf", XML.encode("utf-16")),
        ("g.rdf", rdf_xml('<p rdf:resource="&e;b"/>', f"<!DOCTYPE r [<!ENTITY e '{EX}'>]>")),
        ("g.ttl", f"@base <{EX}> . <a> <p> <b> ."),
        ("g.json", JSON_LD),
        ("g.jsonld", JSON_LD.encode("utf-16")),
        ("g.nt.gz", gzip.compress(NT.encode())),
        ("g.nt.bz2", bz2.compress(NT.encode())),
        ("g.NT.XZ", lzma.compress(NT.encode())),
        ("dump", NT),
        ("dump", NT.replace(" .", f" <{EX}g> .")),
    ],
    ids=lambda value: value if len(value) < 10 else "",
)
def test_one_fact_however_saved(folder, name, content):
    reading = folder.read(name, content)
    assert (terms(reading.graph), reading.notes) == ({FACT}, [])


def test_standard_input(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(gzip.compress(NT.encode()))))
    reading = read_graph(["-"])
    assert (terms(reading.graph), reading.files) == ({FACT}, [])


@pytest.mark.parametrize(("encoding", "name"), [("ISO-8859-1", "Señor"), ("Shift_JIS", "東京")])
def test_declared_encoding(folder, encoding, name):
    text = rdf_xml(f"<p>{name}</p>", f'<?xml version="1.0" encoding="{encoding}"?>')
    assert terms(folder.read("g.rdf", text.encode(encoding)).graph) == {(*FACT[:2], f'"{name}"')}


def test_xml_literal_keeps_only_its_own_namespaces(folder):
    graph = folder.read("g.rdf", rdf_xml('<p rdf:parseType="Literal">1 &lt; <br/>2</p>')).graph
    assert graph.vocabulary[0].startswith(f'"1 &lt; <br xmlns=\\"{EX}\\"></br>2"^^')


def test_owl_xml(folder):
    text = f"""<Ontology xmlns="http://www.w3.org/2002/07/owl#"><Prefix name="e" IRI="{EX}"/>
    <ObjectPropertyAssertion><ObjectProperty abbreviatedIRI="e:p"/>
    <NamedIndividual IRI="{EX}a"/><NamedIndividual IRI="{EX}b"/></ObjectPropertyAssertion>
    </Ontology>"""
    graph = folder.read("g.owl", text).graph
    assert FACT in terms(graph)
    assert graph.prefixes == {"e": EX}


def test_relative_iris(folder):
    assert "--base" in folder.read("g.ttl", "<a> <p> <b> .").notes[0]
    assert terms(folder.read("g.ttl", "<a> <p> <b> .", base=EX).graph) == {FACT}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("g.nt", NT.replace("b>", "b c|%>")),
        ("g.rdf", XML.replace('/b"', '/b c|%"')),
        ("g.jsonld", JSON_LD.replace('/b"', '/b c|%"')),
    ],
)
def test_untidy_iris_are_kept(folder, name, content):
    reading = folder.read(name, content)
    assert ["1 untidy IRI" in note for note in reading.notes] == [True]
    assert rows(reading.graph) == {(f"{EX}a", f"{EX}p", f"{EX}b c|%")}
    assert written("nt", reading.graph).decode() == NT.replace("b>", "b%20c%7C%25>")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("g.ttl", NT + "<a> <b> .", "line 2"),
        ("g.nt", NT.replace("b>", "b c>") + NT + "oops", "line 3"),
        ("g.ttl", NT + "<a> <p> <b .\n<c> .", "line 3: an IRI runs over"),
        ("g.ttl", NT + "<a> <p> <<( <a> <p> <b> )>> .", "line 2: RDF 1.2"),
        ("g.n3", NT + "{ <a> <p> <b> } => { <b> <p> <a> } .", "line 2: N3 formulas"),
        ("g.rdf", XML[:-10], "line 4"),
        ("g.rdf", rdf_xml("<p>x</p>\n<rdf:Description/>"), "line 4"),
        ("g.jsonld", '{\n"@context": "context.jsonld", "p": 1}', "remote @context"),
        ("g.owx", '<Ontology xmlns="http://www.w3.org/2002/07/owl#"><X/></Ontology>', "OWL/XML"),
        ("g.nt.gz", gzip.compress(NT.encode())[:-9], "damaged"),
        ("g.ttl", PREFIXES, "the graph is empty"),
    ],
    ids=lambda value: value if len(value) < 20 else "",
)
def test_errors(folder, name, content, message):
    with pytest.raises(KgError, match=f"{name}.*{message}") as error:
        folder.read(name, content)
    assert "\n" not in str(error.value)


def test_missing_file(tmp_path):
    with pytest.raises(KgError, match=r"none\.ttl: no such file"):
        read_graph([tmp_path / "none.ttl"])


def test_folder_gives_only_its_graph_files(folder):
    wanted = [folder.save("d/a/g.xml", XML), folder.save("d/b.nt", NT)]
    for other in (
        "SOURCE.txt",
        ".hidden.ttl",
        ".git/x.ttl",
        "m/model.safetensors",
        "m/x.tsv",
        "x.json",
    ):
        folder.save(f"d/{other}", "not a graph")
    reading = read_graph([folder.path / "d", wanted[1]])
    assert reading.files == wanted
    assert ["skipped 1 other file(s), such as x.json" in note for note in reading.notes] == [True]


def test_imports_resolve_among_the_files(folder):
    importing = folder.save("a.ttl", PREFIXES + ":one owl:imports :two .")
    imported = folder.save("b.ttl", PREFIXES + ":two a owl:Ontology .")
    assert "not among the files" in read_graph([importing]).notes[0]
    assert read_graph([importing, imported]).notes == []


def test_blank_nodes_and_prefixes_of_two_files_stay_apart(folder):
    files = [folder.save(f"{n}.ttl", f"@prefix e: <urn:{n}:> . _:x <{EX}p> 1 .") for n in "ab"]
    graph = read_graph(files).graph
    assert len(graph.triples) == 2
    assert graph.prefixes == {"e": "urn:a:", "e2": "urn:b:"}


def test_line_order_and_blank_labels_do_not_matter(folder):
    lines = [f"_:{n}x :p _:{n}y . " for n in "abc"] + [f"_:{n}y :q :end . " for n in "abc"]
    lines += [":s :list ( 1 1 1 1 [ :p [] ] ) . ", ":s :p [], [] . ", ":g { _:ax :r 2 } "]
    outputs = set()
    for seed in range(8):
        random.Random(seed).shuffle(lines)
        outputs.add(written("nq", folder.turtle("".join(lines).replace("_:", f"_:s{seed}"))))
    assert len(outputs) == 1


def test_graphs_in_memory(folder, exact_rdflib):
    text = ':a :p [ :q "01"^^xsd:integer, "x"@en ] . :g { :a :p :b }'
    dataset = rdflib.Dataset()
    dataset.parse(data=PREFIXES + text, format="trig")
    assert written("nq", read_graph([dataset]).graph) == written("nq", folder.turtle(text))
    mixed = read_graph([[("a b", rdflib.URIRef(f"{EX}p"), rdflib.Literal("c"))]]).graph
    assert rows(mixed) == {("a b", f"{EX}p", '"c"')}


@pytest.mark.parametrize("row", ["abc", ("a", "b"), ("a", "b", 3), (rdflib.Literal("a"), "b", "c")])
def test_wrong_tuples(row):
    with pytest.raises(KgError):
        read_graph([[row]])


@pytest.mark.parametrize(
    "content",
    ["Prefix(:=<http://x/>)\nOntology(\n)", "Prefix: : <http://x/>\nOntology: <http://x>"],
)
def test_other_owl_syntaxes_are_named(folder, content):
    with pytest.raises(KgError, match="functional or Manchester"):
        folder.read("g.owl", content)
