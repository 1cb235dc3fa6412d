"""Training in rounds, with early stopping, and the race between backends."""

import math
import time
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from kgcomplete.backends import Backend
from kgcomplete.training import validation
from kgcomplete.training.split import Split
from kgcomplete.training.trainer import Trainer

ROUND_STEPS = (25, 2000)
# A round scores at least this many times as many pairs as the validation after it.
WORK_PER_VALIDATION = 3
MAX_ROUNDS = 100
MIN_GAIN = 0.002
# A backend stays in the race for this many rounds, and while it could catch up in as many more.
GRACE = 3
# Of its recipe's epochs, a run may take this share before the race is decided.
RACE_SHARE = 0.3
# A round this far below the best has overfitted; anything closer is noise, and later is better.
OVERFIT = 0.01
# With nothing to validate on, the graph is tiny or has nothing to learn, and this is enough.
BLIND_ROUNDS = 3


class Round(NamedTuple):
    """One point of the training curve."""

    steps: int
    seconds: float
    mrr: float


class Run:
    """One backend's training on one split. The trainer already uses the split's facts."""

    def __init__(
        self, trainer: Trainer, split: Split, validator: validation.Validator, epochs: int | None
    ) -> None:
        self.trainer, self.curve = trainer, list[Round]()
        self.name, recipe = trainer.live.name, trainer.recipe
        self._split, self._validator = split, validator
        self._last_step = epochs and math.ceil(
            epochs * trainer.steps_per_epoch / (1 + recipe.cooling)
        )
        steps = trainer.steps_per_epoch
        if recipe.loss == "softmax":
            per_step = 2 * recipe.batch_size * recipe.negatives
            steps = max(steps, WORK_PER_VALIDATION * validator.cells // per_step)
            steps = int(np.clip(steps, *ROUND_STEPS))
        self._round_steps = steps * recipe.round_epochs
        self.kept = trainer.snapshot()
        # Fewer validation facts can show only larger differences.
        scarcity = max(validation.FACTS / max(len(split.held_out), 1), 1)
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
    def spent(self) -> float:
        """The share of the recipe's epochs that is used up. Equal shares take about as long."""
        trainer = self.trainer
        return int(trainer.steps) / (trainer.recipe.max_epochs * trainer.steps_per_epoch)

    @property
    def finished(self) -> bool:
        """Whether the epochs asked for are done or, by default, more would not pay."""
        if self._last_step is not None:
            return int(self.trainer.steps) >= self._last_step
        if not self._split.testable:
            return len(self.curve) >= BLIND_ROUNDS
        earlier = [point.mrr for point in self.curve[: -self.trainer.recipe.patience]]
        levelled_off = bool(earlier) and self.mrr < max(earlier) + self._min_gain
        return levelled_off or self.spent >= 1 or len(self.curve) >= MAX_ROUNDS

    @property
    def is_racing(self) -> bool:
        """Whether it may take more rounds before the winner is chosen."""
        return not self.finished and self.spent < RACE_SHARE

    def advance(self, deadline: float) -> None:
        """Train for a round, then validate."""
        started, trainer, steps = time.monotonic(), self.trainer, self._round_steps
        if self._last_step is not None:
            steps = min(steps, self._last_step - int(trainer.steps))
        trainer.train_for(steps, deadline)
        backend = trainer.snapshot()
        mrr = self._validator.mrr(backend)
        if mrr >= self.mrr - self._noise:
            self.kept = backend
        seconds = time.monotonic() - started + (self.curve[-1].seconds if self.curve else 0)
        self.curve.append(Round(int(trainer.steps), trainer.workers.agree(seconds), mrr))

    def cooled(self, deadline: float) -> Backend:
        """The run's result. The run itself stays as it is, for a checkpoint to hold."""
        steps = math.ceil(self.trainer.recipe.cooling * int(self.trainer.steps))
        if not steps:
            return self.kept
        backend = self.trainer.fork().cooled(steps, deadline)
        has_overfitted = self._validator.mrr(backend) < self.mrr - self._noise
        return self.kept if has_overfitted else backend


def race(
    runs: Sequence[Run], choose_by: float, deadline: float, after_round: Callable[[Run], None]
) -> Run:
    """Advance the runs in turn, drop each that is behind and not catching up, finish the winner.

    On a large graph a close race would cost too much, and the leader at equal cost wins.
    """
    runs = list(runs)
    while True:
        now = runs[0].trainer.workers.now()
        leader = max(runs, key=lambda run: run.mrr)
        waiting = [run for run in runs if run.is_racing]
        if len(runs) == 1 or not waiting:
            runs, waiting = [leader], [] if leader.finished else [leader]
        run = min(waiting, key=lambda run: len(run.curve), default=None)
        if run is None or (run.curve and now > deadline):
            return leader
        due = [other for other in waiting if len(other.curve) == len(run.curve)]
        if len(due) == len(waiting) and run.curve:
            runs = [r for r in runs if r is leader or (now < choose_by and _can_win(r, leader))]
        if run in runs:
            # The runs that have yet to take this round share the time that is left for choosing.
            run.advance(now + (choose_by - now) / len(due) if len(runs) > 1 else deadline)
            after_round(run)


def _can_win(run: Run, leader: Run) -> bool:
    if len(run.curve) < GRACE:
        return True
    closing_speed = run.gain - (leader.gain if leader.is_racing else 0)
    return not run.finished and leader.mrr - run.mrr < GRACE * closing_speed
