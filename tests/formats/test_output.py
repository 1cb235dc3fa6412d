import io
import re
from pathlib import Path

import pyoxigraph as ox
import pytest
import rdflib
from hypothesis import given
from hypothesis import strategies as st
from rdflib.compare import isomorphic

from kgcomplete.errors import KgError, UsageError
from kgcomplete.formats.reading import read_facts, read_graph
from kgcomplete.formats.writing import (
    GRAPH_FORMATS,
    RULE_FORMATS,
    choose_format,
    to_rdflib,
    write_findings,
)
from kgcomplete.graph.results import CandidateRule, Findings, Origin, Rule, RuleKind, Step
from tests.formats.helpers import EX, PREFIXES, ids, rows, stated, terms, written

AWKWARD = r"""
:ada a :Person ; :knows :bo , [ :name "Cy" ; :likes ( :tea [ :kind :green ] () ) ] .
:bo :size "01"^^xsd:integer , "1.50"^^xsd:decimal , "x"^^xsd:string , "x" , " " , "" ;
    :note "two\r\nlines\t\"quoted\" <&> \\ . \n"@en-GB , "=1+1" ;
    <http://example.org/č/můj> <mailto:bo@example.org> , <x:y> , <http://example.org/a.> .
_:ring :next [ :next _:ring ] . _:shared :of :ada . :ada :has _:shared . :bo :has _:shared .
[] :is :alone . :ada :broken [ rdf:first 1 ; rdf:rest :bo ] .
"""
RDFLIB_NAMES = {"ttl": "turtle", "nt": "nt", "rdf": "xml", "jsonld": "json-ld"}


@pytest.fixture
def completed(folder):
    graph = folder.turtle(":ada :knows :bo . :bo :likes :cy . [] :likes :ada .")
    guesses = ids(graph, "cy knows ada", "bo knows cy")
    findings = Findings.join(
        stated(graph),
        Findings.of(guesses[:1], Origin.PREDICTED, 0.999999),
        Findings.of(guesses[1:], Origin.PREDICTED, 0.8125),
    )
    knows, likes = ids(graph, "knows likes")[0].tolist()
    rule = Rule(knows, (Step(likes),))
    mined = CandidateRule(rule, RuleKind.IMPLIES, 5.0, 1.1, 9, 10, 0.9, 0.95, 1, None, 0.7)
    return graph, findings, [mined]


@pytest.mark.parametrize("format", RDFLIB_NAMES)
def test_rdflib_reads_the_same_graph(folder, exact_rdflib, format):
    output = rdflib.Graph().parse(
        data=written(format, folder.turtle(AWKWARD)), format=RDFLIB_NAMES[format]
    )
    source = (PREFIXES + AWKWARD).replace("en-GB", "en-gb")
    assert isomorphic(output, rdflib.Graph().parse(data=source, format="turtle"))


def test_rdflib_graph_keeps_spellings(folder):
    graph = folder.turtle(AWKWARD)
    assert terms(read_graph([to_rdflib(graph, stated(graph))]).graph) == terms(graph)


@pytest.mark.parametrize("format", GRAPH_FORMATS)
def test_own_output_reads_back(folder, format):
    graph = folder.turtle(AWKWARD)
    reading = folder.read(f"out.{format}", written(format, graph))
    assert (terms(reading.graph), reading.notes) == (terms(graph), [])


NODES = st.sampled_from(["_:a", "_:b", "_:c", "_:d", ":x", "rdf:nil"])
QUADS = st.tuples(
    NODES,
    st.sampled_from(["rdf:first", "rdf:rest", "a"]),
    NODES,
    st.sampled_from(["", "", ":g", "_:a"]),
)


@given(st.lists(QUADS, min_size=1, max_size=8))
def test_any_web_of_blank_nodes_survives(folder, quads):
    def canonical(text, format):
        dataset = ox.Dataset(ox.parse(text, ox.RdfFormat.from_extension(format)))
        dataset.canonicalize(ox.CanonicalizationAlgorithm.UNSTABLE)
        return set(dataset)

    text = "".join(f"{g} {{ {s} {p} {o} }}\n" for s, p, o, g in quads)
    graph = folder.turtle(text)
    for format in ("trig", "nq", "jsonld"):
        assert canonical(written(format, graph), format) == canonical(PREFIXES + text, "trig")


def test_long_lists_and_deep_nesting(folder):
    graph = folder.turtle(f":a :p ( {'1 ' * 3000}) , {'[ :p ' * 3000} 1 {']' * 3000} .")
    assert len(folder.read("out.ttl", written("ttl", graph)).graph.triples) == len(graph.triples)


def test_turtle_reads_well(folder):
    graph = folder.turtle(":ada :likes ( :tea :jam ) ; a :Person ; :knows [ :age 3 ] .")
    assert written("ttl", graph).decode() == PREFIXES + (
        '\n:ada a :Person ;\n    :knows [ :age "3"^^xsd:integer ] ;\n    :likes ( :tea :jam ) .\n'
    )


