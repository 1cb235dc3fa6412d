"""From files to a saved model."""

from __future__ import annotations

import os
import time
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import asdict, replace
from typing import Any

from kgcomplete.api.inspecting import count_facts
from kgcomplete.api.model import Model
from kgcomplete.api.summary import Summary
from kgcomplete.errors import KgError
from kgcomplete.formats.files import files_behind
from kgcomplete.formats.names import Names
from kgcomplete.formats.reading import ReadOptions, Source, read_facts, read_graph
from kgcomplete.graph.arrays import Ints, distinct
from kgcomplete.graph.source import Graph
from kgcomplete.graph.triples import without
from kgcomplete.logic.ontology import Ontology
from kgcomplete.progress import Progress, silent
from kgcomplete.settings import Settings
from kgcomplete.store.archive import write_archive
from kgcomplete.store.folder import ModelFolder
from kgcomplete.store.graphs import pack_graph
from kgcomplete.training.split import Splitter

_SETTINGS, _OPTIONS = Settings(), ReadOptions()


def fit(
    *graphs: Source,
    rules: Sequence[Source] = (),
    valid: Source | None = None,
    model: str | os.PathLike[str] | None = None,
    settings: Settings = _SETTINGS,
    options: ReadOptions = _OPTIONS,
    resume: bool = False,
    progress: Progress = silent,
) -> Model:
    """Read the graphs, reason, train and calibrate. With `model`, save to that folder.

    A graph is a path, an `rdflib.Graph` or an iterable of triples. `valid` holds true facts that
    stop training and fit the confidences, but do not become part of the graph.
    """
    started = time.monotonic()
    folder = None if model is None else ModelFolder(model)
    if folder:
        folder.check_writable()
    progress("Reading", None)
    rules = [rules] if isinstance(rules, str | os.PathLike) else rules
    reading = read_graph(graphs, rules, options)
    graph, notes = reading.graph, list(reading.notes)
    inputs = list(dict.fromkeys(files_behind([*reading.files, *graphs, *rules, valid])))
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

    with folder.claimed() if folder else nullcontext():
        # Importing torch takes seconds, which a file with an error in it should not cost.
        from kgcomplete.api.learning import Clock, Learner
        from kgcomplete.store.weights import pack_learned

        clock = Clock(started, settings.time_limit)
        learner = Learner(splitter, ontology, settings, clock, progress)
        learned = validation = None
        if len(splitter.facts):
            checkpoint = folder.checkpoint if folder else None
            learned, validation = learner.learn(split, checkpoint, resume)
            names = Names(graph)
            for row in validation.by_relation:
                row["relation"] = names.full(row["relation"])
            if resume and not learner.resumed:
                notes.append("there was no checkpoint to resume, so training began afresh")
        entailed = without(closure.triples, graph.triples)
        counts = count_facts(graph, graph.triples[ontology.is_fact(graph.triples)])
        summary = Summary(
            files=list(map(str, inputs)),
            triples=len(graph.triples),
            facts=counts["facts"],
            entities=counts["entities"],
            relations=counts["relations"],
            axioms=ontology.axioms.counts.total(),
            entailed=len(entailed),
            withheld=len(distinct(closure.withheld[:, 0])),
            first_fact=list(reading.first_fact) if reading.first_fact else None,
            notes=notes,
            validation=validation,
            seconds=time.monotonic() - started,
        )
        if folder:
            progress("Saving", None)
            contents: dict[str, Any] = {"summary": asdict(summary), "entailed": entailed}
            contents |= folder.remember(inputs)
            contents |= pack_graph(graph) | (pack_learned(learned) if learned else {})
            write_archive(folder.model, contents)
            folder.checkpoint.unlink(missing_ok=True)
    return Model(graph, entailed, summary, lambda: learned)


def _validation_facts(source: Source, graph: Graph, options: ReadOptions, notes: list[str]) -> Ints:
    given = read_facts(source, graph, replace(options, format=None))
    is_known = (given.triples < len(graph.vocabulary)).all(axis=1)
    notes += given.notes
    if not is_known.all():
        notes.append(f"left out {(~is_known).sum():,} --valid fact(s) with names the graph lacks")
    return given.triples[is_known]
