import numpy as np
import pytest

from kgcomplete.graph.results import Rule
from kgcomplete.logic.proofs import Reason
from tests.logic.brute_force import BruteForce, as_set
from tests.logic.graphs import Case, random_case

FAMILY = """
    :father rdfs:subPropertyOf :parent; rdfs:range :Man . :parent owl:inverseOf :child .
    :uncle owl:propertyChainAxiom (:parent :brother) .
    :Man rdfs:subClassOf :Person . :Person rdfs:subClassOf :Being .
    :ada :father :bo . :bo :brother :cy ."""


def prove(case, line):
    return case.ontology.prove(case.graph.triples, case.ids(line))


def steps_of(proof):
    pending = [proof]
    while pending:
        yield (step := pending.pop())
        pending += step.premises


def test_a_chain_names_its_rule_and_its_premises_in_order():
    case = Case(FAMILY)
    proof = prove(case, "ada uncle cy")
    assert proof.rule == Rule(case.id("uncle"), (case.step("parent"), case.step("brother")))
    assert [(case.names(each.triple), each.kind) for each in proof.premises] == [
        ("ada parent bo", Reason.IMPLICATION),
        ("bo brother cy", Reason.STATED),
    ]


def test_a_climb_through_a_hierarchy_is_one_step_that_lists_the_way():
    case = Case(FAMILY)
    proof = prove(case, "bo child ada")
    assert (proof.rule.body, proof.via) == ((case.step("^father"),), (case.step("^parent"),))
    proof = prove(case, "bo type Being")
    assert case.names(proof.terms) == "Man Person Being"
    assert (proof.premises[0].kind, case.names(proof.premises[0].terms)) == ("range", "father Man")


def test_what_does_not_follow_has_no_proof():
    case = Case(FAMILY + ":Man owl:disjointWith :Rock . :bo a :Rock .")
    for line in ["cy uncle ada", "ada Man bo", "Man subClassOf Being", "bo type Man"]:
        assert prove(case, line) is None
    assert case.ontology.prove(case.graph.triples, (-1, 0, 0)) is None


def test_transitivity_takes_the_shortest_way():
    links = "".join(f":n{number} :in :n{number + 1} ." for number in range(40))
    proof = prove(Case(f":in a owl:TransitiveProperty . {links} :n2 :in :n38 ."), "n0 in n40")
    assert sum(step.kind == Reason.STATED for step in steps_of(proof)) == 5


@pytest.mark.parametrize("seed", range(40))
def test_every_step_of_a_proof_follows_from_its_premises(seed):
    case = random_case(seed, constraints=seed % 2)
    brute, stated, closed = BruteForce(case), as_set(case.graph.triples), case.closed
    entailed = sorted(as_set(closed) - stated) or sorted(stated)
    for goal in np.random.default_rng(seed).permutation(entailed)[:5]:
        proof = case.ontology.prove(case.graph.triples, goal)
        assert proof.triple == tuple(goal)
        for step in steps_of(proof):
            assert (step.kind == Reason.STATED) == (step.triple in stated) == (not step.premises)
            if step.premises:
                assert step.triple in brute.close({each.triple for each in step.premises})
