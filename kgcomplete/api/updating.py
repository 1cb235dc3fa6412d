"""From a model and the changes to its graph, to a new model."""

from __future__ import annotations

import copy
import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import compress

import numpy as np

from kgcomplete.api.fitting import summarise
from kgcomplete.api.model import Model
from kgcomplete.api.results import Changes, PathLike
from kgcomplete.api.storing import StoredModel, save
from kgcomplete.errors import UsageError
from kgcomplete.formats.changes import Revision, accepted_triples, quoted, read_revision
from kgcomplete.formats.files import excerpt, files_behind
from kgcomplete.formats.reading import ReadOptions, Source
from kgcomplete.formats.rule_records import rule_in_ids, rule_line
from kgcomplete.formats.rule_text import NamedRule
from kgcomplete.formats.sources import as_sources
from kgcomplete.formats.verdicts import Terms, Verdicts
from kgcomplete.graph.arrays import Ints
from kgcomplete.graph.results import RuleKind
from kgcomplete.graph.source import Graph
from kgcomplete.graph.triples import TripleSet, unique_triples, without
from kgcomplete.logic.ontology import Ontology
from kgcomplete.logic.rule_checks import converse
from kgcomplete.progress import Progress, silent
from kgcomplete.settings import DEFAULT_MODEL, DeviceName
from kgcomplete.store.folder import ModelFolder

_OPTIONS = ReadOptions()


def update(
    *graphs: Source,
    rules: Source | Sequence[Source] = (),
    remove: Source | Sequence[Source] = (),
    model: PathLike | Model = DEFAULT_MODEL,
    options: ReadOptions = _OPTIONS,
    device: DeviceName = "auto",
    progress: Progress = silent,
) -> Model:
    """Add facts, axioms and verdicts to a model, and take out the facts in `remove`.

    A model's folder is replaced in one step. A `Model` stays as it is, and nothing is saved.
    The result's `changes` tells what was done.
    """
    started = time.monotonic()
    rules, remove = as_sources(rules), as_sources(remove)
    if not (graphs or rules or remove):
        raise UsageError("give update a GRAPH, --rules or --remove")

    def updated(old: Model) -> Model:
        progress("Reading", None)
        revision = read_revision(old.graph, old.history.verdicts, graphs, rules, remove, options)
        return _revised(old, revision, device, started, progress)

    if isinstance(model, Model):
        return updated(model)
    folder = ModelFolder(model)
    folder.open()  # No model is an error, and leaves no folder behind.
    # Read under the lock, or one of two updates at a time would be lost.
    with folder.claimed():
        new = updated(StoredModel(folder))
        if new.changes:
            progress("Saving", None)
            save(new, folder)
    return new


def _revised(
    old: Model, revision: Revision, device: DeviceName, started: float, progress: Progress
) -> Model:
    graph, notes = revision.graph, list(revision.notes)
    new_ids = graph.vocabulary.ids(old.graph.vocabulary.terms)
    verdicts, news = _merged_verdicts(old, revision, notes)
    added, removed = _differences(old.graph, graph, new_ids)
    # A stated triple may have come to stand in one more named graph, and nothing else.
    copies = len(graph.quads) and len(graph.quads) - (
        len(old.graph.quads) or len(old.graph.triples)
    )
    changes = Changes(len(added) or max(copies, 0), removed, sum(news), len(news) - sum(news))
    if not changes:
        new = copy.copy(old)
        new.summary, new.changes = replace(old.summary, notes=notes), changes
        notes += _overruled(new, revision.verdicts)
        return new

    progress("Reasoning", None)
    ontology = Ontology(graph)
    closure = ontology.close(graph.triples)
    # Importing torch takes seconds, which a file with an error in it should not cost.
    from kgcomplete.api.relearning import relearn

    settings = replace(old.history.settings, device=device)
    learned, validation, drift, was_tested = relearn(
        old, new_ids, graph, ontology, closure.triples, settings, progress
    )
    # An accepted rule whose axiom has been removed since must not come back with the next fit.
    rules = {
        r: true for r, true in verdicts.rules.items() if not true or _holds(r, graph, ontology)
    }
    verdicts = replace(verdicts, rules=rules)
    earlier = new_ids[old.history.added]
    earlier = earlier[TripleSet(np.concatenate([graph.triples, graph.rules])).contains(earlier)]
    added = without(unique_triples(earlier, added), accepted_triples(graph, verdicts))

    inputs = list(dict.fromkeys(files_behind([*old.inputs, *revision.files])))
    summary = summarise(graph, ontology, closure, inputs, revision.first_fact, notes)
    new = Model(
        graph,
        without(closure.triples, graph.triples),
        replace(summary, validation=validation, seconds=time.monotonic() - started),
        learned,
        replace(old.history, verdicts=verdicts, added=added, drift=drift),
    )
    new.ontology, new.changes = ontology, replace(changes, was_tested=was_tested)
    notes += _overruled(new, revision.verdicts)
    return new


