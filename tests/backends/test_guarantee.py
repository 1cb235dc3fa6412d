"""A parent never scores a pair below its child, for any DAG, before and after training."""

import math

import networkx as nx
import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse import csr_array

from kgcomplete.backends import BACKENDS, TransInt
from kgcomplete.backends.scoring import edge_scores
from kgcomplete.graph.edges import as_facts, forward_edges
from kgcomplete.graph.triples import unique_triples
from kgcomplete.training.recipes import Shape, fast_recipe, paper_recipe
from kgcomplete.training.trainer import Trainer

ENTITIES = 12


def order_of(count, implications):
    """The closed order over roles, each implication holding for the inverses too."""
    dag = nx.DiGraph()
    dag.add_nodes_from(range(2 * count))
    dag.add_edges_from(implications)
    dag.add_edges_from((child ^ 1, parent ^ 1) for child, parent in implications)
    closed = nx.transitive_closure(dag, reflexive=True)
    return csr_array(nx.to_scipy_sparse_array(closed, range(2 * count), dtype=bool))


def closed_under(order, facts):
    edges = forward_edges(facts)
    row, role = order[edges[:, 1]].nonzero()
    return unique_triples(as_facts(np.column_stack([edges[row, 0], role, edges[row, 2]])))


def trainer_for(name, order, facts, entities, dim, paper=False):
    facts = closed_under(order, facts)
    recipe = (
        paper_recipe(name, len(facts)) if paper else fast_recipe(name, Shape(len(facts), entities))
    )
    backend = BACKENDS[name](entities, order, dim, **recipe.backend_options)
    trainer = Trainer(backend, recipe, torch.device("cpu"), seed=0)
    trainer.use(facts)
    return trainer


@torch.no_grad()
def all_scores(backend):
    """[role, anchor, answer]"""
    roles = torch.arange(2 * backend.relation_count).repeat_interleave(ENTITIES)
    anchors = backend.entities.repeat(2 * backend.relation_count, 1)
    return backend.ask(anchors, roles).against(backend.entities).view(-1, ENTITIES, ENTITIES)


def assert_obeys(backend):
    scores = all_scores(backend)
    rounding = 1e-3 * float(scores.abs().max()) + 1e-5
    child, parent = backend.order.nonzero()
    assert float((scores[child] - scores[parent]).max()) <= rounding
    assert torch.allclose(scores[::2], scores[1::2].mT, atol=rounding)


def check_before_and_after(name, count, implications, dim, paper=False):
    facts = np.random.default_rng(0).integers(0, [ENTITIES, count, ENTITIES], (40, 3))
    trainer = trainer_for(name, order_of(count, implications), facts, ENTITIES, dim, paper)
    before = all_scores(trainer.live)
    assert_obeys(trainer.snapshot())
    trainer.train_for(8, math.inf)
    assert not torch.allclose(before, all_scores(trainer.live))
    assert_obeys(trainer.snapshot())
    assert_obeys(trainer.cooled(2, math.inf))


@st.composite
def dags(draw):
    count = draw(st.integers(2, 12))
    role = st.integers(0, 2 * count - 1)
    return count, draw(st.lists(st.tuples(role, role), min_size=1, max_size=16))


@pytest.mark.parametrize("name", BACKENDS)
@settings(max_examples=40)
@given(dag=dags(), dim=st.sampled_from([16, 64, 128]), paper=st.booleans())
def test_random_dags(name, dag, dim, paper):
    check_before_and_after(name, *dag, dim, paper)


SHAPES = {
    "diamond": (4, [(0, 2), (0, 4), (2, 6), (4, 6)]),
    "cycle": (4, [(0, 2), (2, 4), (4, 0), (4, 6)]),
    "inverses": (3, [(0, 3), (3, 0), (4, 0)]),
    "symmetric parent": (3, [(0, 4), (3, 4), (4, 5)]),
    "300 children": (302, [(2 * child, 600) for child in range(300)] + [(600, 603)]),
    "300 children both ways": (301, [(2 * c + c % 2, 600) for c in range(300)] + [(600, 601)]),
}


@pytest.mark.parametrize("name", BACKENDS)
@pytest.mark.parametrize("shape", SHAPES)
def test_named_shapes(name, shape):
    check_before_and_after(name, *SHAPES[shape], dim=128)


@pytest.mark.parametrize("name", BACKENDS)
def test_unrelated_relations_are_free_to_differ(name):
    facts = np.random.default_rng(0).integers(0, [ENTITIES, 2, ENTITIES], (40, 3))
    trainer = trainer_for(name, order_of(2, []), facts, ENTITIES, 32)
    trainer.train_for(20, math.inf)
    gap = (scores := all_scores(trainer.live))[0] - scores[2]
    assert gap.min() < -0.1 < 0.1 < gap.max()


@pytest.mark.parametrize("name", BACKENDS)
def test_one_answer_scores_as_it_does_among_many(name):
    backend = BACKENDS[name](ENTITIES, order_of(*SHAPES["diamond"]), 32)
    backend.initialise(torch.Generator().manual_seed(0))
    edges = np.random.default_rng(0).integers(0, [ENTITIES, 8, ENTITIES], (50, 3))
    expected = all_scores(backend).numpy()[edges[:, 1], edges[:, 0], edges[:, 2]]
    np.testing.assert_allclose(edge_scores(backend, edges), expected, rtol=1e-3, atol=1e-6)


@pytest.mark.parametrize("name", BACKENDS)
@pytest.mark.parametrize("shape", ["cycle", "300 children both ways"])
def test_fixed_shapes_give_the_same_scores(name, shape):
    backend = BACKENDS[name](ENTITIES, order_of(*SHAPES[shape]), 32)
    backend.initialise(torch.Generator().manual_seed(0))
    edges = np.random.default_rng(0).integers(0, [ENTITIES, 6, ENTITIES], (20, 3))
    expected = edge_scores(backend, edges)
    backend.fix_shapes()
    np.testing.assert_allclose(edge_scores(backend, edges), expected, rtol=1e-3, atol=1e-5)


def test_a_parent_of_300_still_tells_facts_from_random_pairs():
    random, communities, size = np.random.default_rng(0), 30, 20
    community = random.integers(0, communities, 6000)
    heads, tails = community * size + random.integers(0, size, (2, 6000))
    facts = np.column_stack([heads, random.integers(0, 300, 6000), tails])[heads != tails]
    train, held_out = facts[500:], facts[:500]
    order = order_of(301, [(2 * child, 600) for child in range(300)])
    trainer = trainer_for(TransInt.name, order, train, communities * size, 128)
    trainer.train_for(60, math.inf)

    seen = set(map(tuple, train[:, ::2]))
    new = np.array([pair for pair in held_out[:, ::2] if tuple(pair) not in seen])
    true, false = (
        edge_scores(trainer.snapshot(), np.insert(pairs, 1, 600, axis=1))
        for pairs in (new, random.integers(0, communities * size, (500, 2)))
    )
    assert (true[:, None] > false).mean() >= 0.9
