"""All but the first test need a CUDA GPU. The first checks, without one, what CUDA graphs need."""

import math

import numpy as np
import pytest
import torch
from torch.utils._python_dispatch import TorchDispatchMode

import kgcomplete
from kgcomplete.backends import BACKENDS
from kgcomplete.training.recipes import Shape, choose_recipe
from kgcomplete.training.trainer import Trainer
from tests.backends.test_guarantee import SHAPES, assert_obeys, closed_under, order_of
from tests.graphs import firms, hide

needs_cuda = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA GPU")
each_way = pytest.mark.parametrize(
    ("backend", "recipe"), [(name, recipe) for name in BACKENDS for recipe in ("fast", "paper")]
)


def trainer_on(device, backend, recipe):
    count, implications = SHAPES["300 children both ways"]
    order = order_of(count, implications)
    facts = closed_under(order, np.random.default_rng(0).integers(0, [12, count, 12], (60, 3)))
    chosen = choose_recipe(backend, kgcomplete.Settings(recipe=recipe), Shape.of(facts, 12), 0)
    model = BACKENDS[backend](12, order, 32, **chosen.backend_options)
    trainer = Trainer(model, chosen, torch.device(device), seed=0)
    trainer.use(facts)
    return trainer


class HostWaits(TorchDispatchMode):
    """Collects the operations whose result, or whose result's shape, depends on the data."""

    def __enter__(self):
        self.found = set()
        return super().__enter__()

    def __torch_dispatch__(self, operation, types, arguments=(), options=None):
        dynamic = {torch.Tag.dynamic_output_shape, torch.Tag.data_dependent_output}
        is_plain_index = operation is torch.ops.aten.index.Tensor and not any(
            index is not None and index.dtype == torch.bool for index in arguments[1]
        )
        if dynamic & set(operation.tags) and not is_plain_index:
            self.found.add(operation)
        return operation(*arguments, **(options or {}))


@each_way
def test_with_fixed_shapes_a_step_never_waits_for_the_device(backend, recipe):
    trainer = trainer_on("cpu", backend, recipe)
    batch = [part[0] for part in trainer.objective.epoch(torch.Generator())]
    with HostWaits() as before:
        trainer.step(*batch)
    trainer.live.fix_shapes()
    with HostWaits() as after:
        trainer.step(*batch)
    assert before.found
    assert not after.found


@needs_cuda
@each_way
def test_replayed_steps_do_what_plain_ones_do(backend, recipe):
    replayed, plain = (trainer_on("cuda", backend, recipe) for _ in range(2))
    plain._replays = False
    for trainer in (replayed, plain):
        trainer.train_for(3, math.inf)
    plain.load_state_dict(replayed.state_dict())
    start = plain.live.entities.clone()
    for trainer in (replayed, plain):
        trainer.train_for(3, math.inf)
    moved = plain.live.entities - start
    assert (replayed.live.entities - plain.live.entities).norm() < 0.1 * moved.norm()
    assert_obeys(replayed.snapshot().cpu())


@needs_cuda
@each_way
def test_a_model_fitted_on_a_gpu_answers_on_the_cpu(backend, recipe, tmp_path):
    stated, hidden = hide(firms())
    settings = kgcomplete.Settings(backend, device="cuda", recipe=recipe)
    kgcomplete.fit(stated, model=tmp_path / "model", settings=settings)
    model = kgcomplete.load(tmp_path / "model")
    assert model.predictor.learned.backend.entities.device.type == "cpu"
    assert model.evaluate(hidden)["mrr"] > 0.5
