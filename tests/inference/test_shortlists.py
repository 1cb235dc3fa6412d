import numpy as np

import kgcomplete
from kgcomplete.inference import path_rules
from kgcomplete.training.split import index
from tests.graphs import firms, hide


def test_every_answer_that_a_sure_rule_gives_comes_first_however_many_there_are():
    # Each club lacks 120 members, and the tiny embedding cannot tell which.
    lives = [(f"person{n}", "member_of", f"club{n % 3}") for n in range(1800)]
    stated, hidden = hide([(club, "has_member", person) for person, _, club in lives], share=0.2)
    settings = kgcomplete.Settings("simple+", dim=4, epochs=1)
    model = kgcomplete.fit(lives + stated, settings=settings)
    assert model.evaluate(hidden)["hits@1"] > 0.95


def test_rules_are_kept_by_their_worth_for_their_cost():
    relations = np.array([0, 0, 0, 0, 0, 1])
    worth, cost = np.array([9.0, 8, 1, 0, 99, 1]), np.array([0.5, 0.45, 0.1, 0.01, 0.6, 0.1])
    assert sorted(path_rules._select(relations, worth, cost, limit=9)) == [0, 1, 5]
    assert sorted(path_rules._select(relations, worth, cost, limit=1)) == [0, 5]


def test_a_sparse_graph_keeps_weaker_rules(monkeypatch):
    settings = kgcomplete.Settings("simple+", dim=4, epochs=1)
    learned = kgcomplete.fit(firms(), settings=settings).predictor.learned
    graph = index(learned.facts, learned.numbering)
    monkeypatch.setattr(path_rules, "MIN_CONFIDENCE", 0.3)
    rules = path_rules.learn_path_rules(graph, np.random.default_rng(0))
    assert rules.lengths().max() > 3
    assert 0.1 <= rules.confidence.min() < 0.3


def test_queries_are_answered_in_their_order_and_as_often_as_they_are_asked(model):
    queries = [("person9a", "knows", "?"), ("?", "works_for", "firm1"), ("person1a", "?", "firm1")]
    queries = [*queries, queries[0], queries[2]]
    together = model.predict_many([model.query(*query) for query in queries], top=3)
    alone = [fact[:3] for query in queries for fact in model.predict(*query, top=3)]
    assert [fact[:3] for fact in together] == alone
    assert len(model.predict_many([])) == 0
