from collections import Counter
from pathlib import Path

import pytest

import kgcomplete
from tests.graphs import firms, random_edges

EXAMPLES = Path(__file__).parents[2] / "examples"


def predicted(facts):
    return {fact[:3]: fact.confidence for fact in facts if fact.origin == "predicted"}


def test_hidden_facts_come_back_and_little_else(model, split):
    guesses = predicted(model.complete(with_rules=False))
    guesses = {fact for fact in guesses if fact[1] not in ("tied_to", "employs")}
    right = guesses & set(split[1])
    assert len(right) >= 0.9 * len(guesses)
    assert len(right) >= 0.4 * len(split[1])


def test_the_output_is_closed_and_consequences_of_guesses_are_guesses(model):
    facts = list(model.complete(with_rules=False))
    origin = {fact[:3]: fact.origin for fact in facts}
    assert len(origin) == len(facts)
    jobs = [(s, o) for s, p, o in predicted(facts) if p == "works_for"]
    assert jobs
    for person, firm in jobs:
        assert origin[person, "tied_to", firm] == origin[firm, "employs", person] == "predicted"


def test_even_wild_guesses_keep_a_functional_property(model):
    facts = model.complete(top=3000, with_rules=False)
    assert min(predicted(facts).values()) < 0.05
    homes = Counter(fact.subject for fact in facts if fact.predicate == "lives_in")
    assert set(homes.values()) == {1}


def test_top_gives_the_best_and_new_only_leaves_out_the_stated(model):
    best = model.complete(top=5, new_only=True, with_rules=False)
    every = sorted(predicted(model.complete(with_rules=False)).values(), reverse=True)
    assert sorted(predicted(best).values(), reverse=True)[:5] == pytest.approx(every[:5])
    assert {fact.origin for fact in best} == {"entailed", "predicted"}


def test_every_command_gives_a_guess_the_same_confidence(model):
    guesses = predicted(model.complete(with_rules=False))
    assert predicted(model.score(list(guesses))) == pytest.approx(guesses, abs=1e-4)
    for (s, p, o), confidence in list(guesses.items())[::40]:
        for query in ((s, p, "?"), ("?", p, o), (s, "?", o)):
            answers = predicted(model.predict(*query, top=100))
            assert answers[s, p, o] == pytest.approx(confidence, abs=1e-4)
        assert model.explain(s, p, o)["confidence"] == pytest.approx(confidence, abs=1e-3)


@pytest.mark.parametrize("facts", [random_edges(), firms(count=80)], ids=["random", "complete"])
def test_next_to_nothing_is_predicted_where_nothing_can_be_or_is_missing(facts):
    model = kgcomplete.fit(facts, settings=kgcomplete.Settings(dim=32))
    assert len(predicted(model.complete(with_rules=False))) < len(facts) / 1000


def test_the_example_shows_the_left_out_facts_and_the_undeclared_rule():
    model = kgcomplete.fit(EXAMPLES / "guild.ttl")
    lines = (EXAMPLES / "guild-left-out.tsv").read_text().splitlines()
    left_out = {tuple(line.split("\t")) for line in lines}
    whole = kgcomplete.fit(
        EXAMPLES / "guild.ttl", sorted(left_out), settings=kgcomplete.Settings(dim=4, epochs=1)
    )
    true = {fact[:3] for fact in whole.complete(min_confidence=1, with_rules=False)}
    guesses = predicted(model.complete(with_rules=False)).keys()
    assert len(guesses & left_out) >= len(left_out) / 2
    assert len(guesses & true) >= 0.9 * len(guesses)
    first = next(iter(model.mine_rules()))
    assert [first[side].rpartition("/")[2] for side in ("body", "head")] == ["leads", "worksIn"]
