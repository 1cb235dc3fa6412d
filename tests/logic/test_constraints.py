import pytest

from tests.logic.brute_force import BruteForce, as_set
from tests.logic.graphs import Case, random_case, random_predictions

DENIAL = "[] owl:sourceIndividual :a; owl:assertionProperty :p; owl:targetIndividual :b"
EXAMPLES = [
    (":p a owl:FunctionalProperty", "functional property", ["a p b", "a p c"]),
    (":p a owl:InverseFunctionalProperty", "inverse-functional property", ["a p c", "b p c"]),
    ("[owl:inverseOf :p] a owl:FunctionalProperty", "functional property", ["a p c", "b p c"]),
    (":p a owl:IrreflexiveProperty", "irreflexive property", ["a p a"]),
    (":p a owl:AsymmetricProperty", "asymmetric property", ["a p b", "b p a"]),
    (":p a owl:AsymmetricProperty", "asymmetric property", ["a p a"]),
    (":p owl:propertyDisjointWith :q", "disjoint properties", ["a p b", "a q b"]),
    (
        "[] a owl:AllDisjointProperties; owl:members (:r :p :q)",
        "disjoint properties",
        ["a p b", "a q b"],
    ),
    (":C owl:disjointWith :D", "disjoint classes", ["a type C", "a type D"]),
    (
        "[] a owl:AllDisjointClasses; owl:members (:E :C :D)",
        "disjoint classes",
        ["a type C", "a type D"],
    ),
    (":C rdfs:subClassOf owl:Nothing", "disjoint classes", ["a type Nothing"]),
    (DENIAL, "negative property assertion", ["a p b"]),
]


@pytest.mark.parametrize(("axiom", "kind", "lines"), EXAMPLES)
def test_each_constraint_is_reported_and_guarded(axiom, kind, lines):
    case = Case(f"{axiom} .", more_names="abcpqCD")
    triples = case.triples(*lines)
    [violation] = case.ontology.violations(triples)
    assert (violation.kind, case.lines(violation.triples)) == (kind, set(lines))
    assert case.ontology.violations(triples[:-1]) == []
    candidates = case.triples(lines[-1], "c p b")
    assert case.ontology.guard(triples[:-1]).breaks(candidates).tolist() == [True, False]


def test_two_names_of_one_thing_are_one_value():
    case = Case("""
        :p a owl:FunctionalProperty, owl:IrreflexiveProperty .
        :a :p :b, :c . :b owl:sameAs :c .""")
    assert case.ontology.violations(case.closed) == []
    assert case.ontology.guard(case.closed).breaks(case.triples("b p c", "b p a")).tolist() == [
        1,
        0,
    ]


def test_a_violation_that_the_graph_has_does_not_spread_or_block_the_harmless():
    case = Case("""
        :q rdfs:subPropertyOf :p . :p a owl:FunctionalProperty . :a :p :b, :c . :d :p :d .""")
    candidates = case.triples("a q b", "a q d", "a p b")
    assert case.ontology.guard(case.closed).breaks(candidates).tolist() == [False, True, False]


def test_a_withheld_type_may_be_needed_again_but_not_stated():
    case = Case("""
        :Person owl:disjointWith :Place . :wrote rdfs:domain :Person . :near rdfs:domain :Place .
        :Place owl:disjointWith :Tool . :cuts rdfs:domain :Tool . :x :wrote :a; :near :b .""")
    candidates = case.triples("x type Place", "x cuts b", "x wrote b", "a wrote x")
    assert case.ontology.guard(case.closed).breaks(candidates).tolist() == [
        True,
        True,
        False,
        False,
    ]


@pytest.mark.parametrize("seed", range(80))
def test_violations_and_the_guard_agree_with_brute_force(seed):
    case = random_case(seed, constraints=True, facts=6)
    brute, closed = BruteForce(case), case.closed
    kinds = {violation.kind for violation in case.ontology.violations(closed)}
    assert kinds == {kind for kind, _, _ in brute.violations(as_set(closed))}

    needed = brute.close(as_set(closed), joins=False)
    known = brute.violations(needed)
    is_whole = brute.legal(needed) == brute.legal(as_set(closed))
    candidates, _ = random_predictions(case, seed, 25)
    broken = case.ontology.guard(closed).breaks(candidates)
    for candidate, breaks in zip(map(tuple, candidates.tolist()), broken, strict=True):
        adds = brute.violations(needed | brute.close({candidate}, joins=False)) != known
        assert breaks == adds if is_whole or candidate[1] != brute.type else breaks >= adds
