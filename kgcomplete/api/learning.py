"""The order of a fit's learning steps, and how they share the time."""

import copy
import hashlib
import math
import time
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from kgcomplete.api.summary import Validation
from kgcomplete.backends import BACKENDS, Backend
from kgcomplete.graph.edges import forward_edges
from kgcomplete.inference.predictor import Learned
from kgcomplete.inference.second_stage import fit_second_stage
from kgcomplete.logic.ontology import Ontology
from kgcomplete.progress import Progress
from kgcomplete.settings import Settings
from kgcomplete.store.checkpoints import Checkpoints
from kgcomplete.training.devices import check_memory, choose_device
from kgcomplete.training.recipes import fast_recipe
from kgcomplete.training.run import Run, checked, race
from kgcomplete.training.split import Split, Splitter
from kgcomplete.training.trainer import Trainer

# A small graph is split several times, until the second stage has this many facts to learn from.
ENOUGH_HELD_OUT = 7000
MAX_FOLDS = 4
# Few stated facts can entail very many, and then further splits cost too much.
FACTS_IN_ALL_FOLDS = 200_000
# The last stretch, on all the facts, is as long as the rounds before it, up to this many epochs.
LAST_STRETCH = 12
# The second stage takes about as long as this many training steps, or epochs if that is less.
SECOND_STAGE_STEPS = 1500
SECOND_STAGE_EPOCHS = 16


@dataclass(frozen=True)
class Clock:
    """Deadlines as shares of a time limit."""

    started: float
    limit: float | None

    def at(self, share: float) -> float:
        """When that share of the time is used up."""
        return math.inf if self.limit is None else self.started + share * self.limit


class Learner:
    """Trains on a split, fits the second stage on what was held out, then learns the rest."""

    def __init__(
        self,
        splitter: Splitter,
        ontology: Ontology,
        settings: Settings,
        clock: Clock,
        progress: Progress,
    ) -> None:
        self._splitter, self._settings = splitter, settings
        self._clock, self._progress = clock, progress
        self._device = choose_device(settings.device)
        self._order = ontology.role_order(splitter.numbering.relations)
        self.resumed = False

    def learn(
        self, split: Split, checkpoint: Path | None, resume: bool
    ) -> tuple[Learned, Validation]:
        """Run all the steps. Ctrl-C leaves a checkpoint."""
        settings = self._settings
        names = [settings.backend] if settings.backend else list(BACKENDS)
        names = names if split.testable else names[:1]
        check_memory(self._splitter.numbering.stranger, settings.dim, len(names), self._device)
        runs = [Run(self._trainer(name), split, settings.epochs) for name in names]
        saver = checkpoint and Checkpoints(checkpoint, self._fingerprint(split), runs)
        self.resumed = bool(saver and resume and saver.restore())

        def after_round(run: Run) -> None:
            score = f", validation MRR {run.mrr:.3f}" if split.testable else ""
            self._progress(f"Training {run.name}: round {len(run.curve)}{score}", run.share_done)
            if saver:
                saver.save_if_due()

        try:
            self._progress("Training", None)
            # With a time limit, the user's own validation facts spare the last stretch.
            choice, warm, cool = (0.25, 0.38, 0.48) if split.is_part_of_graph else (0.3, 0.5, 0.65)
            winner = race(runs, self._clock.at(choice), self._clock.at(warm), after_round)
            self._progress(f"Training {winner.name}: last rounds", None)
            return self._finish(winner, winner.cooled(self._clock.at(cool)), runs, split)
        except KeyboardInterrupt:
            if saver:
                saver.save()
            raise

    def _finish(
        self, run: Run, backend: Backend, runs: list[Run], split: Split
    ) -> tuple[Learned, Validation]:
        trials = [(backend, split), *self._more_trials(run, split)]
        self._progress("Testing guesses against held-out facts", None)
        stage = fit_second_stage(trials, self._settings.seed, self._effort(run, split))
        facts = self._splitter.facts
        if len(facts) > len(split.train):
            self._progress("Training on all facts", None)
            backend = self._learn_the_rest(run, split)
        validation = Validation(
            backend=run.name,
            held_out=sum(len(split.held_out) for _, split in trials),
            curves={run.name: [tuple(point) for point in run.curve] for run in runs},
            hits_at_1=stage.hits_at_1,
            hits_at_10=stage.hits_at_10,
            best_confidence=stage.best_confidence,
            by_relation=stage.by_relation,
            reliability=stage.reliability,
        )
        learned = Learned(
            split.numbering, facts, backend.cpu(), stage.rules, stage.judge, stage.calibration
        )
        return learned, validation

    def _more_trials(self, run: Run, first: Split) -> list[tuple[Backend, Split]]:
        size = int(self._splitter.fact_count * first.held_out_ratio)
        if not first.is_part_of_graph or not len(first.held_out):
            return []
        trials = []
        affordable = FACTS_IN_ALL_FOLDS // len(first.train)
        for fold in range(1, min(MAX_FOLDS, affordable, math.ceil(ENOUGH_HELD_OUT / size))):
            if time.monotonic() + run.curve[-1].seconds > self._clock.at(0.55):
                break
            self._progress(f"Training {run.name} on split {fold + 1}", None)
            split, trainer = self._splitter.fold(fold), self._trainer(run.name)
            trainer.use(split.train)
            steps = math.ceil(run.useful_steps / 2)
            trainer.train_for(steps, math.inf)
            trials.append((checked(trainer.cooled(steps, math.inf)), split))
        return trials

    def _learn_the_rest(self, run: Run, split: Split) -> Backend:
        """Go on training, with the held-out facts repeated so that they catch up."""
        facts = self._splitter.facts
        new = facts[~split.graph.contains(forward_edges(facts))]
        trainer = copy.deepcopy(run.trainer)  # The original is what a checkpoint must hold.
        trainer.use(np.concatenate([facts, new]))
        steps = min(int(trainer.steps), LAST_STRETCH * trainer.steps_per_epoch)
        return checked(trainer.cooled(steps, self._clock.at(0.93)))

    def _effort(self, run: Run, split: Split) -> float:
        steps, seconds, _ = run.curve[-1]
        cost = min(SECOND_STAGE_STEPS, SECOND_STAGE_EPOCHS * run.trainer.steps_per_epoch)
        available = self._clock.at(0.75 if split.is_part_of_graph else 0.9) - time.monotonic()
        return float(np.clip(available / (cost * seconds / steps), 0.1, 1))

    def _trainer(self, name: str) -> Trainer:
        settings, rows = self._settings, self._splitter.numbering.stranger + 1
        backend = BACKENDS[name](rows, self._order, settings.dim)
        recipe = fast_recipe(name, len(self._splitter.facts), rows)
        return Trainer(backend, recipe, self._device, settings.seed)

    def _fingerprint(self, split: Split) -> str:
        settings = replace(self._settings, epochs=None, time_limit=None, device="auto")
        digest = hashlib.sha256(f"{settings}{split.numbering.stranger}".encode())
        for array in (split.train, split.held_out, self._order.indptr, self._order.indices):
            digest.update(array.tobytes())
        return digest.hexdigest()
