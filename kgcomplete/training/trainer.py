"""The training step, and the state that it carries."""

import copy
import time

import numpy as np
import torch
from torch import Tensor, nn

from kgcomplete.backends import Backend
from kgcomplete.backends.base import first_equivalents
from kgcomplete.graph.arrays import Ints
from kgcomplete.graph.edges import forward_edges
from kgcomplete.training.devices import has_fast_bfloat16
from kgcomplete.training.losses import sampled_softmax_gradients
from kgcomplete.training.recipes import Recipe
from kgcomplete.training.sampling import NegativeSampler, shuffle

# The averaged weights cover about the last 1/6 of the steps taken so far.
AVERAGING = 6
TINY = 1e-10


class Trainer(nn.Module):
    """Trains `live`, and keeps a running average of it.

    The average shows how far training has come, and needs no last step fixed in advance. The
    model to keep comes from `cooled`, which fits the facts more closely.
    """

    entity_history: Tensor
    steps: Tensor

    def __init__(self, backend: Backend, recipe: Recipe, device: torch.device, seed: int) -> None:
        super().__init__()
        backend.initialise(torch.Generator().manual_seed(seed))
        self.live = backend
        self.average = copy.deepcopy(backend).requires_grad_(False)
        # Adagrad's sums of squared gradients: one number per entity, one per relation element.
        self.register_buffer("entity_history", torch.full((len(backend.entities), 1), TINY))
        self.relation_history = nn.ParameterList(
            nn.Parameter(torch.full_like(weights, TINY), requires_grad=False)
            for weights in backend.parameters()
        )
        self.register_buffer("steps", torch.tensor(0))
        self.to(device)
        self.recipe, self._device, self._seed = recipe, device, seed
        self._bfloat16 = has_fast_bfloat16(device)
        self._generator = torch.Generator(device)

    def use(self, facts: Ints) -> None:
        """Train on these facts from now on."""
        entity_count = len(self.live.entities)
        facts = self._without_restatements(facts)
        self._edges = torch.as_tensor(forward_edges(facts), device=self._device)
        degree = torch.as_tensor(np.bincount(facts[:, ::2].ravel(), minlength=entity_count))
        self._sampler = NegativeSampler(degree, self.recipe.negatives - 1, self._device)
        self._degree = degree.to(self._device)
        loops = facts[facts[:, 0] == facts[:, 2], 1]
        reflexive = np.bincount(loops, minlength=self.live.relation_count) > 0
        self._irreflexive = torch.as_tensor(~reflexive, device=self._device)
        self._column = torch.zeros(entity_count, dtype=torch.long, device=self._device)
        self.steps_per_epoch = -(-len(facts) // self.recipe.batch_size)
        self._epoch = -1

    def train_for(self, steps: int, deadline: float) -> None:
        """Take that many steps, or as many as end before the deadline, but at least one."""
        # Averaging reads the whole entity table, so a large one is averaged less often.
        interval = max(4, len(self.live.entities) // 4000)
        step = averaged = int(self.steps)
        last = step + steps
        while step < last:
            self._step(self._batch(step), heat=1.0)
            step += 1
            self.steps += 1
            if time.monotonic() > deadline:
                last = step
            if step - averaged == interval or step == last:
                self._update_average(min(1.0, AVERAGING * (step - averaged) / step))
                averaged = step

    def cooled(self, steps: int, deadline: float) -> Backend:
        """Train on while the rates fall to 0, by the last step or the deadline. Ends training."""
        first, started = int(self.steps), time.monotonic()
        for step in range(steps):
            time_used = (time.monotonic() - started) / max(deadline - started, TINY)
            heat = 1 - max(step / steps, time_used)
            if heat <= 0:
                break
            self._step(self._batch(first + step), heat)
        return self._with_strangers(self.live.requires_grad_(False))

    def snapshot(self) -> Backend:
        """The averaged model."""
        return self._with_strangers(copy.deepcopy(self.average))

    def _batch(self, step: int) -> Tensor:
        epoch, batch = divmod(step, self.steps_per_epoch)
        if epoch != self._epoch:
            self._generator.manual_seed(self._seed * 1_000_003 + epoch)
            self._batches = shuffle(self._edges, self.recipe.batch_size, self._generator)
            self._epoch = epoch
        return self._batches[batch]

    def _with_strangers(self, backend: Backend) -> Backend:
        """An entity with no facts gets the mean of those with few."""
        seen = self._degree > 0
        sparse = seen & (self._degree <= self._degree[seen].median())
        backend.entities[~seen] = backend.entities[sparse].mean(dim=0)
        return backend

    def _without_restatements(self, facts: Ints) -> Ints:
        """Equivalent facts have one score, so one of them is enough. Facts are DAG-closed."""
        first = first_equivalents(self.live.order)
        roles = 2 * facts[:, 1]
        is_mirror_image = (first[roles + 1] == roles) & (facts[:, 0] > facts[:, 2])
        return facts[(first[roles] == roles) & ~is_mirror_image]

    def _step(self, edges: Tensor, heat: float) -> None:
        """Ask for each fact's tail and for its head, against one set of negatives."""
        model, recipe, count = self.live, self.recipe, len(edges)
        ends = torch.cat([edges[:, 0], edges[:, 2]])
        roles = torch.cat([edges[:, 1], edges[:, 1] + 1])
        drawn = self._sampler.draw(self._generator)
        negatives = torch.cat([drawn[:1], drawn])
        end_vectors = model.entities.index_select(0, ends).requires_grad_()
        negative_vectors = model.entities.index_select(0, negatives).requires_grad_()

        queries = model.ask(end_vectors, roles)
        with torch.autocast(self._device.type, torch.bfloat16, enabled=self._bfloat16):
            true_scores = queries.each(end_vectors.roll(count, dims=0))
            negative_scores = queries.against(negative_vectors)
        self._column[drawn] = torch.arange(1, len(negatives), device=self._device)
        column = self._column[ends]
        self._column[drawn] = 0
        true_gradient, negative_gradient = sampled_softmax_gradients(
            true_scores,
            negative_scores,
            self._sampler.log_chance[negatives],
            answer_column=column.roll(count),
            banned_column=column * self._irreflexive[roles // 2],
        )
        rest = true_scores @ true_gradient
        if recipe.regularisation:
            penalty = model.entity_penalty(end_vectors) + queries.penalty() / 2
            rest = rest + recipe.regularisation * penalty
        gradients = torch.autograd.grad(
            [negative_scores, rest],
            [end_vectors, negative_vectors, *model.parameters()],
            [negative_gradient, torch.ones_like(rest)],
            materialize_grads=True,
        )
        self._descend(torch.cat([ends, negatives]), torch.cat(gradients[:2]), gradients[2:], heat)

    @torch.no_grad()
    def _descend(
        self, rows: Tensor, row_gradients: Tensor, others: tuple[Tensor, ...], heat: float
    ) -> None:
        """Adagrad, touching only the entity rows that the batch used."""
        model, entity_rate = self.live, heat * self.recipe.entity_rate
        self.entity_history.index_add_(0, rows, row_gradients.square().mean(dim=1, keepdim=True))
        row_gradients *= self.entity_history.index_select(0, rows).rsqrt_() * -entity_rate
        model.entities.index_add_(0, rows, row_gradients)
        model.constrain(rows)
        for weights, history, gradient in zip(
            model.parameters(), self.relation_history, others, strict=True
        ):
            history.addcmul_(gradient, gradient)
            weights.addcdiv_(gradient, history.sqrt(), value=-heat * self.recipe.relation_rate)

    @torch.no_grad()
    def _update_average(self, weight: float) -> None:
        averages = [self.average.entities, *self.average.parameters()]
        for average, live in zip(
            averages, [self.live.entities, *self.live.parameters()], strict=True
        ):
            average.lerp_(live, weight)
