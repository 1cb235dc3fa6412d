"""Training in rounds, with early stopping, and the race between backends."""

import copy
import math
import time
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from kgcomplete.backends import Backend
from kgcomplete.backends.scoring import answer_scores, mean_ranks, rule_out
from kgcomplete.errors import KgError
from kgcomplete.graph.edges import both_ways
from kgcomplete.training.split import Split
from kgcomplete.training.trainer import Trainer

ROUND_STEPS = (25, 2000)
MAX_ROUNDS = 100
# Training ends when this many rounds together have gained less than this much MRR.
PATIENCE = 4
MIN_GAIN = 0.002
# A backend stays in the race for this many rounds, and while it could catch up in as many more.
GRACE = 3
# A round this far below the best has overfitted; anything closer is noise, and later is better.
OVERFIT = 0.01
# With nothing to validate on, the graph is tiny or has nothing to learn, and this is enough.
BLIND_STEPS = 75
# The steps with falling rates that end a run, as a share of the steps before them.
COOLING = 0.3
VALIDATION_FACTS = 1500
VALIDATION_CELLS = 1 << 28


class Round(NamedTuple):
    """One point of the training curve."""

    steps: int
    seconds: float
    mrr: float


class Run:
    """One backend's training on one split."""

    def __init__(self, trainer: Trainer, split: Split, epochs: int | None) -> None:
        self.trainer, self.curve = trainer, list[Round]()
        self.name = trainer.live.name
        self._split = split
        trainer.use(split.train)
        self._last_step = epochs and math.ceil(epochs * trainer.steps_per_epoch / (1 + COOLING))
        self.kept = trainer.snapshot()
        # Fewer validation facts can show only larger differences.
        scarcity = max(VALIDATION_FACTS / max(len(split.held_out), 1), 1)
        self._min_gain, self._noise = MIN_GAIN * min(scarcity, 5), OVERFIT * scarcity**0.5

    @property
    def mrr(self) -> float:
        """The best validation MRR so far."""
        return max((point.mrr for point in self.curve), default=0.0)

    @property
    def useful_steps(self) -> int:
        """The steps after which further gains were within the noise."""
        return next(point.steps for point in self.curve if point.mrr >= self.mrr - self._noise)

    @property
    def gain(self) -> float:
        """What the last round added."""
        return self.curve[-1].mrr - self.curve[-2].mrr

    @property
    def share_done(self) -> float | None:
        """Known only when the number of epochs is given."""
        return self._last_step and int(self.trainer.steps) / self._last_step

    @property
    def finished(self) -> bool:
        """Whether the epochs asked for are done or, by default, validation has levelled off."""
        if self._last_step is not None:
            return int(self.trainer.steps) >= self._last_step
        if not self._split.testable:
            return int(self.trainer.steps) >= BLIND_STEPS
        earlier = [point.mrr for point in self.curve[:-PATIENCE]]
        levelled_off = bool(earlier) and self.mrr < max(earlier) + self._min_gain
        return levelled_off or len(self.curve) >= MAX_ROUNDS

    def advance(self, deadline: float) -> None:
        """Train for about an epoch, then validate."""
        started, trainer = time.monotonic(), self.trainer
        steps = int(np.clip(trainer.steps_per_epoch, *ROUND_STEPS))
        if self._last_step is not None:
            steps = min(steps, self._last_step - int(trainer.steps))
        trainer.train_for(steps, deadline)
        backend = checked(trainer.snapshot())
        mrr = validation_mrr(backend, self._split)
        if mrr >= self.mrr - self._noise:
            self.kept = backend
        seconds = time.monotonic() - started + (self.curve[-1].seconds if self.curve else 0)
        self.curve.append(Round(int(trainer.steps), seconds, mrr))

    def cooled(self, deadline: float) -> Backend:
        """The run's result. The run itself stays as it is, for a checkpoint to hold."""
        steps = math.ceil(COOLING * int(self.trainer.steps))
        backend = checked(copy.deepcopy(self.trainer).cooled(steps, deadline))
        has_overfitted = validation_mrr(backend, self._split) < self.mrr - self._noise
        return self.kept if has_overfitted else backend


def checked(backend: Backend) -> Backend:
    """The backend, unless training has diverged."""
    if not all(weights.isfinite().all() for weights in backend.state_dict().values()):
        raise KgError(f"training of {backend.name} diverged; try another --backend or --seed")
    return backend


def validation_mrr(backend: Backend, split: Split) -> float:
    """Filtered MRR on a sample of the held-out facts."""
    count = min(VALIDATION_FACTS, max(100, VALIDATION_CELLS // (2 * len(backend.entities))))
    anchors, roles, answers = both_ways(split.held_out[:count]).T
    total = 0.0
    for rows, scores in answer_scores(backend, anchors, roles):
        rule_out(scores, anchors[rows], roles[rows], split.graph)
        known = split.truth.follow(anchors[rows], roles[rows])
        total += float((1 / mean_ranks(scores, answers[rows], known)[0]).sum())
    return total / max(len(anchors), 1)


def race(
    runs: Sequence[Run], choose_by: float, deadline: float, after_round: Callable[[Run], None]
) -> Run:
    """Advance the runs in turn, drop each that is behind and not catching up, finish the winner."""
    runs = list(runs)
    while True:
        waiting = [run for run in runs if not run.finished]
        run = min(waiting, key=lambda run: len(run.curve), default=None)
        leader = max(runs, key=lambda run: run.mrr)
        if run is None or (run.curve and time.monotonic() > deadline):
            return leader
        if len({len(run.curve) for run in waiting}) == 1 and run.curve:
            out_of_time = time.monotonic() > choose_by
            runs = [r for r in runs if r is leader or (not out_of_time and _can_win(r, leader))]
        if run in runs:
            run.advance(choose_by if len(runs) > 1 else deadline)
            after_round(run)


def _can_win(run: Run, leader: Run) -> bool:
    if len(run.curve) < GRACE:
        return True
    closing_speed = run.gain - (0 if leader.finished else leader.gain)
    return not run.finished and leader.mrr - run.mrr < GRACE * closing_speed
