import math

import numpy as np
import pytest
import torch
from torch.nn.functional import cross_entropy

import kgcomplete
from kgcomplete.formats.reading import read_graph
from kgcomplete.graph.edges import forward_edges
from kgcomplete.logic.ontology import Ontology
from kgcomplete.training import recipes, run
from kgcomplete.training.losses import margin_loss, sampled_softmax_gradients
from kgcomplete.training.sampling import NegativeSampler, shuffle
from kgcomplete.training.split import Splitter
from tests.graphs import firms, hide

CPU = torch.device("cpu")


def test_the_written_out_gradient_is_that_of_cross_entropy():
    generator = torch.Generator().manual_seed(0)
    true = torch.randn(2, generator=generator).requires_grad_()
    negative = torch.randn(2, 5, generator=generator).requires_grad_()
    log_chance = -torch.rand(5, generator=generator)
    # The first query's answer was drawn into column 2; the second's anchor into column 4.
    rivals = torch.stack([(negative - log_chance)[0, [1, 3, 4]], (negative - log_chance)[1, 1:4]])
    loss = cross_entropy(torch.column_stack([true, rivals]), torch.tensor([0, 0]), reduction="sum")
    written = sampled_softmax_gradients(
        true, negative.clone(), log_chance, torch.tensor([2, 0]), torch.tensor([0, 4])
    )
    torch.testing.assert_close(written, torch.autograd.grad(loss, [true, negative]))


def test_the_margin_lies_between_distances_and_a_perfect_fit_has_a_slope():
    true = torch.tensor([-9.0, -1.0, 0.0], requires_grad=True)
    loss = margin_loss(true, torch.tensor([-4.0, -16.0, -0.25]), margin=1.0)
    assert loss.item() == pytest.approx((1 + 3 - 2) + 0 + (1 + 0 - 0.5), abs=0.01)
    assert torch.autograd.grad(loss, true)[0].isfinite().all()


def test_negatives_are_distinct_and_drawn_as_often_as_the_correction_assumes():
    sampler, generator = NegativeSampler(torch.arange(50) ** 3, 10, CPU), torch.Generator()
    draws = torch.stack(list(map(sampler.draw, sampler.tickets(2000, generator.manual_seed(0)))))
    assert (draws.diff(dim=1) > 0).all()
    seen = draws.flatten().bincount(minlength=50) / len(draws)
    torch.testing.assert_close(seen, sampler.log_chance.exp(), atol=0.04, rtol=0)


@pytest.mark.parametrize("count", [1, 127, 128, 1000])
def test_an_epoch_holds_every_fact(count):
    edges = torch.arange(count)[:, None] % torch.tensor([count, 7, 11])
    batches = shuffle(edges, 128, torch.Generator().manual_seed(0))
    assert len(batches) == math.ceil(count / 128)
    assert set(batches[..., 0].flatten().tolist()) == set(range(count))


def test_held_out_facts_neither_are_trained_on_nor_follow_from_the_rest():
    graph = read_graph([[*firms(), ("leads", "subPropertyOf", "works_for")]]).graph
    ontology = Ontology(graph)
    splitter = Splitter(graph.triples, ontology.close(graph.triples).triples, ontology, seed=0)
    first, second = splitter.fold(0), splitter.fold(1)
    assert 0.08 < len(first.held_out) / splitter.fact_count < 0.1
    assert not first.settled.contains(forward_edges(first.held_out)).any()
    assert first.truth.contains(forward_edges(first.held_out)).all()
    assert second.graph.contains(forward_edges(first.held_out)).all()


def test_validation_facts_stay_out_of_the_graph_and_of_training():
    stated, hidden = hide(firms())
    settings = kgcomplete.Settings("simple+", dim=16, epochs=3, device="cpu")
    one, other = (kgcomplete.fit(stated, valid=v, settings=settings) for v in hide(hidden, 0.5))
    assert {fact.origin for fact in one.score(hidden)} == {"predicted"}
    assert len(one.predictor.learned.facts) == len(stated)
    assert np.array_equal(*(m.predictor.learned.backend.entities for m in (one, other)))


def test_the_backend_that_validates_better_is_kept():
    validation = kgcomplete.fit(firms(), settings=kgcomplete.Settings(dim=16)).summary.validation
    best = {name: max(mrr for *_, mrr in curve) for name, curve in validation.curves.items()}
    assert best.keys() == {"transint", "simple+"}
    assert best[validation.backend] == max(best.values()) > 0.4


def test_on_a_large_graph_the_race_and_the_rounds_end_while_validation_still_rises(monkeypatch):
    stated, hidden = hide(firms())
    monkeypatch.setattr(recipes, "FACTS_IN_ROUNDS", 0)
    monkeypatch.setattr(run, "ROUND_STEPS", (2, 2))
    monkeypatch.setattr(run, "MIN_GAIN", -1)
    monkeypatch.setattr(run, "GRACE", 1000)
    settings = kgcomplete.Settings(dim=16, device="cpu")
    validation = kgcomplete.fit(stated, valid=hidden, settings=settings).summary.validation
    steps = recipes.MIN_EPOCHS * math.ceil(len(stated) / 128)
    for name, cost in ("simple+", 1), ("transint", recipes.TRANSINT_COST):
        share = 1 if name == validation.backend else run.RACE_SHARE
        assert 0 <= validation.curves[name][-1][0] - steps * share / cost < 2


def test_training_that_diverges_saves_nothing(tmp_path, monkeypatch):
    wild = recipes.Recipe("simple+", 16, 128, entity_rate=1e30, relation_rate=1e30, negatives=256)
    monkeypatch.setattr("kgcomplete.training.recipes.fast_recipe", lambda *_: wild)
    with pytest.raises(kgcomplete.KgError, match="diverged"):
        kgcomplete.fit(firms(), model=tmp_path / "model")
    with pytest.raises(kgcomplete.KgError):
        kgcomplete.load(tmp_path / "model")