@pytest.mark.parametrize("format", GRAPH_FORMATS)
def test_lost_graph_names_are_reported(folder, format):
    graph = folder.turtle(":g { :a :p :b }")
    notes = write_findings(io.BytesIO(), format, graph, stated(graph))
    assert len(notes) == (format not in ("trig", "nq", "jsonld"))


@pytest.mark.parametrize("fact", [f":a <{EX}42> :b .", ":a rdf:li :b .", r':a :p "\u0001" .'])
def test_what_xml_cannot_express(folder, fact):
    graph, stream = folder.turtle(fact), io.BytesIO()
    with pytest.raises(KgError, match=r"cannot express .*(42|#li|u0001)"):
        write_findings(stream, "rdf", graph, stated(graph))
    assert not stream.getvalue()


@pytest.mark.parametrize("format", GRAPH_FORMATS[:6])
def test_no_findings_is_an_empty_document(folder, format):
    graph = folder.turtle(":a :p :b .")
    assert not list(
        ox.parse(written(format, graph, stated(graph)[:0]), ox.RdfFormat.from_extension(format))
    )


@pytest.mark.parametrize("suggest", [False, True])
@pytest.mark.parametrize("format", GRAPH_FORMATS)
def test_no_guess_becomes_a_fact(folder, completed, format, suggest):
    graph, findings, rules = completed
    output = folder.save(
        f"out.{format}", written(format, graph, findings, rules=rules, suggest=suggest)
    )
    assert terms(read_graph([output]).graph) == terms(graph)
    accepted = (f"{EX}cy", f"{EX}knows", f"{EX}ada")
    assert rows(read_graph([output, [accepted]]).graph) == rows(graph) | {accepted}


def test_guesses_stay_guesses_in_a_sorted_or_headless_table(folder, completed):
    graph, findings, _ = completed
    lines = written("tsv", graph, findings).splitlines(keepends=True)
    for changed in (sorted(lines), lines[1:]):
        reading = folder.read("out.tsv", b"".join(changed))
        assert terms(reading.graph) == terms(graph)
        assert ["2 earlier prediction" in note for note in reading.notes] == [True]


def test_guesses_can_be_scored_again(folder, completed):
    graph, findings, _ = completed
    output = folder.save("out.tsv", written("tsv", graph, findings))
    assert (read_facts(output, graph, keep_guesses=True).triples == findings.triples).all()
    assert (read_facts(output, graph).triples == graph.triples).all()


def test_users_own_annotations_stay(folder, completed):
    graph = folder.turtle(""":a :p :b ; <http://www.w3.org/ns/prov#wasGeneratedBy> :me .
        [] a owl:Axiom ; owl:annotatedSource :a ; owl:annotatedProperty :p ;
           owl:annotatedTarget :b ; rdfs:comment "checked" .""")
    findings = Findings.join(
        stated(graph), Findings.of(ids(graph, "b p me"), Origin.PREDICTED, 0.9)
    )
    assert terms(folder.read("out.ttl", written("ttl", graph, findings)).graph) == terms(graph)


@pytest.mark.parametrize("suggest", [False, True])
def test_documented_queries(completed, suggest):
    graph, findings, rules = completed
    store = ox.Store()
    store.load(written("ttl", graph, findings, rules=rules, suggest=suggest), ox.RdfFormat.TURTLE)
    page = (Path(__file__).parents[2] / "docs" / "output.md").read_text()
    sure, suggested, mined, retract = re.findall(r"```sparql\n(.*?)```", page, re.DOTALL)

    def answers(query):
        return [[node.value.replace(EX, "") for node in row] for row in store.query(query)]

    assert answers(suggested if suggest else sure) == [["cy", "knows", "ada", "0.9999"]]
    assert answers(mined) == [["knows(X,Y) <= likes(X,Y)", "9", "0.9"]]
    knowers = f"SELECT ?s {{ ?s <{EX}knows> ?o }} ORDER BY ?s"
    assert answers(knowers) == ([["ada"]] if suggest else [["ada"], ["bo"], ["cy"]])
    store.update(retract)
    assert answers(knowers) == ([["ada"]] if suggest else [["ada"], ["cy"]])


def test_choosing_a_format():
    def graph_format(out, format=None):
        return choose_format(out and Path(out), format, GRAPH_FORMATS, "tsv")

    assert [graph_format(out) for out in (None, "-", "a.TTL.gz", "a.owl", "a.json")] == [
        "tsv",
        "tsv",
        "ttl",
        "rdf",
        "jsonld",
    ]
    assert graph_format("a.ttl", "N-Triples") == "nt"
    assert choose_format(Path("rules.txt"), None, RULE_FORMATS, "tsv") == "anyburl"
    for wrong in (("a.xlsx",), ("a.ttl", "anyburl")):
        with pytest.raises(UsageError):
            graph_format(*wrong)
