import copy
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
import torch

import kgcomplete
from kgcomplete.inference.classification import average_precision, calibration_error


def names_of(model, ids):
    return [model.names.full(term) for term in ids]


def brute_force(test, true, entities, score):
    """Filtered and raw ranks, one query at a time. `score` maps triples to their scores."""
    filtered, raw = [], []
    for s, p, o in test:
        for rivals in ([(s, p, e) for e in entities], [(e, p, o) for e in entities]):
            scores = dict(zip(rivals, score(rivals), strict=True))
            own = scores.pop((s, p, o))
            ahead = {t: (value > own) + (value == own) / 2 for t, value in scores.items()}
            raw.append(1 + sum(ahead.values()))
            filtered.append(1 + sum(n for t, n in ahead.items() if t not in true))
    return np.array(filtered), np.array(raw)


def assert_figures(figures, ranks):
    assert figures["mrr"] == pytest.approx(np.mean(1 / ranks), abs=1e-4)
    assert figures["median_rank"] == np.median(ranks)
    for k in (1, 3, 10):
        assert figures[f"hits@{k}"] == pytest.approx(np.mean(ranks <= k))


def test_embedding_only_agrees_with_brute_force(model, split):
    stated, hidden = split
    test, more = [*hidden[:40], ("newcomer", "works_for", "firm1")], hidden[40:]
    learned = model.predictor.learned
    row = {name: i for i, name in enumerate(names_of(model, learned.numbering.entities))}
    role = {name: 2 * i for i, name in enumerate(names_of(model, learned.numbering.relations))}

    def score(triples):
        edges = [(row.get(s, len(row)), role[p], row.get(o, len(row))) for s, p, o in triples]
        scores = learned.backend.score(torch.tensor(edges)).tolist()
        answers = [o if len({t[0] for t in triples}) == 1 else s for s, _, o in triples]
        is_last = [s == o or a not in row for (s, _, o), a in zip(triples, answers, strict=True)]
        return np.where(is_last, -np.inf, scores)

    filtered, raw = brute_force(test, {*stated, *hidden, *test}, [*row, "newcomer"], score)
    figures = model.evaluate(test, [more], embedding_only=True)
    assert_figures(figures, filtered)
    assert_figures(figures["raw"], raw)
    assert (figures["triples"], figures["unseen"]) == (41, 1)


def test_plain_evaluation_ranks_as_predict_does(model, split):
    stated, hidden = split
    test = [fact for fact in hidden if fact[1] in ("lives_in", "knows")][:15]
    true, ranks = {*stated, *hidden}, []
    for s, p, o in test:
        for query in ((s, p, "?"), ("?", p, o)):
            listed = [fact[:3] for fact in model.predict(*query, top=50)]
            listed = [fact for fact in listed if fact == (s, p, o) or fact not in true]
            ranks.append(listed.index((s, p, o)) + 1 if (s, p, o) in listed else np.inf)
    figures = model.evaluate(test, [hidden])
    for k in (1, 3, 10):
        assert figures[f"hits@{k}"] == pytest.approx(np.mean(np.array(ranks) <= k))
    assert figures["hits@1"] > 0.7


def test_entailed_answers_come_first(model, split):
    entailed = [(o, "employs", s) for s, p, o in split[0] if p == "works_for"]
    every = [fact[:3] for fact in model.complete(min_confidence=1, with_rules=False)]
    assert model.evaluate(entailed[:30], [every])["mrr"] == 1


def test_a_model_that_scores_everything_alike_gets_chance_level(model, split):
    learned = model.predictor.learned
    flat = replace(learned, backend=copy.deepcopy(learned.backend))
    flat.backend.entities.zero_()
    blind = kgcomplete.Model(model.graph, model.entailed, model.summary, flat)
    figures = blind.evaluate(split[1], embedding_only=True)
    # Each query's own anchor is ruled out, and the answer ties with all the rest.
    assert figures["raw"]["median_rank"] == model.summary.entities / 2
    assert figures["hits@10"] == 0
    assert figures["mrr"] == pytest.approx(2 / model.summary.entities, rel=0.05)


def test_a_filter_changes_only_the_filtered_figures(model, split):
    test, more = split[1][:60], split[1][60:]
    plain, filtered = model.evaluate(test), model.evaluate(test, [more])
    assert plain["raw"] == filtered["raw"]
    assert plain["mrr"] < filtered["mrr"]


def test_hidden_facts_are_told_from_false_ones(model, split):
    true = [fact for fact in split[1] if fact[1] == "knows"]
    people = [person for person, _, _ in true]
    false = [(a, "knows", b) for a, b in pairwise(people) if a[:-1] != b[:-1]]
    figures = model.evaluate(true, negatives=false)
    assert figures["accuracy"] > 0.95
    assert figures["map"] > 0.95
    assert figures["calibration_error"] < 0.1


def test_average_precision_gives_ties_no_advantage():
    is_true = np.array([True, False, True, False])
    assert average_precision(np.array([4.0, 3, 2, 1]), is_true) == pytest.approx((1 + 2 / 3) / 2)
    assert average_precision(np.zeros(4), is_true) == 0.5


def test_calibration_error_weights_each_band_by_its_size():
    confidence, is_true = np.array([0.95, 0.95, 0.25, 0.25]), np.array([True, False, False, False])
    assert calibration_error(confidence, is_true) == pytest.approx((0.45 + 0.25) / 2)
