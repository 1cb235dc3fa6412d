"""Filtered MRR against wall-clock time, for PyKEEN and then kgcomplete on the same cores.

    pip install ".[bench]"
    python benchmarks/peer.py DATA fb122 codex-s [--minutes 15] [--plots FOLDER]

DATA holds `benchmarks/<set>/`. No rules are given. PyKEEN's time is its training loop alone: no
import, reading or evaluation. Ours is the whole `fit` process, given `--valid` and `--time-limit`.
The ratio is the time PyKEEN needed for its best MRR over that of our first fit to match it.
"""

import argparse
import json
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import matplotlib.pyplot as plt
import numpy as np
import torch
from pykeen.evaluation import RankBasedEvaluator
from pykeen.models import Model, model_resolver
from pykeen.training import TrainingCallback, training_loop_resolver
from pykeen.triples import TriplesFactory
from pykeen.triples.utils import load_triples
from ranking import run

from kgcomplete.backends.scoring import mean_ranks
from kgcomplete.graph.edges import Adjacency

PARTS = ("train", "valid", "test")
TIME_LIMITS = (4, 8, 16, 32, 64, 128)
# PyKEEN is evaluated whenever its training time has grown by this factor.
SPACING = 1.3
SMALL_START = {"entity_initializer": "xavier_normal", "relation_initializer": "xavier_normal"}


class SetUp(NamedTuple):
    """Arguments for one way to train with PyKEEN."""

    model: str
    model_options: dict[str, Any]
    loop: str
    loop_options: dict[str, Any]


ADAGRAD = {"optimizer": "adagrad", "optimizer_kwargs": {"lr": 0.1}}
SET_UPS = {
    "ComplEx, 1-N": SetUp(
        "complex",
        {"embedding_dim": 64, "loss": "crossentropy", "regularizer": None, **SMALL_START},
        "lcwa",
        ADAGRAD,
    ),
    "ComplEx, 32 negatives": SetUp(
        "complex",
        {"embedding_dim": 64, "loss": "nssa", "regularizer": None, **SMALL_START},
        "slcwa",
        {**ADAGRAD, "negative_sampler_kwargs": {"num_negs_per_pos": 32}},
    ),
}

Curve = list[tuple[float, float]]


class Data:
    """A set in PyKEEN's numbering, which covers the names of all three files, as ours does."""

    def __init__(self, folder: Path, inverses: bool) -> None:
        parts = [load_triples(folder / f"{part}.tsv.gz") for part in PARTS]
        whole = TriplesFactory.from_labeled_triples(np.concatenate(parts))
        names = {"entity_to_id": whole.entity_to_id, "relation_to_id": whole.relation_to_id}
        self.train = TriplesFactory.from_labeled_triples(
            parts[0], create_inverse_triples=inverses, **names
        )
        self.test, self.whole = whole.map_triples(parts[2]), whole.mapped_triples
        self._truth = Adjacency(self.whole.numpy(), whole.num_entities, whole.num_relations)

    @torch.no_grad()
    def mrr(self, model: Model) -> float:
        """PyKEEN's scores, ranked by our evaluator."""
        ranks = []
        for batch in self.test.split(256):
            heads, relations, tails = batch.numpy().T
            for target, anchors, roles, answers in [
                ("tail", heads, 2 * relations, tails),
                ("head", tails, 2 * relations + 1, heads),
            ]:
                known = self._truth.follow(anchors, roles)
                ranks.append(mean_ranks(model.predict(batch, target), answers, known)[0])
        return float(np.mean(1 / np.concatenate(ranks)))


class Stopwatch(TrainingCallback):
    """Records the curve with the clock stopped, and ends training when the time is up."""

    def __init__(self, data: Data, seconds: float) -> None:
        super().__init__()
        self.curve: Curve = []
        self._data, self._seconds = data, seconds
        self._started, self._due = time.monotonic(), 3.0

    def post_batch(self, epoch: int, batch: Any, **_: Any) -> None:
        elapsed = time.monotonic() - self._started
        if elapsed < self._due:
            return
        self.curve.append((elapsed, self._data.mrr(self.model)))
        self.model.train()
        print(f"    {elapsed:.0f} s: {self.curve[-1][1]:.3f}", flush=True)
        if elapsed >= self._seconds:
            raise TimeoutError
        self._started, self._due = time.monotonic() - elapsed, min(elapsed * SPACING, self._seconds)


