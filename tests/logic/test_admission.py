import numpy as np
import pytest

from kgcomplete.graph.results import Origin
from kgcomplete.graph.triples import no_triples, unique_triples
from tests.logic.brute_force import BruteForce, as_set
from tests.logic.graphs import Case, random_case, random_predictions

SEEDS = range(80)


def admitted(case, predictions):
    confidence = np.array(list(predictions.values()))
    found = case.ontology.admit(case.closed, case.triples(*predictions), confidence)
    assert (found.origin == Origin.PREDICTED).all()
    return dict(zip(map(case.names, found.triples), found.confidence.tolist(), strict=True))


def test_the_better_of_two_values_for_a_functional_parent_wins():
    case = Case(
        ":father rdfs:subPropertyOf :sire . :sire a owl:FunctionalProperty .",
        more_names=["ada", "bo", "cy"],
    )
    found = admitted(case, {"ada sire cy": 0.6, "ada father bo": 0.9})
    assert found == {"ada father bo": 0.9, "ada sire bo": 0.9}


def test_a_prediction_that_a_chain_rules_out_does_not_block_its_rival():
    case = Case("""
        :father a owl:FunctionalProperty; rdfs:subPropertyOf :ancestor .
        :ancestor a owl:TransitiveProperty . :elder owl:propertyChainAxiom (:father :father) .
        [] owl:sourceIndividual :ada; owl:assertionProperty :elder; owl:targetIndividual :cy .
        :bo :father :cy . :dee a :Person .""")
    found = admitted(case, {"ada father bo": 0.9, "ada father dee": 0.5})
    assert found == {"ada father dee": 0.5, "ada ancestor dee": 0.5}


def test_a_consequence_is_as_sure_as_the_weakest_premise_of_its_best_proof():
    case = Case(":in a owl:TransitiveProperty .", more_names="abcd")
    found = admitted(case, {"a in b": 0.9, "b in c": 0.7, "a in c": 0.2, "b in d": 0.8})
    assert found == {"a in b": 0.9, "b in d": 0.8, "a in d": 0.8, "b in c": 0.7, "a in c": 0.7}


def test_a_prediction_whose_type_would_be_withheld_is_dropped():
    case = Case("""
        :Person owl:disjointWith :Place . :wrote rdfs:domain :Person .
        :rome a :Place . :ada :likes :book .""")
    found = admitted(case, {"rome wrote book": 0.9, "ada wrote book": 0.8})
    assert found == {"ada wrote book": 0.8, "ada type Person": 0.8}


def test_a_type_that_is_withheld_already_stays_so():
    case = Case("""
        :Person owl:disjointWith :Place . :wrote rdfs:domain :Person . :rome a :Place .
        :rome :wrote :law . :ada :likes :book .""")
    assert admitted(case, {"rome wrote book": 0.9}) == {"rome wrote book": 0.9}


def test_without_axioms_new_predictions_pass_once_each_and_best_first():
    case = Case(":a :p :b . :b :p :c .")
    triples = case.triples("a p c", "a p b", "c p a", "a p c")
    found = case.ontology.admit(case.closed, triples, np.array([0.3, 0.9, 0.5, 0.7]))
    assert list(map(case.names, found.triples)) == ["a p c", "c p a"]
    assert found.confidence.tolist() == [0.7, 0.5]


def test_nothing_comes_of_no_predictions_or_of_forbidden_ones_only():
    case = Case(":p a owl:IrreflexiveProperty, owl:TransitiveProperty . :a :p :b .")
    assert len(case.ontology.admit(case.closed, no_triples(), np.empty(0))) == 0
    assert admitted(case, {"a p a": 0.9}) == {}


@pytest.mark.parametrize("seed", SEEDS)
def test_admission_keeps_the_graph_closed_consistent_and_ordered(seed):
    case = random_case(seed, constraints=True, facts=6)
    brute, closed = BruteForce(case), case.closed
    found = case.ontology.admit(closed, *random_predictions(case, seed, 25))
    completed = unique_triples(closed, found.triples)
    assert len(completed) == len(closed) + len(found)
    assert np.array_equal(case.ontology.close(completed).triples, completed)
    assert brute.violations(as_set(completed)) == brute.violations(as_set(closed))
    with_withheld = [brute.violations(brute.close(as_set(each))) for each in (completed, closed)]
    assert with_withheld[0] == with_withheld[1]
    withheld = case.ontology.close(completed).withheld
    confidence = dict(zip(map(tuple, found.triples.tolist()), found.confidence, strict=True))
    for child, sureness in confidence.items():
        parents = brute.legal(brute.consequences({child}, joins=False)) - as_set(closed)
        assert all(confidence[parent] >= sureness for parent in parents - as_set(withheld))


@pytest.mark.parametrize("seed", SEEDS)
def test_admission_equals_adding_predictions_one_by_one(seed):
    case = random_case(seed, constraints=seed % 4 > 0, facts=4)
    brute = BruteForce(case)
    facts = brute.close(as_set(case.graph.triples))
    if len(case.ontology.close(case.graph.triples).withheld):
        facts = brute.close({triple for triple in facts if triple[1] == brute.same_as})
    closed, known = brute.legal(facts), brute.violations(facts)
    predictions, confidence = random_predictions(case, seed, 20)
    expected = {}
    for row in np.argsort(-confidence):
        trial = brute.close(facts | as_set(predictions[[row]]))
        if brute.violations(trial) == known:
            expected |= dict.fromkeys(brute.legal(trial - facts), confidence[row])
            facts = trial
    found = case.ontology.admit(np.array([*closed], int).reshape(-1, 3), predictions, confidence)
    assert dict(zip(map(tuple, found.triples.tolist()), found.confidence, strict=True)) == expected
