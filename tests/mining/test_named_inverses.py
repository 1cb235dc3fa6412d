import numpy as np

from tests.mining.surveys import Mined

SUCCESSION = [(f"king{number}", "follows", f"king{number + 1}") for number in range(30)]


def test_resemblance_does_not_equate_declared_inverses(monkeypatch):
    monkeypatch.setattr(
        "kgcomplete.mining.pairs.likelihood", lambda survey: np.ones(survey.entailed.shape)
    )
    assert ("follows", "follows", True) in Mined(SUCCESSION).listed()
    assert Mined([*SUCCESSION, ("follows", "inverseOf", "precedes")]).listed() == {}
