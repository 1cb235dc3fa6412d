"""What a training step aims at: which facts and negatives it takes, and their loss."""

from abc import ABC, abstractmethod

import numpy as np
import torch
from torch import Tensor

from kgcomplete.backends import Backend
from kgcomplete.backends.base import Queries, first_equivalents
from kgcomplete.graph.arrays import Ints
from kgcomplete.graph.edges import Adjacency, forward_edges
from kgcomplete.training.devices import has_fast_bfloat16
from kgcomplete.training.losses import logistic_loss, margin_loss, sampled_softmax_gradients
from kgcomplete.training.recipes import Recipe
from kgcomplete.training.sampling import Corrupter, NegativeSampler, shuffle
from kgcomplete.training.workers import Workers

Batch = tuple[Tensor, ...]
Slopes = list[tuple[Tensor, Tensor]]
"""Results of the forward pass, each with the loss's gradient with respect to it."""


class Objective(ABC):
    """Holds one worker's share of the facts, on its device. No step's shapes differ."""

    def __init__(self, facts: Ints, recipe: Recipe, workers: Workers) -> None:
        self._recipe, self._device = recipe, workers.device
        edges = forward_edges(workers.share(facts))
        self._edges = torch.as_tensor(edges, dtype=torch.int32, device=self._device)
        self._batch_size = workers.batch_size(recipe.batch_size)
        self.steps_per_epoch = -(-len(self._edges) // self._batch_size)

    @abstractmethod
    def epoch(self, generator: torch.Generator) -> Batch:
        """All that is random in an epoch, as tensors with a row for each step."""

    @abstractmethod
    def rows(self, batch: Batch) -> Tensor:
        """The entities whose vectors the step needs."""

    @abstractmethod
    def slopes(self, model: Backend, batch: Batch, rows: Tensor, vectors: Tensor) -> Slopes:
        """The forward pass."""

    def _penalties(self, ends: Tensor, queries: Queries, relation_share: float) -> Slopes:
        weight, power = self._recipe.regularisation, self._recipe.power
        if not weight:
            return []
        with torch.no_grad():
            slope = ends * (weight * power)
            slope = slope.mul_(ends.abs()) if power == 3 else slope
        penalty = queries.penalty(power)
        pull = [(penalty, torch.full_like(penalty, weight * relation_share))]
        return [(ends, slope), *(pull if penalty.requires_grad else [])]


class SharedSoftmax(Objective):
    """Asks for each fact's tail and for its head, against one set of negatives for the batch."""

    def __init__(
        self, facts: Ints, entity_count: int, model: Backend, recipe: Recipe, workers: Workers
    ) -> None:
        facts = _without_restatements(facts, model)
        super().__init__(facts, recipe, workers)
        degree = torch.as_tensor(np.bincount(facts[:, ::2].ravel(), minlength=entity_count))
        self._sampler = NegativeSampler(degree, recipe.negatives - 1, self._device)
        loops = np.bincount(facts[facts[:, 0] == facts[:, 2], 1], minlength=model.relation_count)
        self._irreflexive = torch.as_tensor(np.repeat(loops == 0, 2), device=self._device)
        self._bfloat16 = has_fast_bfloat16(self._device)

    def epoch(self, generator: torch.Generator) -> Batch:
        edges = shuffle(self._edges, self._batch_size, generator)
        return edges, self._sampler.tickets(len(edges), generator)

    def rows(self, batch: Batch) -> Tensor:
        edges, ticket = batch[:2]
        drawn = self._sampler.draw(ticket)
        return torch.cat([edges[:, 0], edges[:, 2], drawn[:1], drawn])

    def slopes(self, model: Backend, batch: Batch, rows: Tensor, vectors: Tensor) -> Slopes:
        edges, count = batch[0], len(batch[0])
        ends, negatives = rows[: 2 * count], rows[2 * count :]
        end_vectors, negative_vectors = vectors.split([len(ends), len(negatives)])
        roles = torch.cat([edges[:, 1], edges[:, 1] + 1])
        queries = model.ask(end_vectors, roles)
        with torch.autocast(self._device.type, torch.bfloat16, self._bfloat16, cache_enabled=False):
            true_scores = queries.each(end_vectors.roll(count, dims=0))
            negative_scores = queries.against(negative_vectors)
        column = torch.searchsorted(negatives[1:-1], ends) + 1
        column *= negatives[column] == ends
        true_slope, negative_slope = sampled_softmax_gradients(
            true_scores,
            negative_scores,
            self._sampler.log_chance[negatives],
            answer_column=column.roll(count),
            banned_column=column * self._irreflexive[roles],
        )
        penalties = self._penalties(end_vectors, queries, relation_share=0.5)
        return [(true_scores, true_slope), (negative_scores, negative_slope), *penalties]


class OneAgainstOne(Objective):
    """The papers' way: each fact against one corruption of itself that is not in `true`."""

    def __init__(self, facts: Ints, true: Adjacency, recipe: Recipe, workers: Workers) -> None:
        super().__init__(facts, recipe, workers)
        self._corrupter = Corrupter(true, recipe.bernoulli, self._device)

    def epoch(self, generator: torch.Generator) -> Batch:
        """Each fact as an edge from the end that is kept, so that one query scores both answers."""
        batches = shuffle(self._edges, self._batch_size, generator, runs=False).long()
        edges = batches.flatten(0, 1)
        false = self._corrupter.corrupt(edges, generator)
        turned = false[:, :1] != edges[:, :1]
        backwards = edges.flip(1)
        backwards[:, 1] += 1
        rivals = torch.where(turned, false[:, :1], false[:, 2:]).view(len(batches), -1)
        return torch.where(turned, backwards, edges).view_as(batches), rivals

    def rows(self, batch: Batch) -> Tensor:
        edges, rivals = batch
        return torch.cat([edges[:, 0], edges[:, 2], rivals])

    def slopes(self, model: Backend, batch: Batch, rows: Tensor, vectors: Tensor) -> Slopes:
        anchors, answers, rivals = vectors.chunk(3)
        queries = model.ask(anchors, batch[0][:, 1])
        true, false = queries.each(answers), queries.each(rivals)
        if self._recipe.loss == "margin":
            loss = margin_loss(true, false, self._recipe.margin)
        else:
            loss = logistic_loss(true, false)
        return [(loss, torch.ones_like(loss)), *self._penalties(vectors, queries, relation_share=1)]


def _without_restatements(facts: Ints, model: Backend) -> Ints:
    """Equivalent facts have one score, so one of them is enough. Facts are DAG-closed."""
    first = first_equivalents(model.order)
    roles = 2 * facts[:, 1]
    is_mirror_image = (first[roles + 1] == roles) & (facts[:, 0] > facts[:, 2])
    return facts[(first[roles] == roles) & ~is_mirror_image]