def _differences(old: Graph, new: Graph, new_ids: Ints) -> tuple[Ints, int]:
    """The triples and axioms that have come, and how many have gone."""
    added, removed = [], 0
    for before, after in (new_ids[old.triples], new.triples), (new_ids[old.rules], new.rules):
        stays = TripleSet(after).contains(before)
        added.append(without(after, before[stays]))
        removed += int((~stays).sum())
    return np.concatenate(added), removed


def _merged_verdicts(
    old: Model, revision: Revision, notes: list[str]
) -> tuple[Verdicts, list[bool]]:
    """The verdicts to keep, and those of them that are news."""
    earlier, given = old.history.verdicts, revision.verdicts

    def stated(graph: Graph, triples: list[Terms]) -> set[Terms]:
        ids = graph.vocabulary.triples(triples)
        return set(compress(triples, TripleSet(graph.triples).contains(ids) if triples else ()))

    # To agree with a stated triple changes nothing: it goes when its file no longer states it.
    agreed = stated(old.graph, given.triples_found(True)) - earlier.triples.keys()
    triples = {t: true for t, true in given.triples.items() if t not in agreed}
    news = [true for t, true in triples.items() if earlier.triples.get(t) != true]
    news += [true for rule, true in given.rules.items() if earlier.rules.get(rule) != true]
    verdicts = earlier | Verdicts(triples, given.rules)
    rejected = verdicts.triples_found(False)
    if restated := stated(revision.graph, rejected) - stated(old.graph, rejected):
        example = revision.graph.vocabulary.triples([min(restated)])[0]
        notes.append(
            f"the files state {len(restated):,} triple(s) that you had removed or rejected, "
            f"such as {quoted(revision.graph, example)}; they are facts again"
        )
        for triple in restated:
            del verdicts.triples[triple]
    return verdicts, news


def _holds(named: NamedRule, graph: Graph, ontology: Ontology) -> bool:
    """Whether the axioms give the rule."""
    rule = rule_in_ids(named, graph.vocabulary)
    if rule is None or named.kind == RuleKind.RELATED:
        return False
    if named.kind == RuleKind.DISJOINT:
        return ontology.contradicts_rule(rule)
    is_two_way = named.kind in (RuleKind.EQUIVALENT, RuleKind.INVERSE)
    return all(map(ontology.entails_rule, [rule, converse(rule)] if is_two_way else [rule]))


def _overruled(model: Model, given: Verdicts) -> Iterator[str]:
    """Warnings for what was found wrong and follows from the rest all the same."""
    graph, rejected = model.graph, model.rejected
    if len(rejected) and len(entailed := rejected[TripleSet(model.entailed).contains(rejected)]):
        yield (
            f"{len(entailed):,} removed or rejected triple(s) are still entailed, such as "
            f"{quoted(graph, entailed[0])}; `kgcomplete explain` shows what else to remove"
        )
    for named in given.rules_found(False):
        rule = rule_in_ids(named, graph.vocabulary)
        if rule and _holds(named, graph, model.ontology):
            line = excerpt(rule_line(model.names, rule), 300)
            yield f"the rejected rule {line} still follows from other axioms"
