import gzip
import json
from pathlib import Path

import numpy as np
import pytest
import rdflib

import kgcomplete
from kgcomplete.formats.reading import read_graph
from kgcomplete.formats.syntaxes import GRAPH_FORMATS
from kgcomplete.logic.ontology import Ontology
from tests.cli.running import QUICK, ok

EX = "http://example.org/"
HEADER = "subject\tpredicate\tobject\tconfidence\torigin\n"


def closure(path):
    graph = read_graph([path]).graph
    terms = np.array(graph.vocabulary.terms, dtype=object)
    terms[[term[0] == "_" for term in terms]] = "_"  # What is entailed of a node alters its label.
    return sorted(terms[Ontology(graph).close(graph.triples).triples].tolist())


@pytest.mark.parametrize("format", GRAPH_FORMATS)
@pytest.mark.parametrize("flags", [[], ["--suggest"]])
def test_no_guess_becomes_a_fact(fitted, format, flags):
    said = ok("complete", "--top", 30, "--out", f"out.{format}", *flags).err
    assert " 0 predicted" not in said
    assert closure(f"out.{format}") == closure(fitted / "firms.ttl")


def test_fit_on_the_output_learns_from_no_guess(fitted):
    before = ok("complete", "--top", 30)
    ok("fit", "-", *QUICK, "--model", "again", stdin=before.out.encode())
    after = ok("complete", "--top", 0, "--model", "again")
    assert len(after.rows()) == len(before.rows()) - len(before.triples("predicted"))
    assert not after.triples("stated") & before.triples("predicted")


def test_packed_standard_input():
    fit = ok("fit", "-", "--format", "nt", stdin=gzip.compress(b"<x:a> <x:p> <x:b> .\n"))
    assert fit.out == ""
    assert ok("complete").out == HEADER + "<x:a>\t<x:p>\t<x:b>\t1.0\tstated\n"


def test_table_options_apply_to_validation_facts_too():
    Path("graph.tsv").write_text("a\tb\tp\nb\tc\tp\nc\td\tp\n")
    Path("valid.tsv").write_text("a\tc\tp\nstranger\tc\tp\n")
    said = ok("fit", "graph.tsv", "--valid", "valid.tsv", "--columns", "sop", *QUICK).err
    assert "left out 1 --valid fact" in said
    assert kgcomplete.load().summary.validation.held_out == 1


def test_mined_rules_in_a_pipe(fitted):
    header = "body\thead\tinverse\tkind\tangle\timb\tsupport\tconfidence"
    result = ok("mine-rules")
    assert result.out.startswith(header)
    assert (f"{EX}knows", f"{EX}knows", "true") in [row[:3] for row in result.rows()]


def test_new_only(fitted):
    everything, new = ok("complete", "--top", 5), ok("complete", "--top", 5, "--new-only")
    assert new.rows() == [row for row in everything.rows() if row[4] != "stated"]


@pytest.mark.parametrize("firm", [f"{EX}firm0", ":firm0", "firm0", "First firm"])
def test_ways_to_type_a_term(fitted, firm):
    result = ok("predict", firm, "a", "?", "--top", 1)
    assert result.out == f"{HEADER}{EX}firm0\t{rdflib.RDF.type}\t{EX}Firm\t1.0\tentailed\n"


def test_queries_from_standard_input(fitted):
    rows = ok("predict", "-", "--top", 2, stdin=b"firm3\tbased_in\t?\n?\tleads\tfirm2\n").rows()
    assert [row[1] for row in rows] == [f"{EX}based_in"] * 2 + [f"{EX}leads"] * 2


@pytest.mark.parametrize("command", ["predict firm3 based_in ?", "score -"])
def test_rdf_does_not_assert_mere_answers(fitted, command):
    output = ok(*command.split(), "--format", "ttl", stdin=b":firm3\t:based_in\t:firm4\n").out
    predicates = set(rdflib.Graph().parse(data=output).predicates())
    assert rdflib.URIRef("urn:kgcomplete:vocabulary#confidence") in predicates
    assert rdflib.URIRef(f"{EX}based_in") not in predicates


def test_score_keeps_the_order(fitted):
    result = ok("score", "-", stdin=b":nobody\t:knows\t:firm0\n:firm0\trdf:type\t:Firm\n")
    assert [row[3:] for row in result.rows()] == [("0.0", "predicted"), ("1.0", "entailed")]
    assert f"such as '{EX}nobody'" in result.err


def test_explain(fitted):
    proof = json.loads(ok("explain", "firm0", "a", "Firm", "--json").out)["proof"]
    assert (proof[0]["premises"], proof[-1]["triple"][2]) == ([], f"{EX}Firm")
    *guess, confidence, _ = ok("complete", "--top", 1).rows()[-1]
    report = json.loads(ok("explain", *guess, "--json").out)
    assert (report["origin"], report["confidence"]) == ("predicted", float(confidence))


def test_evaluate(fitted):
    arguments = ["evaluate", fitted / "hidden.ttl", "--filter", *[fitted / "firms.ttl"] * 2]
    figures = json.loads(ok(*arguments, "--json").out)
    keys = {"mrr", "hits@1", "hits@3", "hits@10", "median_rank", "triples", "unseen", "raw"}
    assert keys <= figures.keys()
    assert ok(*arguments).rows()[0] == (
        "mrr",
        f"{figures['mrr']:.4f}",
        f"{figures['raw']['mrr']:.4f}",
    )


def test_inspect_counts_as_fit_does(fitted):
    of_model = json.loads(ok("inspect", "--json").out)
    assert json.loads(ok("inspect", fitted / "firms.ttl", "--json").out) == of_model | {"notes": []}
    summary = vars(kgcomplete.load(fitted / "model").summary)
    for key in ("triples", "facts", "entities", "relations", "entailed"):
        assert of_model[key] == summary[key]


def test_graph_without_facts():
    assert "nothing to learn from" in ok("fit", "-", stdin=b"p\tsubPropertyOf\tq\n").err
    assert (len(ok("complete").rows()), ok("mine-rules").rows()) == (1, [])
    assert ok("predict", "p", "q", "?").out == HEADER