def peer_curve(folder: Path, set_up: SetUp, seconds: float, check: bool) -> Curve:
    """Train PyKEEN. With `check`, also see that its own evaluator gives the same last figure."""
    # 1-N training asks only for tails, so heads need inverse relations.
    data = Data(folder, inverses=set_up.loop == "lcwa")
    given = {"triples_factory": data.train}
    model = model_resolver.make(set_up.model, set_up.model_options, random_seed=0, **given)
    loop = training_loop_resolver.make(
        set_up.loop, set_up.loop_options, model=model, automatic_memory_optimization=False, **given
    )
    watch = Stopwatch(data, seconds)
    with suppress(TimeoutError):
        loop.train(data.train, 10**6, 512, use_tqdm=False, pin_memory=False, callbacks=[watch])
    if check:
        started = time.monotonic()
        result = RankBasedEvaluator().evaluate(
            model, data.test, 256, use_tqdm=False, additional_filter_triples=[data.whole]
        )
        theirs, ours = result.get_metric("both.realistic.mrr"), watch.curve[-1][1]
        print(f"    its evaluator: {theirs:.4f} in {time.monotonic() - started:.0f} s")
        if abs(theirs - ours) > 1e-3:
            raise SystemExit(f"the evaluators disagree: ours gives {ours:.4f}")
    return watch.curve


def own_curves(folder: Path, goal: float) -> dict[str, Curve]:
    """Fit with ever more time, until the embedding alone reaches the goal."""
    train, valid, test = (folder / f"{part}.tsv.gz" for part in PARTS)
    modes = {"kgcomplete": [], "kgcomplete, embedding only": ["--embedding-only"]}
    curves: dict[str, Curve] = {name: [] for name in modes}
    for limit in TIME_LIMITS:
        with tempfile.TemporaryDirectory() as scratch:
            model = ["--model", Path(scratch, "model")]
            seconds = run("fit", train, "--valid", valid, "--time-limit", str(limit), *model)[1]
            for name, mode in modes.items():
                output = run("evaluate", test, "--filter", valid, "--json", *mode, *model)[0]
                curves[name].append((seconds, json.loads(output)["mrr"]))
                print(f"  {name}: {seconds:.1f} s, {curves[name][-1][1]:.3f}", flush=True)
        if all(curve[-1][1] >= goal for curve in curves.values()):
            break
    return curves


def compare(folder: Path, seconds: float, plots: Path | None) -> None:
    """Print one set's curves and ratios."""
    curves = {}
    for name, set_up in SET_UPS.items():
        print(f"{folder.name}, PyKEEN {name}")
        curves[f"PyKEEN {name}"] = peer_curve(folder, set_up, seconds, check=not curves)
    needed, best = max((point for curve in curves.values() for point in curve), key=lambda p: p[1])
    ours = own_curves(folder, best)
    print(f"{folder.name}: PyKEEN's best is {best:.3f}, after {needed:.0f} s")
    for name, curve in ours.items():
        first = next((seconds for seconds, mrr in curve if mrr >= best), None)
        print(f"  {name}: " + (f"{needed / first:.1f} times sooner" if first else "never reached"))
    if plots:
        figure, axes = plt.subplots(figsize=(7, 4), layout="constrained")
        for name, curve in (ours | curves).items():
            axes.plot(*zip(*curve, strict=True), marker="o" if name in ours else None, label=name)
        axes.set(xscale="log", xlabel="seconds", ylabel="filtered MRR", title=folder.name)
        axes.legend()
        figure.savefig(plots / f"peer-{folder.name}.svg", metadata={"Date": None})


def main() -> None:
    """Compare on each set in turn."""
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("sets", nargs="+")
    parser.add_argument("--minutes", type=float, default=15, help="for each PyKEEN set-up")
    parser.add_argument("--plots", type=Path)
    arguments = parser.parse_args()
    for name in arguments.sets:
        compare(arguments.data / "benchmarks" / name, 60 * arguments.minutes, arguments.plots)


if __name__ == "__main__":
    main()
