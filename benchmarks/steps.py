"""The share of the machine's matrix-product rate that a training step reaches.

    python benchmarks/steps.py [--device cuda] [--dim N...]

A step must multiply queries by negatives once forwards and twice backwards. Only those three
products count as its work. The machine's rate is that of a large product in the same precision.
"""

import argparse
import math
import time
from collections.abc import Callable

from kgcomplete.cli.tuning import tune_process

tune_process()

import numpy as np  # noqa: E402
import torch  # noqa: E402
from scipy.sparse import csr_array, identity  # noqa: E402

from kgcomplete.backends import BACKENDS  # noqa: E402
from kgcomplete.settings import Settings  # noqa: E402
from kgcomplete.training.devices import choose_device, gpu_memory, has_fast_bfloat16  # noqa: E402
from kgcomplete.training.recipes import Shape, choose_recipe  # noqa: E402
from kgcomplete.training.trainer import Trainer  # noqa: E402

ENTITIES, RELATIONS, FACTS = 15_000, 200, 300_000
STEPS, REPEATS = 20, 7


def seconds(work: Callable[[], object], device: torch.device) -> float:
    """The median of several runs, after one that is not counted."""
    times = []
    for _ in range(REPEATS + 1):
        started = time.perf_counter()
        work()
        if device.type == "cuda":
            torch.cuda.synchronize()
        times.append(time.perf_counter() - started)
    return float(np.median(times[1:]))


def machine_rate(device: torch.device) -> float:
    """Operations a second."""
    size = 8192 if device.type == "cuda" else 2048
    kind = torch.bfloat16 if has_fast_bfloat16(device) else torch.float32
    left, right = torch.randn(2, size, size, device=device).to(kind)
    return 2 * size**3 / seconds(lambda: left @ right, device)


def measure(backend: str, dim: int | None, device: torch.device) -> None:
    """Print one backend's figures, on a random graph with skewed degrees."""
    random = np.random.default_rng(0)
    facts = (random.random((FACTS, 3)) ** 3 * [ENTITIES, RELATIONS, ENTITIES]).astype(np.int64)
    recipe = choose_recipe(backend, Settings(dim=dim), Shape(FACTS, ENTITIES), gpu_memory(device))
    order = csr_array(identity(2 * RELATIONS, dtype=bool))
    model = BACKENDS[backend](ENTITIES, order, recipe.dim, **recipe.backend_options)
    trainer = Trainer(model, recipe, device, seed=0)
    trainer.use(facts)
    step = seconds(lambda: trainer.train_for(STEPS, math.inf), device) / STEPS
    rate = 3 * 2 * (2 * recipe.batch_size) * recipe.negatives * recipe.dim / step
    most = machine_rate(device)
    print(
        f"{backend}, dimension {recipe.dim}, {recipe.batch_size} facts against {recipe.negatives}: "
        f"{1000 * step:.2f} ms, {rate / 1e9:.0f} of {most / 1e9:.0f} GFLOP/s, {rate / most:.0%}",
        flush=True,
    )


def main() -> None:
    """Measure each backend at each dimension."""
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--dim", type=int, nargs="+", default=[None])
    arguments = parser.parse_args()
    for backend in BACKENDS:
        for dim in arguments.dim:
            measure(backend, dim, choose_device(arguments.device))


if __name__ == "__main__":
    main()
