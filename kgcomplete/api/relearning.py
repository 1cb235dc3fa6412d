"""What an update learns, and when it tests the confidences anew."""

import time
import zlib
from dataclasses import replace
from typing import NamedTuple, cast

import numpy as np

from kgcomplete.api.fitting import learn
from kgcomplete.api.model import Model
from kgcomplete.api.summary import Validation
from kgcomplete.graph.arrays import Ints, find
from kgcomplete.graph.source import Graph
from kgcomplete.inference.carrying import carried
from kgcomplete.inference.predictor import Learned
from kgcomplete.logic.ontology import Ontology
from kgcomplete.progress import Progress
from kgcomplete.settings import BackendName, Settings
from kgcomplete.training.devices import choose_device
from kgcomplete.training.split import Splitter
from kgcomplete.training.warm_start import Change, warm_start

# The last test no longer speaks for the graph once this share of its facts has changed,
CHANGED_SHARE = 0.25
# or once this share has come from likely guesses: the guesses that are left are less often true.
GUESSED_SHARE = 0.03
LIKELY = 0.5
SAMPLED_FACTS = 1000


class Relearned(NamedTuple):
    """`drift` is that of `History`."""

    learned: Learned | None
    validation: Validation | None
    drift: float
    was_tested: bool


def relearn(
    old: Model,
    new_ids: Ints,
    graph: Graph,
    ontology: Ontology,
    closed: Ints,
    settings: Settings,
    progress: Progress,
) -> Relearned:
    """Learn a changed graph. `new_ids` has the new id of each old term, or -1."""
    splitter = Splitter(graph.triples, closed, ontology, settings.seed)
    numbering, before = splitter.numbering, old.learned
    if not len(splitter.facts):
        return Relearned(None, None, 0.0, False)

    def tested(settings: Settings) -> Relearned:
        split, now = splitter.fold(0), time.monotonic()
        learned, validation, _ = learn(graph, ontology, splitter, split, settings, now, progress)
        return Relearned(learned, validation, 0.0, True)

    if before is None:
        return tested(settings)
    change = Change(
        before.facts,
        splitter.facts,
        numbering,
        find(numbering.entities, new_ids[before.numbering.entities]),
        find(numbering.relations, new_ids[before.numbering.relations]),
    )
    settings = replace(settings, dim=before.backend.dim)
    if 2 * change.is_new.sum() > len(change.facts):  # Too little is left to start from.
        return tested(settings)

    progress("Training on the changes", None)
    # Each update draws other samples, and the same update always the same ones.
    seed = zlib.crc32(change.changed.tobytes(), settings.seed)
    order = ontology.role_order(numbering.relations)
    backend = warm_start(before.backend, change, order, choose_device(settings.device), seed)
    used_up = len(change.changed) / CHANGED_SHARE + _guessed(old, new_ids, change) / GUESSED_SHARE
    drift = old.history.drift + used_up / len(before.facts)
    if drift < 1:
        learned = carried(before, backend, change, seed)
        return Relearned(learned, old.summary.validation, drift, False)
    # The stored vectors have seen every fact, so a test needs some of its own.
    test = tested(replace(settings, backend=cast(BackendName, backend.name)))
    return test._replace(learned=replace(cast(Learned, test.learned), backend=backend))


def _guessed(old: Model, new_ids: Ints, change: Change) -> float:
    """About how many of the new facts the old model held to be likely."""
    triples = change.numbering.decode(change.facts[change.is_new])
    old_ids = np.full(max(new_ids.max(), triples.max(initial=0)) + 2, -1)
    old_ids[new_ids] = np.arange(len(new_ids))
    triples = old_ids[triples]
    triples = triples[(triples >= 0).all(axis=1)]
    if not len(triples):
        return 0.0
    rated = old.rate(triples[:: 1 + len(triples) // SAMPLED_FACTS])
    return float(len(triples) * np.mean((rated.confidence >= LIKELY) & (rated.confidence < 1)))
