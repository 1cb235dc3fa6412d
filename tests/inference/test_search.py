import random

import numpy as np
import pytest

import kgcomplete
from kgcomplete.inference import search
from kgcomplete.inference.predictor import Predictor
from kgcomplete.progress import silent


@pytest.fixture(scope="module")
def graph():
    """`meets` is noise, but for the few pairs that are `wed`. `knows` goes both ways."""
    chance = random.Random(0)

    def pairs(count):
        return [tuple(f"e{n}" for n in chance.sample(range(1500), 2)) for _ in range(count)]

    couples, friends = pairs(250), pairs(1000)
    facts = [(a, "meets", b) for a, b in pairs(2000) + couples[3:]]
    facts += [(a, "wed", b) for a, b in couples]
    facts += [(a, "knows", b) for a, b in friends] + [(b, "knows", a) for a, b in friends[150:]]
    return kgcomplete.fit(facts, settings=kgcomplete.Settings("simple+", dim=16, epochs=4))


def searched(model, monkeypatch, floor):
    rated, own_strength = [], Predictor.own_strength

    def counted(self, edges, path_features):
        rated.append(len(edges))
        return own_strength(self, edges, path_features)

    with monkeypatch.context() as patch:
        patch.setattr(Predictor, "own_strength", counted)
        return search.Search(model.predictor, floor, None, silent).run(), sum(rated)


def test_scouts_spare_most_of_the_work_and_lose_no_guess_that_paths_support(graph, monkeypatch):
    everything, all_rated = searched(graph, monkeypatch, 0.1)
    assert {graph.names.full(term) for term in everything[:, 1]} >= {"meets", "knows"}

    monkeypatch.setattr(search, "MANY_QUERIES", 100)
    monkeypatch.setattr(search, "SCOUTS", 50)
    scouted, rated = searched(graph, monkeypatch, 0.1)
    np.testing.assert_array_equal(scouted, everything)
    assert rated < 0.6 * all_rated
