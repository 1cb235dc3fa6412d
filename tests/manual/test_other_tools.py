"""The example's completed graph, as a triple store and an OWL library see it."""

import re

import pyhornedowl
import pyoxigraph as ox
import pytest
from pyhornedowl import model as owl

import kgcomplete
from tests.manual.conftest import ROOT

GUILD = "http://example.org/guild/"
CONFIDENCE = "urn:kgcomplete:vocabulary#confidence"


@pytest.fixture(scope="module")
def completed(example_model):
    return kgcomplete.load(example_model).complete()


def guesses(completed, least=0.0):
    facts = (fact for fact in completed if fact.origin == "predicted")
    return {fact[:3]: fact.confidence for fact in facts if round(fact.confidence, 4) >= least}


@pytest.mark.parametrize("suggest", [False, True])
def test_documented_queries_give_the_sure_guesses(completed, tmp_path, suggest):
    completed.write(tmp_path / "completed.ttl", suggest=suggest)
    store = ox.Store()
    store.load(path=tmp_path / "completed.ttl")
    page = (ROOT / "docs" / "output.md").read_text(encoding="utf-8")
    asserted, suggested, rules, _ = re.findall(r"```sparql\n(.*?)```", page, re.DOTALL)
    rows = [[node.value for node in row] for row in store.query(suggested if suggest else asserted)]
    expected = guesses(completed, 0.9)
    assert 0 < len(expected) < len(guesses(completed))
    assert {tuple(row[:3]): float(row[3]) for row in rows} == pytest.approx(expected, abs=1e-4)
    mined = [row["rule"].value for row in store.query(rules)]
    assert len(mined) == len(completed.rules)
    assert f"{GUILD}worksIn(X,Y) <= {GUILD}leads(X,Y)" in mined


@pytest.mark.parametrize("suggest", [False, True])
def test_owl_library_takes_no_suggestion_for_an_axiom(example_model, completed, tmp_path, suggest):
    completed.write(tmp_path / "completed.owl", suggest=suggest)
    axioms = read_owl(tmp_path / "completed.owl")
    links, annotated = set(), {}
    for axiom in axioms:
        if isinstance(link := axiom.component, owl.ObjectPropertyAssertion):
            links.add(
                triple := tuple(str(end.first) for end in (link.source, link.ope, link.target))
            )
            for note in axiom.ann:
                if str(note.ap.first) == CONFIDENCE:
                    annotated[triple] = float(note.av.literal)
    predicted = guesses(completed)
    if suggest:
        assert links and not annotated and links.isdisjoint(predicted)
    else:
        assert annotated == pytest.approx(predicted, abs=1e-4)

    assert completed.rules
    rule_kinds = (
        owl.SubObjectPropertyOf,
        owl.EquivalentObjectProperties,
        owl.InverseObjectProperties,
    )
    stated = kgcomplete.load(example_model).complete(top=0, with_rules=False)
    stated.write(tmp_path / "stated.owl")
    before, after = (
        {axiom.component for axiom in each if isinstance(axiom.component, rule_kinds)}
        for each in (read_owl(tmp_path / "stated.owl"), axioms)
    )
    assert before and after == before


def read_owl(path):
    return pyhornedowl.open_ontology_from_file(str(path), "rdf").get_axioms()
