"""The training step, and the state that it carries."""

import copy
import math
from collections.abc import Callable, Sequence

import numpy as np
import torch
from torch import Tensor, nn

from kgcomplete.backends import Backend
from kgcomplete.errors import KgError
from kgcomplete.graph.arrays import Ints
from kgcomplete.graph.edges import Adjacency
from kgcomplete.training.objectives import Batch, Objective, OneAgainstOne, SharedSoftmax
from kgcomplete.training.recipes import Recipe
from kgcomplete.training.replay import Replay
from kgcomplete.training.workers import Workers

# The averaged weights cover about the last 1/6 of the steps taken so far.
AVERAGING = 6
TINY = 1e-10
# With this few relations, preparing them all costs less than finding out which a batch has.
FEW_RELATIONS = 64
DECAY_EPOCHS = 10
# SimplE+'s φ, from the weights to the entity vectors.
NON_NEGATIVITIES: dict[str | None, Callable[[Tensor], Tensor]] = {
    "relu": torch.relu,
    "exp": torch.exp,
    "logistic": torch.sigmoid,
}


class Diverged(KgError):
    """The weights are no longer finite."""


class Trainer(nn.Module):
    """Trains `live`, and keeps a running average of it.

    The average shows how far training has come, and needs no last step fixed in advance. The
    model to keep comes from `cooled`, which fits the facts more closely. In a team, the backend
    has only this worker's rows of the entity table.
    """

    entity_history: Tensor
    steps: Tensor
    _batches: Batch

    def __init__(
        self, backend: Backend, recipe: Recipe, device: torch.device | Workers, seed: int
    ) -> None:
        super().__init__()
        self.workers = workers = device if isinstance(device, Workers) else Workers(device)
        self.recipe, self._seed = recipe, seed * workers.count + workers.rank
        backend.initialise(torch.Generator().manual_seed(self._seed))
        backend.entities.mul_(recipe.start_scale).add_(recipe.start_shift)
        self.live = backend.to(workers.device)
        # Adagrad's sums of squared gradients.
        start = TINY if recipe.adagrad else 1.0
        summed = backend.entities if recipe.adagrad == "elements" else backend.entities[:, :1]
        self.register_buffer("entity_history", torch.full_like(summed, start))
        self.relation_history = nn.ParameterList(
            nn.Parameter(torch.full_like(weights, start), requires_grad=False)
            for weights in backend.parameters()
        )
        self.register_buffer("steps", torch.tensor(0))
        self._share_relations()
        self.average = copy.deepcopy(backend).requires_grad_(False)
        self._heat = torch.ones((), device=workers.device)
        on_gpu = workers.device.type == "cuda"
        self._replays = on_gpu and workers.is_alone
        if on_gpu or backend.relation_count <= FEW_RELATIONS:
            backend.fix_shapes()

    def use(self, facts: Ints, true: Ints | None = None) -> None:
        """Train on these facts from now on. The papers' negatives avoid them, or else `true`."""
        workers, recipe, model = self.workers, self.recipe, self.live
        rows = torch.tensor(len(model.entities), device=workers.device)
        self.entity_count = int(workers.add_up([rows])[0])
        self.objective: Objective
        if recipe.loss == "softmax":
            self.objective = SharedSoftmax(facts, self.entity_count, model, recipe, workers)
        else:
            known = facts if true is None else true
            graph = Adjacency(known, self.entity_count, model.relation_count)
            self.objective = OneAgainstOne(facts, graph, recipe, workers)
        self.steps_per_epoch = self.objective.steps_per_epoch
        degree = np.bincount(facts[:, ::2].ravel(), minlength=self.entity_count)
        is_sparse = (degree > 0) & (degree <= np.median(degree[degree > 0]))
        self._strangers, self._sparse = (
            torch.as_tensor(np.flatnonzero(mask[workers.kept_rows]), device=workers.device)
            for mask in (degree == 0, is_sparse)
        )
        self._sparse_count = int(is_sparse.sum())
        self._replay, self._epoch = Replay(), -1

    def train_for(self, steps: int, deadline: float) -> None:
        """Take that many steps, or as many as end before the deadline, but at least one."""
        # Averaging reads the whole entity table, so a large one is averaged less often.
        interval = max(4, self.entity_count // 4000) if self.recipe.cooling else steps
        step = averaged = int(self.steps)
        last = step + steps
        while step < last:
            self._take(step, self.recipe.decay ** (step // (DECAY_EPOCHS * self.steps_per_epoch)))
            step += 1
            self.steps += 1
            if deadline < math.inf and self.workers.now() > deadline:
                last = step
            if step - averaged == interval or step == last:
                weight = AVERAGING * (step - averaged) / step if self.recipe.cooling else 1.0
                self._update_average(min(1.0, weight))
                averaged = step

    def cooled(self, steps: int, deadline: float) -> Backend:
        """Train on while the rates fall to 0, by the last step or the deadline. Ends training."""
        first, started = int(self.steps), self.workers.now()
        for step in range(steps):
            elapsed = self.workers.now() - started if deadline < math.inf else 0
            heat = 1 - max(step / steps, elapsed / max(deadline - started, TINY))
            if heat <= 0:
                break
            self._take(first + step, heat)
        self._update_average(1.0)
        return self._finished(self.average)

    def snapshot(self) -> Backend:
        """The averaged model."""
        return self._finished(copy.deepcopy(self.average))

    def fork(self) -> "Trainer":
        """A trainer that goes on from here, and leaves this one as it is."""
        self._epoch, self._batches = -1, ()
        return copy.deepcopy(self, {id(self.objective): self.objective})

    def _take(self, step: int, heat: float) -> None:
        epoch, number = divmod(step, self.steps_per_epoch)
        if epoch != self._epoch:
            generator = torch.Generator(self.workers.device)
            self._batches = self.objective.epoch(
                generator.manual_seed(self._seed * 1_000_003 + epoch)
            )
            self._epoch = epoch
        self._heat.fill_(heat)
        batch = [part[number].long() for part in self._batches]
        if self._replays:
            self._replay(self.step, *batch)
        else:
            self.step(*batch)

    def step(self, *batch: Tensor) -> None:
        """One step down the objective."""
        model, rows = self.live, self.objective.rows(batch)
        weights, send_back = self.workers.fetch(model.entities, rows)
        vectors = self._non_negative(weights.requires_grad_())
        results, slopes = zip(*self.objective.slopes(model, batch, rows, vectors), strict=True)
        gradients = torch.autograd.grad(
            results, [weights, *model.parameters()], slopes, materialize_grads=True
        )
        self._move_entities(*send_back(gradients[0]))
        self._move_relations(self.workers.add_up(gradients[1:]))

    @torch.no_grad()
    def _move_entities(self, rows: Tensor, gradients: Tensor) -> None:
        """Only the rows that the batch used are touched."""
        table, history = self.live.entities, self.entity_history
        if self.recipe.adagrad == "elements":
            history.index_add_(0, rows, gradients.square())
        elif self.recipe.adagrad == "rows":
            lengths = torch.linalg.vector_norm(gradients, dim=1, keepdim=True)
            history.index_add_(0, rows, lengths.square_() / table.shape[1])
        rate = -self.recipe.entity_rate * self._heat
        gradients *= history.index_select(0, rows).rsqrt_().mul_(rate)
        table.index_add_(0, rows, gradients)
        if self.recipe.non_negativity == "clamp":
            # Clamping, unlike a ReLU, leaves an element at zero with a gradient that can revive it.
            table.index_copy_(0, rows, table.index_select(0, rows).clamp_(min=0))

    @torch.no_grad()
    def _move_relations(self, gradients: Sequence[Tensor]) -> None:
        for weights, history, gradient in zip(
            self.live.parameters(), self.relation_history, gradients, strict=True
        ):
            if self.recipe.adagrad:
                history.addcmul_(gradient, gradient)
            weights.addcdiv_(
                gradient * self._heat, history.sqrt(), value=-self.recipe.relation_rate
            )

    @torch.no_grad()
    def _update_average(self, weight: float) -> None:
        averages = [self.average.entities, *self.average.parameters()]
        for average, live in zip(
            averages, [self.live.entities, *self.live.parameters()], strict=True
        ):
            average.lerp_(live, weight)

    @torch.no_grad()
    def _share_relations(self) -> None:
        """All workers start from the first one's relations."""
        weights = list(self.live.parameters())
        firsts = self.workers.add_up([own * (self.workers.rank == 0) for own in weights])
        for own, first in zip(weights, firsts, strict=True):
            own.copy_(first)

    def _non_negative(self, weights: Tensor) -> Tensor:
        function = NON_NEGATIVITIES.get(self.recipe.non_negativity)
        return function(weights) if function else weights

    def _finished(self, backend: Backend) -> Backend:
        """Turn weights into vectors. An entity with no facts gets the mean of those with few."""
        backend.entities = self._non_negative(backend.entities)
        everything = torch.stack([weights.sum() for weights in backend.state_dict().values()])
        total, everything = self.workers.add_up(
            [backend.entities[self._sparse].sum(dim=0), everything]
        )
        if not everything.isfinite().all():
            raise Diverged(f"training of {backend.name} diverged; try another --backend or --seed")
        backend.entities[self._strangers] = total / self._sparse_count
        return backend
