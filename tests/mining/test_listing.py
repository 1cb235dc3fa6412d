import random

import pytest

from kgcomplete.graph.terms import OWL
from tests.graphs import firms, random_edges
from tests.mining.surveys import Mined, links, marked


def test_each_kind_is_named_and_listed_once():
    facts = links("small", range(20)) + links("large", range(60))
    facts += links("one", range(30), "c", "d") + links("same", range(30), "c", "d")
    facts += links("to", range(40), "e", "f") + links("fro", range(36), "f", "e")
    facts += links("near", range(25), "g", "h") + links("near", range(25), "h", "g")
    assert {key: row["kind"] for key, row in Mined(facts).listed().items()} == {
        ("small", "large", False): "implies",
        ("one", "same", False): "equivalent",
        ("fro", "to", True): "inverse",
        ("near", "near", True): "symmetric",
    }


def test_the_figures_of_a_rule():
    facts = links("p", range(30)) + links("q", range(3, 90)) + [("a0", "q", "b50")]
    row = Mined(facts).listed()["p", "q", False]
    assert (row["support"], row["confidence"], row["new_triples"]) == (27, 0.9, 3)
    assert row["pca_confidence"] == round(27 / 28, 4)
    assert row["example"] == "a0 -> b0"


def test_a_two_way_rule_adds_triples_both_ways():
    (row,) = Mined(links("p", range(40)) + links("q", range(2, 43))).listed().values()
    assert (row["kind"], row["new_triples"]) == ("equivalent", 5)


def test_a_child_that_fills_most_of_its_parent_is_not_its_equivalent():
    (row,) = Mined(links("child", range(150)) + links("parent", range(200))).listed().values()
    assert (row["body"], row["kind"]) == ("child", "implies")


def test_two_of_two_rank_below_eighty_of_a_hundred():
    facts = links("head", range(400)) + links("few", [0, 1]) + links("many", range(320, 420))
    mined = Mined(facts)
    assert list(mined.listed()) == [("many", "head", False)]
    ranking = list(mined.everything())
    assert ranking.index(("many", "head", False)) < ranking.index(("few", "head", False))


def test_only_the_rules_that_say_most_are_listed():
    facts = links("p", range(20)) + links("q", range(50)) + links("r", range(120))
    mined = Mined(facts)
    assert set(mined.listed()) == {("p", "q", False), ("q", "r", False)}
    assert mined.everything()["p", "r", False]["kind"] == "implies"


def test_what_the_axioms_give_is_left_out_and_so_is_its_converse():
    axioms = [("p", "subPropertyOf", "q"), ("q", "inverseOf", "r")]
    mined = Mined(links("p", range(50)) + axioms)
    assert not mined.listed()
    assert ("p", "r", True) not in mined.everything()


def test_a_head_is_named_as_the_authors_name_it():
    axioms = [("works", "subPropertyOf", "attends"), ("employs", "inverseOf", "works")]
    facts = links("leads", range(20)) + links("works", range(80))
    assert list(Mined(facts + axioms).listed()) == [("leads", "works", False)]


def test_a_rule_must_hold_for_the_entailed_facts_of_its_body_too():
    facts = links("p", range(20)) + links("q", range(60)) + links("below", range(200), "c", "d")
    assert ("p", "q", False) in Mined(facts).listed()
    assert not Mined([*facts, ("below", "subPropertyOf", "p")]).listed()


def test_a_rule_that_the_axioms_rule_out_appears_nowhere():
    facts = links("p", range(30)) + links("q", range(90))
    mined = Mined([*facts, ("p", OWL + "propertyDisjointWith", "q")])
    assert not mined.listed()
    assert ("p", "q", False) not in mined.everything()


def test_a_rule_whose_new_triple_breaks_a_constraint_is_not_listed():
    facts = links("p", range(30)) + links("q", range(1, 90)) + marked("q", "FunctionalProperty")
    assert ("p", "q", False) in Mined(facts).listed()
    assert not Mined([*facts, ("a0", "q", "b7")]).listed()


def test_loops_are_no_symmetry():
    assert not Mined(links("is", range(50), "a", "a")).listed()


def test_related_and_disjoint_pairs_are_listed_only_when_asked_for():
    facts = links("born", range(60)) + links("lives", range(30, 100))
    facts += [(f"c{n}", "likes", f"d{n % 3}") for n in range(40)]
    mined = Mined(facts)
    assert not mined.listed()
    assert list(mined.listed("related")) == [("born", "lives", False)]
    disjoint = mined.listed("disjoint")
    assert ("born", "likes", False) in disjoint
    assert ("likes", "born", False) not in disjoint
    assert all(row["support"] == row["new_triples"] == 0 for row in disjoint.values())


def test_the_whole_ranking_has_every_pair_with_the_counts_of_a_brute_force():
    facts = random_edges(300, entities=15, relations=4)
    pairs = {f"r{n}": {(s, o) for s, p, o in facts if p == f"r{n}"} for n in range(4)}
    rows = [row for row in Mined(facts).everything().values() if row["kind"] != "chain"]
    assert len(rows) == 4 * 4 * 2 - 4
    assert [row["score"] for row in rows] == sorted((row["score"] for row in rows), reverse=True)
    for row in rows:
        body = {pair[:: -1 if row["inverse"] else 1] for pair in pairs[row["body"]]}
        head = pairs[row["head"]]
        assert row["support"] == len(body & head)
        assert row["confidence"] == pytest.approx(len(body & head) / len(body), abs=1e-4)
        assert tuple(row["example"].split(" -> ")) in body


@pytest.mark.parametrize(
    ("count", "entities", "relations"), [(1, 9, 1), (60, 40, 3), (2000, 300, 5), (4000, 25, 4)]
)
def test_random_edges_give_no_rule(count, entities, relations):
    assert not Mined(random_edges(count, entities, relations)).listed()


def test_an_inverse_is_found_though_no_pair_is_stated_both_ways():
    chance = random.Random(0)
    facts = [
        (o, "home_of", s) if p == "lives_in" and chance.random() < 0.5 else (s, p, o)
        for s, p, o in firms(count=80)
    ]
    (row,) = Mined(facts).listed("inverse", "equivalent").values()
    assert ({row["body"], row["head"]}, row["kind"]) == ({"home_of", "lives_in"}, "inverse")
    assert row["support"] == 0
