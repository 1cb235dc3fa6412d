"""From files to a saved model."""

from __future__ import annotations

import os
import time
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from kgcomplete.api.inspecting import count_facts
from kgcomplete.api.model import Model
from kgcomplete.api.refitting import with_verdicts
from kgcomplete.api.storing import save
from kgcomplete.api.summary import Summary, Validation
from kgcomplete.errors import KgError
from kgcomplete.formats.files import files_behind
from kgcomplete.formats.names import Names
from kgcomplete.formats.reading import ReadOptions, Source, read_facts, read_graph
from kgcomplete.formats.sources import as_sources
from kgcomplete.graph.arrays import Ints, distinct
from kgcomplete.graph.source import Graph
from kgcomplete.graph.triples import without
from kgcomplete.logic.closure import Closure
from kgcomplete.logic.ontology import Ontology
from kgcomplete.progress import Progress, silent
from kgcomplete.settings import Settings
from kgcomplete.store.folder import ModelFolder
from kgcomplete.store.history import History
from kgcomplete.training.split import Split, Splitter

if TYPE_CHECKING:
    from kgcomplete.inference.predictor import Learned

_SETTINGS, _OPTIONS = Settings(), ReadOptions()


def fit(
    *graphs: Source,
    rules: Source | Sequence[Source] = (),
    valid: Source | None = None,
    model: str | os.PathLike[str] | None = None,
    settings: Settings = _SETTINGS,
    options: ReadOptions = _OPTIONS,
    resume: bool = False,
    force: bool = False,
    progress: Progress = silent,
) -> Model:
    """Read the graphs, reason, train and calibrate. With `model`, save to that folder.

    A graph is a path, an `rdflib.Graph` or an iterable of triples. `valid` holds true facts that
    stop training and fit the confidences, but do not become part of the graph. A model in the
    folder hands on its verdicts; `force` lets go of the facts that only `update` gave it.
    """
    started = time.monotonic()
    home = None if model is None else ModelFolder(model)
    folder = home if settings.is_first_worker else None  # Every worker reads, and one writes.
    if folder:
        folder.check_writable()
    progress("Reading", None)
    rules = as_sources(rules)
    reading = read_graph(graphs, rules, options)
    inputs = list(dict.fromkeys(files_behind([*reading.files, *graphs, *rules, valid])))
    # The old model's verdicts are read under the lock, so that no update comes in between.
    with folder.claimed() if folder else nullcontext():
        reading = with_verdicts(reading, home, force)
        graph, notes = reading.graph, reading.notes
        held_out = None if valid is None else _validation_facts(valid, graph, options, notes)
        progress("Reasoning", None)
        ontology = Ontology(graph)
        closure = ontology.close(graph.triples)
        splitter = Splitter(graph.triples, closure.triples, ontology, settings.seed)
        split = splitter.fold(0) if held_out is None else splitter.with_validation(held_out)
        if valid is not None and not len(split.held_out):
            raise KgError(
                "--valid has no new fact about the graph's entities and relations; "
                "check its spelling, or leave it out"
            )
        learned = validation = None
        if len(splitter.facts):
            checkpoint = home.checkpoint if home else None
            learned, validation, resumed = learn(
                graph, ontology, splitter, split, settings, started, progress, checkpoint, resume
            )
            if resume and not resumed:
                notes.append("there was no checkpoint to resume, so training began afresh")
        summary = summarise(graph, ontology, closure, inputs, reading.first_fact, notes)
        summary = replace(summary, validation=validation, seconds=time.monotonic() - started)
        entailed = without(closure.triples, graph.triples)
        history = History(replace(settings, tune=None, distributed=False), reading.verdicts)
        fitted = Model(graph, entailed, summary, learned, history)
        if folder:
            progress("Saving", None)
            save(fitted, folder)
            folder.drop_checkpoints()
    return fitted


def learn(
    graph: Graph,
    ontology: Ontology,
    splitter: Splitter,
    split: Split,
    settings: Settings,
    started: float,
    progress: Progress,
    checkpoint: Path | None = None,
    resume: bool = False,
) -> tuple[Learned, Validation, bool]:
    """What is learned from scratch, how it did, and whether a checkpoint was resumed."""
    # Importing torch takes seconds, which a file with an error in it should not cost.
    from kgcomplete.api.learning import Clock, Learner

    learner = Learner(splitter, ontology, settings, Clock(started, settings.time_limit), progress)
    learned, validation = learner.learn(split, checkpoint, resume)
    names = Names(graph)
    for row in validation.by_relation:
        row["relation"] = names.full(row["relation"])
    return learned, validation, learner.resumed


def summarise(
    graph: Graph,
    ontology: Ontology,
    closure: Closure,
    inputs: Sequence[Path],
    first_fact: Sequence[str] | None,
    notes: list[str],
) -> Summary:
    """What there is to say about a graph before anything is learned."""
    counts = count_facts(graph, graph.triples[ontology.is_fact(graph.triples)])
    return Summary(
        files=list(map(str, inputs)),
        triples=len(graph.triples),
        facts=counts["facts"],
        entities=counts["entities"],
        relations=counts["relations"],
        axioms=ontology.axioms.counts.total(),
        entailed=len(closure.triples) - len(graph.triples),
        withheld=len(distinct(closure.withheld[:, 0])),
        first_fact=list(first_fact) if first_fact else None,
        notes=notes,
        validation=None,
        seconds=0.0,
    )


def _validation_facts(source: Source, graph: Graph, options: ReadOptions, notes: list[str]) -> Ints:
    given = read_facts(source, graph, replace(options, format=None))
    is_known = (given.triples < len(graph.vocabulary)).all(axis=1)
    notes += given.notes
    if not is_known.all():
        notes.append(f"left out {(~is_known).sum():,} --valid fact(s) with names the graph lacks")
    return given.triples[is_known]
