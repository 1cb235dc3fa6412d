"""A fit's learning: the embeddings, and then the second stage on what they had not seen."""

import math
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path

from kgcomplete.api.embedding import Embedder
from kgcomplete.api.summary import Validation
from kgcomplete.inference.predictor import Learned
from kgcomplete.inference.second_stage import fit_second_stage
from kgcomplete.logic.ontology import Ontology
from kgcomplete.progress import Progress
from kgcomplete.settings import Settings
from kgcomplete.training.devices import choose_device
from kgcomplete.training.split import Split, Splitter
from kgcomplete.training.workers import Workers, joined


@dataclass(frozen=True)
class Clock:
    """When a fit began, and how many seconds it may take."""

    started: float
    limit: float | None

    @property
    def end(self) -> float:
        """When the time is up."""
        return math.inf if self.limit is None else self.started + self.limit


class Learner:
    """Learns everything that a model holds."""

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
        """Run all the steps. Of a team, only the first worker returns: the others' work is over."""
        settings, device = self._settings, self._device
        with joined(device) if settings.distributed else nullcontext(Workers(device)) as workers:
            embedder = Embedder(self._splitter, self._order, settings, workers, self._progress)
            trained = embedder.embed(split, self._clock.end, checkpoint, resume)
        if trained is None:
            raise SystemExit(0)
        self.resumed = embedder.resumed
        self._progress("Testing guesses against held-out facts", None)
        stage = fit_second_stage(trained.trials, settings.seed, trained.deadline)
        validation = Validation(
            backend=trained.final.name,
            held_out=sum(len(split.held_out) for _, split in trained.trials),
            curves={name: list(map(tuple, curve)) for name, curve in trained.curves.items()},
            hits_at_1=stage.hits_at_1,
            hits_at_10=stage.hits_at_10,
            best_confidence=stage.best_confidence,
            by_relation=stage.by_relation,
            reliability=stage.reliability,
        )
        facts, backend = self._splitter.facts, trained.final.cpu()
        learned = Learned(
            split.numbering,
            facts,
            backend,
            stage.rules,
            stage.judge,
            stage.calibration,
            stage.profiles,
        )
        return learned, validation
