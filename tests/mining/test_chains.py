import re
from itertools import combinations

import pytest

from kgcomplete.graph.results import Rule, Step
from kgcomplete.logic.rule_checks import RuleSet
from kgcomplete.mining import counting
from tests.graphs import firms, hide
from tests.mining.surveys import Mined, links, marked

HOME = ("works_for(X,A), based_in(A,Y)", "lives_in", False)
STAFF = [fact for fact in firms() if fact[1] in ("works_for", "based_in", "lives_in")]
RANKS = [
    (f"{line}-{low}", "below", f"{line}-{high}")
    for line in range(15)
    for low, high in combinations(range(5), 2)
]


def test_a_chain_is_listed_after_the_rules_between_two_relations():
    rows = Mined(firms()).listed()
    assert rows[HOME]["kind"] == "chain"
    assert rows[HOME]["angle"] is None
    is_chain = [row["kind"] == "chain" for row in rows.values()]
    assert is_chain == sorted(is_chain)
    assert not is_chain[0]


def test_transitivity_is_found_unless_it_is_declared():
    assert list(Mined(RANKS).listed()) == [("below(X,A), below(A,Y)", "below", False)]
    declared = Mined(RANKS + marked("below", "TransitiveProperty"))
    assert not declared.listed()
    assert ("below(X,A), below(A,Y)", "below", False) not in declared.everything()


@pytest.mark.parametrize("batch", [50, counting.PATHS_PER_BATCH])
def test_chains_have_the_counts_of_a_brute_force(monkeypatch, batch):
    monkeypatch.setattr(counting, "PATHS_PER_BATCH", batch)
    facts = hide(firms(count=15), 0.2)[0]

    def pairs(relation, is_backwards=False):
        return {(o, s) if is_backwards else (s, o) for s, p, o in facts if p == relation}

    rows = [row for row in Mined(facts).everything().values() if row["kind"] == "chain"]
    assert len(rows) > 5
    for row in rows:
        (p, start), (q, middle) = re.findall(r"(\w+)\((\w)", row["body"])
        first, second, head = pairs(p, start != "X"), pairs(q, middle != "A"), pairs(row["head"])
        body = {(x, y) for x, a in first for b, y in second if a == b}
        answered = sum(x in dict(head) for x, _ in body)
        assert (row["support"], row["new_triples"]) == (len(body & head), len(body - head))
        assert row["pca_confidence"] == pytest.approx(len(body & head) / answered, abs=1e-4)
        assert tuple(row["example"].split(" -> ")) in (body - head or body)


def test_many_paths_through_one_entity_are_one_case():
    facts = [("firm", "based_in", "town")]
    for number in range(100):
        facts += [(f"p{number}", "works_for", "firm"), (f"p{number}", "lives_in", "town")]
    mined = Mined(facts)
    assert mined.everything()[HOME]["confidence"] == 1
    assert not mined.listed("chain")


def test_a_chain_is_not_repeated_under_an_inverse_name():
    facts = STAFF + [(o, "employs", s) for s, p, o in STAFF if p == "works_for"]
    chains = Mined(facts).listed("chain")
    assert sum(head == "lives_in" for _, head, _ in chains) == 1


def test_a_chain_whose_new_triple_breaks_a_constraint_is_not_listed():
    facts = STAFF + marked("lives_in", "FunctionalProperty")
    assert HOME in Mined(facts).listed()
    commuter = [("x", "works_for", "firm0"), *links("lives_in", [""], "x", "elsewhere")]
    assert HOME not in Mined(facts + commuter).listed()


def test_a_rule_can_follow_from_several_chains_and_can_be_taken_back():
    parent, child, sibling, aunt, relative = map(Step, range(5))
    niece_of_sibling = Rule(relative.relation, (Step(child.relation, True), sibling))
    needed = [
        Rule(parent.relation, (Step(child.relation, True),)),
        Rule(aunt.relation, (parent, sibling)),
        Rule(relative.relation, (aunt,)),
    ]
    known = RuleSet([*needed, Rule(relative.relation, (relative, relative))])
    assert known.entails(niece_of_sibling)
    assert known.entails(Rule(relative.relation, (parent, sibling, aunt)))
    assert not known.entails(Rule(relative.relation, (sibling, parent)))
    for rule in needed:
        known.remove([rule])
        assert not known.entails(niece_of_sibling)
        known.add([rule])
