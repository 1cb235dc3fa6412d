"""The training that a fit does: on a split, on further splits, and then on all the facts."""

import hashlib
import math
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from kgcomplete.backends import BACKENDS, Backend
from kgcomplete.errors import KgError
from kgcomplete.graph.arrays import Ints
from kgcomplete.graph.edges import forward_edges
from kgcomplete.graph.triples import TripleSet
from kgcomplete.progress import Progress
from kgcomplete.settings import Settings
from kgcomplete.store.checkpoints import Checkpoints
from kgcomplete.training.devices import check_memory, gpu_memory
from kgcomplete.training.recipes import Recipe, Shape, choose_recipe
from kgcomplete.training.run import Round, Run, race
from kgcomplete.training.split import Split, Splitter
from kgcomplete.training.timetable import Timetable
from kgcomplete.training.trainer import Trainer
from kgcomplete.training.tuning import tune
from kgcomplete.training.validation import Validator
from kgcomplete.training.workers import Workers

# A small graph is split several times, until the second stage has this many facts to learn from.
ENOUGH_HELD_OUT = 7000
MAX_FOLDS = 4
# Few stated facts can entail very many, and then further splits cost too much.
FACTS_IN_ALL_FOLDS = 200_000
# The last stretch, on all the facts, is as long as the rounds before it, up to this many epochs.
LAST_STRETCH = 12


class Embeddings(NamedTuple):
    """What training leaves to the second stage."""

    final: Backend
    trials: list[tuple[Backend, Split]]
    """Backends that never saw their split's held-out facts."""
    curves: dict[str, list[Round]]
    deadline: float


