import numpy as np
import pytest

from kgcomplete.errors import KgError
from kgcomplete.logic import engine, limits
from kgcomplete.logic.engine import Engine
from tests.logic.graphs import Case


def path(predicate, length, name="n"):
    return "".join(f":{name}{at} {predicate} :{name}{at + 1} .\n" for at in range(length))


def hub(into, out_of, size):
    return "".join(f":a{at} :{into} :hub . :hub :{out_of} :b{at} .\n" for at in range(size))


def test_hierarchies_2000_deep():
    case = Case(
        path("rdfs:subPropertyOf", 2000, "p")
        + path("rdfs:subClassOf", 2000, "C")
        + ":p2000 rdfs:domain :C0 . :a :p0 :b ."
    )
    assert len(case.closed) - len(case.graph.triples) == 2000 + 2001
    proof = case.ontology.prove(case.graph.triples, case.ids("a type C2000"))
    assert (len(proof.terms), len(proof.premises[0].premises[0].via)) == (2001, 1999)
    assert case.ontology.dag.roots() == [(case.step("p2000"),)]


def test_a_proof_deeper_than_the_call_stack():
    case = Case(":to owl:propertyChainAxiom (:to :next) . :a :to :n0 ." + path(":next", 1100))
    proof, depth = case.ontology.prove(case.graph.triples, case.ids("a to n1100")), 0
    while proof.premises:
        proof, depth = proof.premises[0], depth + 1
    assert depth == 1100


def test_a_new_member_joins_a_whole_clique():
    members = "".join(f":hub :with :n{at} .\n" for at in range(100))
    case = Case(f":with a owl:SymmetricProperty, owl:TransitiveProperty . {members}", "", ["new"])
    found = case.ontology.admit(case.closed, case.triples("new with n7"), np.array([0.9]))
    assert len(found) == 102**2 - 101**2


@pytest.mark.parametrize(
    "turtle",
    [
        ":p a owl:TransitiveProperty ." + hub("p", "p", 100),
        ":p owl:propertyChainAxiom (:q :r :s) ." + hub("q", "r", 100),
    ],
    ids=["result", "inside a chain"],
)
def test_a_closure_past_the_limit_is_refused(turtle, monkeypatch):
    case = Case(turtle)
    monkeypatch.setattr(limits, "MAX_ENTAILED", 10_000)
    case.ontology.close(case.graph.triples)
    monkeypatch.setattr(limits, "MAX_ENTAILED", 9_999)
    with pytest.raises(KgError, match=r"limit of 9,999 triples.*/p>"):
        case.ontology.close(case.graph.triples)


@pytest.mark.parametrize(
    ("ring", "entailed"), [("", 200 * 199 // 2), (":n200 :p :n0 .", 200 * 201)]
)
def test_a_long_path_is_refused_only_past_the_limit(ring, entailed, monkeypatch):
    case = Case(":p a owl:TransitiveProperty ." + path(":p", 200) + ring)
    monkeypatch.setattr(limits, "MAX_ENTAILED", entailed)
    assert len(case.closed) - len(case.graph.triples) == entailed
    monkeypatch.setattr(limits, "MAX_ENTAILED", entailed - 2)
    monkeypatch.delattr(Engine, "_transitive_joins")  # The refusal comes before any join.
    with pytest.raises(KgError, match="limit"):
        case.ontology.close(case.graph.triples)


def test_a_hierarchy_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "MAX_HIERARCHY_PAIRS", 1000)
    case = Case(path("rdfs:subClassOf", 50) + ":a a :n0 .")
    with pytest.raises(KgError, match="limit of 1,000 pairs"):
        case.ontology.close(case.graph.triples)


@pytest.mark.parametrize(
    ("axioms", "predicate", "size"),
    [
        (":p rdfs:subPropertyOf :q . :q owl:propertyChainAxiom (:q :p) .", ":p", 100 * 101 // 2),
        (":p rdfs:subPropertyOf :q . :q owl:propertyChainAxiom (:p :q) .", ":p", 100 * 101 // 2),
        ("", "owl:sameAs", 101 * 101 - 100),
    ],
)
def test_slow_growth_is_refused_early_but_only_past_the_limit(axioms, predicate, size, monkeypatch):
    case, add, calls = Case(axioms + path(predicate, 100)), Engine._add, []
    monkeypatch.setattr(Engine, "_add", lambda *arguments: calls.append(1) or add(*arguments))
    monkeypatch.setattr(engine, "_MANY_ROUNDS", 5)
    monkeypatch.setattr(limits, "MAX_ENTAILED", size)
    case.ontology.close(case.graph.triples)
    whole, _ = len(calls), calls.clear()
    monkeypatch.setattr(limits, "MAX_ENTAILED", size - 1)
    with pytest.raises(KgError, match="limit"):
        case.ontology.close(case.graph.triples)
    assert len(calls) < whole / 10
