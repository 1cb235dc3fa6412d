import numpy as np
import pytest

from kgcomplete.graph.results import Rule
from tests.logic.graphs import Case

ORDER = """
    :father rdfs:subPropertyOf :parent, :kin . :parent rdfs:subPropertyOf :kin .
    :parent owl:inverseOf :child; owl:equivalentProperty :begetter .
    :kin a owl:SymmetricProperty; rdfs:subPropertyOf owl:topObjectProperty, rdfs:seeAlso .
    :Man rdfs:subClassOf [rdfs:subClassOf :Person], owl:Thing . :Person owl:equivalentClass :Human .
    :ada :likes :bo ."""


def rule(case, text):
    head, *body = text.split()
    return Rule(case.id(head), tuple(map(case.step, body)))


def entries(matrix, labels):
    return {f"{labels[a]} {labels[b]}" for a, b in zip(*matrix.nonzero(), strict=True) if a != b}


def test_rules_counts_and_unused_constructs():
    case = Case("""
        :p owl:inverseOf :q; a owl:TransitiveProperty, owl:ReflexiveProperty, owl:ObjectProperty .
        [owl:inverseOf :r] owl:propertyChainAxiom (:p [owl:inverseOf :q]) .
        :p rdfs:subPropertyOf "text"; rdfs:label "p" . :s owl:propertyChainAxiom () .
        :C owl:subClassOf [a owl:Restriction; owl:onProperty :p; owl:someValuesFrom :D] .""")
    axioms = case.ontology.axioms
    assert set(axioms.rules) == {rule(case, text) for text in ["p ^q", "q ^p", "p p p", "r q ^p"]}
    used = ["owl:inverseOf", "owl:TransitiveProperty", "owl:propertyChainAxiom"]
    assert axioms.counts == dict.fromkeys(used, 1)
    unused = ["ReflexiveProperty", "propertyChainAxiom", "someValuesFrom", "subClassOf"]
    assert axioms.unused == {"rdfs:subPropertyOf": 1} | {f"owl:{name}": 1 for name in unused}


def test_facts_are_links_and_memberships_only():
    case = Case("""
        : a owl:Ontology; :creator :ada . :note a owl:AnnotationProperty .
        :creator a owl:ObjectProperty . :Eagle a owl:Class; :source :book; :creator :bo .
        :Person rdfs:subClassOf [owl:onProperty :knows; owl:hasValue :bo] .
        :ada a :Person, owl:NamedIndividual, [owl:unionOf (:A :B)]; :knows :bo; :name "Ada";
            :note :bo; rdfs:seeAlso :bo; owl:sameAs :addie; owl:topObjectProperty :bo .""")
    facts = case.graph.triples[case.ontology.is_fact(case.graph.triples)]
    assert case.lines(facts) == {"ada type Person", "ada knows bo", "Eagle creator bo"}


def test_orders_pass_through_terms_that_are_not_listed():
    case = Case(ORDER)
    roles = case.ontology.role_order(case.ids("child father likes"))
    labels = ["child", "^child", "father", "^father", "likes", "^likes"]
    assert entries(roles, labels) == {"father ^child", "^father child"}
    classes = case.ontology.class_order(case.ids("Human Man ada"))
    assert entries(classes, ["Human", "Man", "ada"]) == {"Man Human"}
    assert roles.dtype == classes.dtype == np.bool_
    assert roles.diagonal().all() and classes.diagonal().all()


def test_the_tree_has_direct_children_and_one_of_each_mirror_image():
    case = Case(ORDER.replace(", rdfs:seeAlso", "") + ":z rdfs:subPropertyOf :y .")
    dag = case.ontology.dag

    def steps(names):
        return tuple(map(case.step, names.split()))

    assert dag.roots() == [steps("kin ^kin"), steps("y")]
    assert dag.children(steps("kin ^kin")) == [steps("begetter parent ^child")]
    assert dag.children(steps("begetter parent ^child")) == [steps("father")]
    assert dag.children(steps("father")) == []
    assert dag.implies(case.step("^father"), case.step("child"))
    assert not dag.implies(case.step("kin"), case.step("parent"))


@pytest.mark.parametrize(
    ("text", "entailed"),
    [
        ("child ^father", True),
        ("father parent", False),
        ("likes likes", True),
        ("uncle father brother", True),
        ("nephew ^brother child", True),
        ("uncle brother father", False),
        ("kin father child parent", True),
        ("parent parent parent", False),
    ],
)
def test_entailed_rules(text, entailed):
    case = Case(f"""{ORDER} :kin a owl:TransitiveProperty .
        :uncle owl:propertyChainAxiom (:parent :brother); owl:inverseOf :nephew .""")
    assert case.ontology.entails_rule(rule(case, text)) == entailed


@pytest.mark.parametrize(
    ("text", "contradicted"),
    [
        ("parent ^father", True),
        ("parent father", False),
        ("spouse father", True),
        ("spouse ^father", False),
        ("near father", True),
        ("near ^father", False),
        ("spouse ^spouse", False),
    ],
)
def test_contradicted_rules(text, contradicted):
    case = Case("""
        :father rdfs:subPropertyOf :parent . :Person owl:disjointWith :Place .
        :parent a owl:AsymmetricProperty; owl:propertyDisjointWith :spouse; rdfs:domain :Person .
        :spouse a owl:FunctionalProperty, owl:IrreflexiveProperty .
        :near rdfs:domain :City . :City rdfs:subClassOf :Place .""")
    assert case.ontology.contradicts_rule(rule(case, text)) == contradicted