class Embedder:
    """Every worker takes the same steps; only the first gets the result."""

    def __init__(
        self,
        splitter: Splitter,
        order: csr_array,
        settings: Settings,
        workers: Workers,
        progress: Progress,
    ) -> None:
        self._splitter, self._order, self._settings = splitter, order, settings
        self._workers, self._progress = workers, progress
        self._rows = splitter.numbering.stranger + 1
        self.resumed = False

    def embed(
        self, split: Split, end: float, checkpoint: Path | None, resume: bool
    ) -> Embeddings | None:
        """Train, so that the whole fit can be done by `end`. Ctrl-C leaves a checkpoint."""
        workers, validator = self._workers, Validator(split, self._workers)
        fingerprint = self._fingerprint(split)
        saver = checkpoint and Checkpoints(checkpoint, fingerprint, workers)
        saved = saver.recipes() if saver and resume else []
        recipes = saved or self._recipes(split, validator)
        runs = [
            Run(self._trainer(recipe, split.train), split, validator, self._settings.epochs)
            for recipe in recipes
        ]
        if saver and saved:
            saver.restore(runs)
            self.resumed = True

        def after_round(run: Run) -> None:
            score = f", validation MRR {run.mrr:.3f}" if split.testable else ""
            self._progress(f"Training {run.name}: round {len(run.curve)}{score}", run.share_done)
            if saver:
                saver.save_if_due(runs)

        times = Timetable.between(workers.now(), workers.agree(end), not split.is_part_of_graph)
        try:
            self._progress("Training", None)
            winner = race(runs, times.choice, times.rounds, after_round)
            self._progress(f"Training {winner.name}: last rounds", None)
            trials = [(winner.cooled(times.cooling), split)]
            trials += self._more_trials(winner, split, times.further_splits)
            last = self._learn_the_rest(winner, split, times.all_facts)
        except KeyboardInterrupt:
            # A team is stopped because one worker is gone, and cannot save without it.
            if saver and workers.is_alone:
                saver.save(runs)
            raise
        trials = [(workers.whole(backend, self._rows), split) for backend, split in trials]
        final = trials[0][0] if last is None else workers.whole(last, self._rows)
        curves = {run.name: run.curve for run in runs}
        return None if workers.rank else Embeddings(final, trials, curves, times.second_stage)

    def _recipes(self, split: Split, validator: Validator) -> list[Recipe]:
        settings, workers = self._settings, self._workers
        names = [settings.backend] if settings.backend else list(BACKENDS)
        memory = min(workers.gather(gpu_memory(workers.device)))
        shape = Shape.of(split.train, self._rows)
        recipes = [
            choose_recipe(name, settings, shape, memory)
            for name in (names if split.testable else names[:1])
        ]
        dims = [recipe.dim for recipe in recipes]
        check_memory(
            math.ceil(self._splitter.numbering.stranger / workers.count), dims, workers.device
        )
        if not settings.tune or not split.testable:
            return recipes

        def report(trial: int, mrr: float) -> None:
            self._progress(f"Tuning: trial {trial}, validation MRR {mrr:.3f}", None)

        def start(recipe: Recipe) -> Trainer:
            return self._trainer(recipe, split.train)

        deadline = workers.now() + settings.tune
        return [tune(recipes, start, validator, deadline, settings.seed, report)]

    def _more_trials(self, run: Run, first: Split, deadline: float) -> list[tuple[Backend, Split]]:
        size = int(self._splitter.fact_count * first.held_out_ratio)
        if not first.is_part_of_graph or not len(first.held_out):
            return []
        trials = []
        affordable = FACTS_IN_ALL_FOLDS // len(first.train)
        for fold in range(1, min(MAX_FOLDS, affordable, math.ceil(ENOUGH_HELD_OUT / size))):
            if self._workers.now() + run.curve[-1].seconds > deadline:
                break
            self._progress(f"Training {run.name} on split {fold + 1}", None)
            split = self._splitter.fold(fold)
            trials.append((self._anew(run, split.train, run.useful_steps, math.inf), split))
        return trials

    def _learn_the_rest(self, run: Run, split: Split, deadline: float) -> Backend | None:
        """Go on training, with the held-out facts repeated so that they catch up."""
        facts = self._splitter.facts
        if len(facts) == len(split.train):
            return None
        self._progress("Training on all facts", None)
        if not run.trainer.recipe.cooling:
            return self._anew(run, facts, int(run.trainer.steps), deadline)
        new = facts[~split.graph.contains(forward_edges(facts))]
        trainer = run.trainer.fork()  # The original is what a checkpoint must hold.
        trainer.use(np.concatenate([facts, new]))
        steps = min(int(trainer.steps), LAST_STRETCH * trainer.steps_per_epoch)
        return trainer.cooled(steps, deadline)

    def _anew(self, run: Run, facts: Ints, steps: int, deadline: float) -> Backend:
        trainer = self._trainer(run.trainer.recipe, facts)
        cooling = steps // 2 if trainer.recipe.cooling else 0
        trainer.train_for(steps - cooling, deadline)
        return trainer.cooled(cooling, deadline)

    def _trainer(self, recipe: Recipe, facts: Ints) -> Trainer:
        rows = len(range(self._rows)[self._workers.kept_rows])
        backend = BACKENDS[recipe.backend](rows, self._order, recipe.dim, **recipe.backend_options)
        trainer = Trainer(backend, recipe, self._workers, self._settings.seed)
        if recipe.loss == "softmax":
            trainer.use(facts)
        else:
            # The papers train on the stated facts alone, and leave the rules to the construction.
            stated = self._splitter.stated_facts
            stated = stated[TripleSet(facts).contains(stated)]
            trainer.use(stated, facts if recipe.grounding else None)
        return trainer

    def _fingerprint(self, split: Split) -> str:
        settings = replace(self._settings, epochs=None, time_limit=None, tune=None, device="auto")
        digest = hashlib.sha256(f"{settings}{self._rows} {self._workers.count}".encode())
        for array in (split.train, split.held_out, self._order.indptr, self._order.indices):
            digest.update(array.tobytes())
        if len(set(self._workers.gather(int.from_bytes(digest.digest()[:6])))) > 1:
            raise KgError("the workers read different graphs; give each the same files and options")
        return digest.hexdigest()
