"""What an update does to the vectors and the confidences."""

import shutil

import numpy as np
import pytest

import kgcomplete
from kgcomplete.backends import BACKENDS
from kgcomplete.backends.scoring import edge_scores
from tests.graphs import firms, hide
from tests.store.stored_models import FOLDER, fleet

STATED, HIDDEN = hide(firms())


@pytest.fixture(scope="module", params=BACKENDS)
def fitted(request):
    return kgcomplete.fit(STATED, settings=kgcomplete.Settings(request.param, 16, 12))


def vectors(model):
    numbering, table = model.vectors
    return dict(zip(map(model.names.full, numbering.entities), table.tolist(), strict=False))


def test_a_new_entity_is_learned_and_bystanders_stay(fitted):
    staff = [s for s, p, o in STATED if (p, o) == ("works_for", "firm3")]
    town = next(o for s, p, o in firms() if (s, p) == ("firm3", "based_in"))
    new = [("newcomer", "works_for", "firm3"), *((s, "knows", "newcomer") for s in staff)]
    updated = kgcomplete.update(new, model=fitted)
    assert updated.evaluate([("newcomer", "lives_in", town)], embedding_only=True)["hits@10"] >= 0.5
    assert updated.predict("newcomer", "lives_in", "?")[0].object == town
    before, after = vectors(fitted), vectors(updated)
    assert {name for name in before if before[name] != after[name]} == {"firm3", *staff}
    assert not updated.changes.was_tested


def test_a_new_axiom_holds_in_the_vectors_and_the_confidences(fitted):
    axioms = [("leads", "subPropertyOf", "a_parent"), ("plays", "subPropertyOf", "a_parent")]
    updated = kgcomplete.update(axioms, model=fitted)
    numbering, random = updated.learned.numbering, np.random.default_rng(0)
    pairs = random.integers(numbering.stranger, size=(200, 2))

    def rated(relation):
        row = numbering.relations.searchsorted(updated.names.resolve(relation))
        facts = np.insert(pairs, 1, row, axis=1)
        scores = edge_scores(updated.learned.backend, facts * [1, 2, 1])
        return np.stack([scores, updated.rate(numbering.decode(facts)).confidence])

    assert (rated("a_parent") >= np.maximum(rated("leads"), rated("plays")) - 1e-3).all()
    before, after = (m.evaluate(HIDDEN, embedding_only=True)["mrr"] for m in (fitted, updated))
    assert after > before - 0.05


def test_many_small_updates_do_no_harm(fitted):
    model = fitted
    for number in range(12):
        model = kgcomplete.update([(f"guest{number}", "plays", f"game{number}")], model=model)
    assert 0 < model.history.drift < 1
    assert model.evaluate(HIDDEN)["mrr"] > fitted.evaluate(HIDDEN)["mrr"] - 0.02


def test_filling_every_gap_ends_the_predictions(fitted):
    def predicted(model):
        return len(model.complete(new_only=True, with_rules=False))

    updated = kgcomplete.update(HIDDEN, model=fitted)
    assert (updated.changes.was_tested, updated.history.drift) == (True, 0)
    assert predicted(updated) <= 2 < predicted(fitted)


@pytest.mark.parametrize("backend", ["simple-plus", "transint"])
def test_a_model_of_format_1_is_updated(backend):
    shutil.copytree(FOLDER / "format-1" / backend, "model")
    kgcomplete.update([("cook", "sails_on", "ship5")], remove=fleet()[2][:1], model="model")
    model = kgcomplete.load("model")
    assert "cook" in [fact.object for fact in model.predict("ship5", "carries", "?", 5)]
    assert model.predict("cook", "lives_in", "?")[0].object == "port1"
    assert [fact.confidence > 0 for fact in model.score(fleet()[2])] == [False, True, True, True]
