import numpy as np
import pytest
import torch

import kgcomplete
from kgcomplete.backends import SimplePlus
from kgcomplete.graph.edges import Adjacency, as_facts, forward_edges
from kgcomplete.training import tuning
from kgcomplete.training.objectives import OneAgainstOne
from kgcomplete.training.recipes import Shape, choose_recipe, paper_recipe
from kgcomplete.training.sampling import Corrupter
from kgcomplete.training.trainer import Trainer
from kgcomplete.training.workers import Workers
from tests.backends.test_guarantee import order_of
from tests.graphs import firms, hide


def test_bernoulli_negatives_are_false_and_mostly_replace_the_end_with_one_answer():
    facts = np.array([(person, 0, 100 + person % 10) for person in range(100)])
    true, edges = Adjacency(facts, 110, 1), torch.as_tensor(forward_edges(facts)).repeat(20, 1)
    corrupter = Corrupter(true, bernoulli=True, device=torch.device("cpu"))
    false = corrupter.corrupt(edges, torch.Generator().manual_seed(0))
    assert not true.contains(false.numpy()).any()
    assert ((false != edges).sum(dim=1) == 1).all()
    assert (false[:, 2] != edges[:, 2]).float().mean() == pytest.approx(10 / 11, abs=0.03)


def test_a_fact_and_its_negative_share_a_query_whichever_end_is_replaced():
    facts = np.array([(person, person % 2, 100 + person % 10) for person in range(128)])
    true, recipe = Adjacency(facts, 128, 2), paper_recipe("simple+", len(facts))
    objective = OneAgainstOne(facts, true, recipe, Workers(torch.device("cpu")))
    [edges], [rivals] = map(torch.Tensor.numpy, objective.epoch(torch.Generator().manual_seed(0)))
    assert sorted(as_facts(edges).tolist()) == facts.tolist()
    assert 0.3 < np.mean(edges[:, 1] % 2) < 0.7
    assert not true.contains(np.column_stack([edges[:, :2], rivals])).any()


def test_with_deltas_a_child_is_its_parent_less_its_own_delta():
    backend = SimplePlus(1, order_of(3, [(0, 2), (2, 4)]), 4, deltas=True)
    backend.relations.data[:] = torch.tensor([[1, -1, 0, 2], [3, 3, -3, 0], [5, -5, 5, 0]])
    assert backend.relation_vectors().tolist() == [[1, -8, 5, -2], [2, -8, 5, 0], [5, -5, 5, 0]]


@pytest.mark.parametrize(
    ("backend", "non_negativity"),
    [("transint", "relu"), ("simple+", "relu"), ("simple+", "exp"), ("simple+", "logistic")],
)
def test_the_papers_recipes_learn_and_are_stored_whole(backend, non_negativity, tmp_path):
    stated, hidden = hide(firms())
    settings = kgcomplete.Settings(
        backend, dim=32, epochs=100, recipe="paper", non_negativity=non_negativity
    )
    fitted = kgcomplete.fit(stated, valid=hidden, model=tmp_path / "model", settings=settings)
    figures = fitted.evaluate(hidden, embedding_only=True)
    assert figures["mrr"] > 0.12  # Three times what chance gives.
    assert kgcomplete.load(tmp_path / "model").evaluate(hidden, embedding_only=True) == figures
    assert backend == "transint" or fitted.vectors.entities.min() >= 0


@pytest.mark.parametrize("grounding", [True, False])
def test_the_paper_recipe_learns_stated_facts_and_grounds_only_negatives(grounding, monkeypatch):
    stated, hidden = hide(firms())
    used, use = [], Trainer.use
    monkeypatch.setattr(Trainer, "use", lambda *given: (used.append(given[1:]), use(*given)))
    settings = kgcomplete.Settings("transint", 8, 1, recipe="paper", grounding=grounding)
    axiom = ("leads", "subPropertyOf", "belongs_to")
    model = kgcomplete.fit([*stated, axiom], valid=hidden, settings=settings)
    [(facts, avoided)] = used
    assert len(facts) == len(stated)
    if grounding:
        assert len(avoided) == len(stated) + len(model.entailed) > len(stated)
    else:
        assert avoided is None


def test_a_gpu_with_little_memory_gets_smaller_batches():
    cpu, small, large = (
        choose_recipe("simple+", kgcomplete.Settings(), Shape(10**7, 10**6), memory)
        for memory in (0, 1 << 30, 1 << 36)
    )
    assert cpu.batch_size < small.batch_size < large.batch_size


def test_tuning_trains_the_recipe_that_validated_best(monkeypatch):
    pytest.importorskip("optuna")
    stated, hidden = hide(firms())
    monkeypatch.setattr(tuning, "MAX_EPOCHS", 3)
    recipes, scores, start = [], [], Trainer.__init__

    def started(trainer, backend, recipe, *rest):
        recipes.append(recipe)
        start(trainer, backend, recipe, *rest)

    def progress(task, share):
        if task.startswith("Tuning"):
            scores.append(float(task.split()[-1]))

    monkeypatch.setattr(Trainer, "__init__", started)
    settings = kgcomplete.Settings(dim=16, epochs=2, tune=2)
    kgcomplete.fit(stated, valid=hidden, settings=settings, progress=progress)
    *tried, trained = recipes
    assert [recipe.backend for recipe in tried[:2]] == ["simple+", "transint"]
    assert scores[tried.index(trained)] == max(scores)


@pytest.mark.parametrize(
    "settings",
    [
        {"grounding": False},
        {"non_negativity": "exp"},
        {"tune": 9, "time_limit": 5},
        {"recipe": "x"},
    ],
)
def test_settings_that_do_not_go_together(settings):
    with pytest.raises(kgcomplete.UsageError):
        kgcomplete.Settings(**settings)
