"""What the diagram's boxes and arrows say, and that it stays bounded."""

import pytest

from kgcomplete.formats.names import Names
from kgcomplete.formats.reading import read_graph
from kgcomplete.graph.results import CandidateRule, Rule, RuleKind, Step
from kgcomplete.logic.ontology import Ontology
from kgcomplete.report.diagrams import diagrams
from kgcomplete.report.labels import Labels
from kgcomplete.report.rule_map import MAX_DECLARED, RuleMap


def drawn(axioms, *candidates):
    graph = read_graph([[tuple(axiom.split()) for axiom in axioms]]).graph
    names = Names(graph)
    rule_map = RuleMap(Ontology(graph).dag, Labels(names, ()))
    rule_map.add_declared(None)
    for body, is_inverted, head in candidates:
        rule = Rule(names.resolve(head), (Step(names.resolve(body), is_inverted),))
        found = CandidateRule(rule, RuleKind.IMPLIES, 5.0, 1.1, 9, 10, 0.9, 0.95, 1, None, 0.7)
        rule_map.add_candidates([found])
    return rule_map


def arrows(rule_map, is_candidate):
    boxes = dict(rule_map.graph.nodes(data="box"))
    return {
        (boxes[source].names[0], arrow.is_inverted, boxes[target].names[0])
        for source, target, arrow in rule_map.graph.edges(data="arrow")
        if arrow.is_candidate == is_candidate
    }


AXIOMS = ["mother subPropertyOf parent", "parent inverseOf ward", "son subPropertyOf ward"]
AXIOMS += ["wife subPropertyOf spouse", "spouse rdf:type owl:SymmetricProperty"]


def test_a_relation_and_its_inverse_share_a_box():
    rule_map = drawn(AXIOMS)
    assert arrows(rule_map, False) == {
        ("mother", False, "parent"),
        ("son", True, "parent"),
        ("wife", False, "spouse"),
    }
    remarks = {box.names[0]: box.remarks for _, box in rule_map.graph.nodes(data="box")}
    assert (remarks["parent"], remarks["spouse"]) == (["inverse: ward"], ["symmetric"])


@pytest.mark.parametrize(
    ("rule", "arrow"),
    [
        (("wife", False, "ward"), ("wife", True, "parent")),
        (("wife", True, "ward"), ("wife", False, "parent")),
        (("son", True, "spouse"), ("son", False, "spouse")),
        (("son", True, "son"), ("son", True, "son")),
    ],
)
def test_a_candidate_points_the_right_way(rule, arrow):
    rule_map = drawn(AXIOMS, rule)
    assert arrows(rule_map, True) == {arrow}
    assert sum(len(part.arrows) for part in diagrams(rule_map.graph)) == 4


def test_a_large_hierarchy_is_cut_from_below():
    rule_map = drawn([f"r{number} subPropertyOf r{number // 3}" for number in range(1, 1345)])
    (diagram,) = diagrams(rule_map.graph)
    assert rule_map.is_cut and len(diagram.boxes) == MAX_DECLARED
    assert ("r1", False, "r0") in arrows(rule_map, False)
    for placed in diagram.boxes:
        assert placed.width / 2 <= placed.x <= diagram.width - placed.width / 2
