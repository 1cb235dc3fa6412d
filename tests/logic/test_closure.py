import numpy as np
import pytest

from kgcomplete.formats.reading import read_graph
from kgcomplete.graph.triples import no_triples, unique_triples
from kgcomplete.logic import joins, limits
from kgcomplete.logic.ontology import Ontology
from tests.logic.brute_force import BruteForce, as_set
from tests.logic.graphs import Case, random_case

EXAMPLES = {
    "anonymous inverse": (":p rdfs:subPropertyOf [owl:inverseOf :q] . :a :p :b", {"b q a"}),
    "blank property": (
        ":p rdfs:subPropertyOf [rdfs:subPropertyOf :q] . :a :p :b",
        {"a q b"},
    ),
    "literal value": (
        ':nick rdfs:subPropertyOf :name . :name owl:inverseOf :names; rdfs:range :C . :a :nick "A"',
        {'a name "A"'},
    ),
    "chain through a literal": (
        ':twin owl:propertyChainAxiom (:code [owl:inverseOf :code]) . :a :code "1" . :b :code "1"',
        {"a twin a", "a twin b", "b twin a", "b twin b"},
    ),
    "top property": (":p rdfs:subPropertyOf owl:topObjectProperty . :a :p :b", set()),
    "no schema": (
        ":A rdfs:subClassOf :B . :B rdfs:subClassOf :C . :p rdfs:range owl:Class . :a :p :A",
        set(),
    ),
    "a property below type": (
        ":kind rdfs:subPropertyOf rdf:type . :A rdfs:subClassOf :B . :a :kind :A",
        {"a type A", "a type B"},
    ),
    "a property above type": (
        "rdf:type rdfs:subPropertyOf :is . :A rdfs:subClassOf :B . :p rdfs:domain :A . :a :p :b",
        {"a type A", "a type B", "a is A", "a is B"},
    ),
    "same individual": (':a owl:sameAs :b; :name "A"', {"b sameAs a", 'b name "A"'}),
    "same property": (":p owl:sameAs :q . :a :p :b", {"q sameAs p", "a q b"}),
    "derived sameAs": (
        ":is rdfs:subPropertyOf owl:sameAs . :a :is :b",
        {"a sameAs b", "b sameAs a", "a is a", "b is a", "b is b"},
    ),
    "circular list": (
        ":q owl:propertyChainAxiom _:l . _:l rdf:first :p; rdf:rest _:l . :a :p :a",
        set(),
    ),
}


@pytest.mark.parametrize("name", EXAMPLES)
def test_entailments(name):
    turtle, expected = EXAMPLES[name]
    assert Case(f"{turtle} .").entailed == expected


def test_rule_files_give_axioms_but_no_triples():
    case = Case(":a :p :b .", rules=":p rdfs:subPropertyOf :q . :x :p :y .")
    assert case.lines(case.closed) == {"a p b", "a q b"}


def test_a_clashing_type_is_withheld_with_what_only_it_gives():
    case = Case("""
        :Person rdfs:subClassOf :Agent, :Being; owl:disjointWith :Place .
        :wrote rdfs:domain :Person; rdfs:subPropertyOf :made . :made rdfs:domain :Agent .
        :mayor rdfs:domain :City . :City rdfs:subClassOf :Place .
        :rome a :Place; :wrote :law; :mayor :ada .""")
    assert case.entailed == {"rome made law", "rome type Agent", "rome type City"}
    assert case.lines(case.ontology.close(case.graph.triples).withheld) == {"rome type Person"}


def test_two_derived_types_that_clash_are_both_withheld():
    case = Case(":A owl:disjointWith :B . :p rdfs:domain :A; rdfs:range :B . :x :p :y . :y :p :z .")
    assert case.entailed == {"x type A", "z type B"}
    assert case.lines(case.ontology.close(case.graph.triples).withheld) == {"y type A", "y type B"}


def test_closing_under_the_dag_leaves_out_chains_domains_and_same_as():
    case = Case("""
        :p a owl:TransitiveProperty; owl:inverseOf :q; rdfs:domain :D . :A rdfs:subClassOf :B .
        :a a :A; :p :b; owl:sameAs :z . :b :p :c .""")
    closed = case.ontology.close_under_dag(case.graph.triples)
    assert case.lines(closed) - case.lines(case.graph.triples) == {"b q a", "c q b", "a type B"}


def test_without_axioms_triples_are_only_put_in_order():
    case = Case(":a :p :b; :q :a . :b :p :a .")
    triples = case.graph.triples
    assert case.ontology.close(triples).triples is triples
    assert np.array_equal(case.ontology.close(triples[[2, 0, 1, 0]]).triples, triples)


def test_no_triples_entail_nothing():
    assert random_case(0, constraints=True).ontology.close(no_triples()).triples.shape == (0, 3)


@pytest.mark.parametrize("seed", range(60))
def test_tiny_batches_and_matrix_products_give_the_brute_force_closure(seed, monkeypatch):
    monkeypatch.setattr(limits, "BATCH", 7 if seed % 2 else 200)
    monkeypatch.setattr(joins, "_WORTH_A_MATRIX", 0)
    case = random_case(seed, facts=30)
    brute, stated = BruteForce(case), as_set(case.graph.triples)
    assert as_set(case.closed) == brute.legal(brute.close(stated)) | stated
    assert np.array_equal(case.closed, unique_triples(case.closed))


@pytest.mark.parametrize("seed", range(40))
def test_closing_twice_changes_nothing(seed):
    case = random_case(seed, constraints=True)
    once = case.ontology.close(case.graph.triples)
    twice = case.ontology.close(once.triples)
    assert np.array_equal(once.triples, twice.triples)
    assert np.array_equal(once.withheld, twice.withheld)


def test_dbpedia_keeps_agents_and_places_apart(shared):
    graph = read_graph([shared / "data" / "rdf" / "dbpedia15k"]).graph
    ontology = Ontology(graph)
    closure = ontology.close(graph.triples)
    assert len(set(closure.withheld[:, 0])) == 1123
    assert ontology.violations(closure.triples) == []


def test_text_rules_close_fb122(shared):
    folder = shared / "data" / "benchmarks" / "fb122"
    graph = read_graph([folder / "train.tsv.gz"], rules=[folder / "rules.txt"]).graph
    ontology = Ontology(graph)
    assert sum(len(rule.body) == 2 for rule in ontology.axioms.rules) == 9
    assert len(ontology.close(graph.triples).triples) - len(graph.triples) == 13_963
