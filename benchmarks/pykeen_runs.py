"""Trains PyKEEN in several set-ups, and records its filtered MRR against its training time."""

import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import psutil
import torch
from pykeen.evaluation import RankBasedEvaluator
from pykeen.models import Model, model_resolver
from pykeen.training import TrainingCallback, training_loop_resolver
from pykeen.triples import TriplesFactory
from pykeen.triples.utils import load_triples

from kgcomplete.backends.scoring import mean_ranks
from kgcomplete.graph.edges import Adjacency, both_ways

PARTS = ("train", "valid", "test")
FIRST_EVALUATION = 8.0
# PyKEEN is evaluated whenever its training time has grown by this factor.
SPACING = 1.3
# A run that is this far below its best, twice in a row, has overfitted and is ended.
OVERFIT = 0.01
# Other programs may use this share of one core while the clock runs.
NOISE = 0.15

Curve = list[tuple[float, float]]


class SetUp(NamedTuple):
    """One way to train ComplEx with Adagrad."""

    dim: int
    """Complex numbers per entity, so 64 is as large as our default."""
    regularisation: float = 0.0
    negatives: int | None = None
    """None scores every entity (1-N), with cross-entropy."""
    rate: float = 0.1


SET_UPS = {
    "1-N": SetUp(64),
    "1-N, N3 0.02": SetUp(64, 0.02),
    "1-N, N3 0.1": SetUp(64, 0.1),
    "1-N, N3 0.05, dimension 200": SetUp(200, 0.05),
    "32 negatives": SetUp(64, negatives=32),
}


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
        """ComplEx's scores from PyKEEN's weights, ranked by our evaluator, which is quicker."""
        entities = model.entity_representations[0](indices=None)
        by_role = model.relation_representations[0](indices=None)
        if not model.use_inverse_triples:
            by_role = torch.stack([by_role, by_role.conj()], dim=1).flatten(0, 1)
        table, ranks = torch.view_as_real(entities).flatten(1), []
        for edges in np.array_split(both_ways(self.test.numpy()), len(self.test) // 64 + 1):
            anchors, roles, answers = edges.T
            scores = torch.view_as_real(entities[anchors] * by_role[roles]).flatten(1) @ table.T
            ranks.append(mean_ranks(scores, answers, self._truth.follow(anchors, roles))[0])
        return float(np.mean(1 / np.concatenate(ranks)))

    def own_evaluation(self, model: Model) -> tuple[float, float]:
        """The MRR from PyKEEN's own evaluator, and the seconds that it takes."""
        started = time.monotonic()
        result = RankBasedEvaluator().evaluate(
            model, self.test, 256, use_tqdm=False, additional_filter_triples=[self.whole]
        )
        return result.get_metric("both.realistic.mrr"), time.monotonic() - started


def others_seconds() -> float:
    """The processor time that all other programs have used."""
    machine = psutil.cpu_times()
    return machine.user + machine.nice + machine.system - time.process_time()


class Stopwatch(TrainingCallback):
    """Times the training steps alone, and ends training when the time is up.

    A busy machine would slow the peer and flatter us. So while other programs run, training waits,
    and a step that they disturbed counts as long as the usual undisturbed one.
    """

    def __init__(self, mrr: Callable[[Model], float], seconds: float, wait: bool) -> None:
        super().__init__()
        self.curve: Curve = []
        self._mrr, self._seconds, self._wait = mrr, seconds, wait
        self._elapsed, self._due, self._steps = 0.0, min(FIRST_EVALUATION, seconds), 0
        self._quiet_steps: list[float] = []
        self._start_lap()

    def post_batch(self, epoch: int, batch: Any, **_: Any) -> None:
        self._steps += 1
        lap = time.monotonic() - self._lap_started
        if lap < 0.25:
            return
        if self._wait and others_seconds() - self._others > NOISE * lap:
            lap = min(lap, self._steps * float(np.median(self._quiet_steps or [0])))
            self._wait_for_quiet()
        else:
            self._quiet_steps.append(lap / self._steps)
        self._elapsed += lap
        if self._elapsed >= self._due:
            self._evaluate()
        self._start_lap()

    def _evaluate(self) -> None:
        self.curve.append((self._elapsed, self._mrr(self.model)))
        self.model.train()
        print(f"    {self._elapsed:.0f} s: {self.curve[-1][1]:.3f}", flush=True)
        scores = [mrr for _, mrr in self.curve]
        if self._elapsed >= self._seconds or max(scores[-2:]) < max(scores) - OVERFIT:
            raise TimeoutError
        self._due = min(self._elapsed * SPACING, self._seconds)

    def _start_lap(self) -> None:
        self._lap_started, self._others, self._steps = time.monotonic(), others_seconds(), 0

    def _wait_for_quiet(self) -> None:
        while True:
            before = others_seconds()
            time.sleep(0.3)
            if others_seconds() - before < NOISE * 0.3:
                return


def make_model(data: Data, set_up: SetUp, device: str) -> Model:
    """ComplEx, from a small start: PyKEEN's default one trains several times slower."""
    options = {
        "embedding_dim": set_up.dim,
        "loss": "nssa" if set_up.negatives else "crossentropy",
        "regularizer": "powersum" if set_up.regularisation else None,
        "regularizer_kwargs": {"weight": set_up.regularisation, "p": 3.0},
        "entity_initializer": "xavier_normal",
        "relation_initializer": "xavier_normal",
    }
    model = model_resolver.make("complex", options, random_seed=0, triples_factory=data.train)
    return model.to(device)


def train(data: Data, model: Model, set_up: SetUp, watch: TrainingCallback) -> None:
    """Train until the watch ends it."""
    options: dict[str, Any] = {"optimizer": "adagrad", "optimizer_kwargs": {"lr": set_up.rate}}
    if set_up.negatives:
        options["negative_sampler_kwargs"] = {"num_negs_per_pos": set_up.negatives}
    loop = training_loop_resolver.make(
        "slcwa" if set_up.negatives else "lcwa",
        options,
        model=model,
        triples_factory=data.train,
        automatic_memory_optimization=False,
    )
    on_gpu = model.device.type == "cuda"
    batch_size = 2048 if on_gpu else 512
    with suppress(TimeoutError):
        loop.train(data.train, 10**6, batch_size, use_tqdm=False, pin_memory=False, callbacks=watch)


def peer_curve(folder: Path, set_up: SetUp, seconds: float, device: str = "cpu") -> Curve:
    """Seconds of training, and the MRR on the test file after them."""
    # 1-N training asks only for tails, so heads need inverse relations.
    data = Data(folder, inverses=not set_up.negatives)
    model = make_model(data, set_up, device)
    watch = Stopwatch(data.mrr, seconds, wait=device == "cpu")
    train(data, model, set_up, watch)
    return watch.curve
