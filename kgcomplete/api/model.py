"""A fitted model, and the questions that it answers."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from kgcomplete.api.results import Changes, Facts, PathLike, Rules
from kgcomplete.api.summary import Summary
from kgcomplete.errors import UsageError
from kgcomplete.formats.names import Names
from kgcomplete.formats.reading import ReadOptions, Source, read_facts
from kgcomplete.formats.sources import as_sources
from kgcomplete.graph.arrays import Ints, run_starts
from kgcomplete.graph.numbering import Vectors
from kgcomplete.graph.results import Findings, Origin
from kgcomplete.graph.source import Graph
from kgcomplete.graph.terms import TYPE
from kgcomplete.graph.triples import TripleSet, no_triples, unique_triples
from kgcomplete.logic.ontology import Ontology
from kgcomplete.progress import Progress, silent
from kgcomplete.settings import DEFAULT_MIN_CONFIDENCE, DEFAULT_REPORT_ROWS
from kgcomplete.store.history import History

# Whatever needs torch is imported where it is used, so that `inspect` starts quickly.
if TYPE_CHECKING:
    from pathlib import Path

    import networkx

    from kgcomplete.inference.predictor import Learned, Predictor

_OPTIONS, _NO_HISTORY = ReadOptions(), History()


class Model:
    """A graph, what its axioms entail, and what was learned from it.

    Made by `fit`, `update` or `load`.
    """

    changes: Changes | None = None
    """What `update` did, on the model that it returns."""

    def __init__(
        self,
        graph: Graph,
        entailed: Ints,
        summary: Summary,
        learned: Learned | None,
        history: History = _NO_HISTORY,
    ) -> None:
        self.graph, self.entailed, self.summary = graph, entailed, summary
        self.learned, self.history = learned, history
        self.inputs: list[PathLike] = list(summary.files)

    def __repr__(self) -> str:
        summary = self.summary
        return f"<Model: {summary.facts:,} facts about {summary.entities:,} entities>"

    def complete(
        self,
        min_confidence: float | None = None,
        top: int | None = None,
        new_only: bool = False,
        with_rules: bool = True,
        progress: Progress = silent,
    ) -> Facts:
        """The stated, entailed and predicted triples, and the candidate rules.

        `top` asks for that many best predictions, and lifts the default threshold of 0.8.
        """
        if min_confidence is None:
            min_confidence = DEFAULT_MIN_CONFIDENCE if top is None else 0.0
        if not 0 <= min_confidence <= 1:
            raise UsageError("--min-confidence must be from 0 to 1")
        # One job after the other, so that their memory does not add up.
        rules = self.mine_rules().rules if with_rules else ()
        guesses = []
        if self.predictor:
            from kgcomplete.inference.completion import predictions

            guesses.append(predictions(self.predictor, min_confidence, top, progress))
        stated = Findings.of(no_triples() if new_only else self.graph.triples, Origin.STATED)
        findings = Findings.join(stated, Findings.of(self.entailed, Origin.ENTAILED), *guesses)
        return Facts(self.graph, findings, self.inputs, rules)

    def mine_rules(
        self,
        top: int | None = None,
        kinds: Sequence[str] = (),
        sort: str | None = None,
        everything: bool = False,
        declared: bool = False,
    ) -> Rules:
        """Rules that the axioms do not entail, best first; with `declared`, the axioms' own."""
        from kgcomplete.api.mining import mine_rules

        return mine_rules(self, top, kinds, sort, everything, declared)

    def predict(
        self, subject: str, predicate: str, object: str, top: int = 10, stated: bool = False
    ) -> Facts:
        """The best answers for the one term that is `?`. With `stated`, those in the graph too."""
        return self.predict_many([self.query(subject, predicate, object)], top, stated)

    def query(self, subject: str, predicate: str, object: str) -> tuple[int, int, int]:
        """Look up the terms of a query, for `predict_many`."""
        if [subject, predicate, object].count("?") != 1:
            raise UsageError("exactly one of subject, predicate and object must be ?")
        return self._look_up(subject, predicate, object)

    def predict_many(
        self, queries: Iterable[tuple[int, int, int]], top: int = 10, stated: bool = False
    ) -> Facts:
        """The best answers to each query, in the queries' order."""
        from kgcomplete.inference.prediction import answer_queries

        asked = np.array(list(queries), dtype=np.int64).reshape(-1, 3)
        known = self._known if stated else Findings.of(self.entailed, Origin.ENTAILED)
        return Facts(self.graph, answer_queries(self.predictor, known, asked, top), self.inputs)

    def score(self, triples: Source, options: ReadOptions = _OPTIONS) -> Facts:
        """The confidence of each triple, in input order. One with an unknown name gets 0."""
        given = read_facts(triples, self.graph, options, keep_guesses=True)
        inputs = [*self.inputs, triples] if isinstance(triples, str | os.PathLike) else self.inputs
        return Facts(
            self.graph, self.rate(given.triples), inputs, unknown=given.unknown, notes=given.notes
        )

    def explain(
        self, subject: str, predicate: str, object: str, short: bool = False
    ) -> dict[str, Any]:
        """The proof of an entailed triple, or the evidence for any other, as plain values.

        With `short`, names are labels or prefixed names, for people to read.
        """
        from kgcomplete.api.explaining import explain

        name = self.names.short if short else self.names.full
        return explain(self, self._look_up(subject, predicate, object), name)

    def inspect(self, short: bool = False) -> dict[str, Any]:
        """Counts, the rule DAG, axioms and violations of the model's graph."""
        from kgcomplete.api.inspecting import describe

        return describe(self.graph, self.names.short if short else self.names.full)

    def evaluate(
        self,
        test: Source,
        filters: Source | Sequence[Source] = (),
        negatives: Source | None = None,
        embedding_only: bool = False,
        options: ReadOptions = _OPTIONS,
    ) -> dict[str, Any]:
        """Ranking figures for true triples; with `negatives`, classification figures too."""
        from kgcomplete.api.evaluating import evaluate

        return evaluate(self, test, as_sources(filters), negatives, embedding_only, options)

    def dag(self, short: bool = False) -> networkx.DiGraph:
        """The rule DAG, with an edge from each relation to those that it implies directly."""
        from kgcomplete.api.inspecting import named_dag

        return named_dag(self.ontology.dag, self.names, short)

    def export(
        self, out: PathLike, format: str | None = None, relations: bool = False
    ) -> list[Path]:
        """Write the vectors or the rule DAG for other tools. Returns the files written."""
        from kgcomplete.api.exporting import export

        return export(self, out, format, relations)

    def report(
        self, out: PathLike, top: int = DEFAULT_REPORT_ROWS, progress: Progress = silent
    ) -> None:
        """Write one HTML page that needs no network, with the `top` best predictions."""
        from kgcomplete.api.reporting import report

        report(self, out, top, progress)

    def rate(self, triples: Ints) -> Findings:
        """Origin and confidence for triples of term ids."""
        findings = Findings.of(triples, Origin.PREDICTED, 0.0)
        findings.origin[TripleSet(self.entailed).contains(triples)] = Origin.ENTAILED
        findings.origin[TripleSet(self.graph.triples).contains(triples)] = Origin.STATED
        is_guess = findings.origin == Origin.PREDICTED
        findings.confidence[~is_guess] = 1
        if is_guess.any() and self.predictor:
            from kgcomplete.inference.completion import confidences

            findings.confidence[is_guess] = confidences(self.predictor, triples[is_guess])
        return findings

    @cached_property
    def ontology(self) -> Ontology:
        """The graph's axioms."""
        return Ontology(self.graph)

    @cached_property
    def names(self) -> Names:
        """From term ids to names, and back."""
        return Names(self.graph)

    @cached_property
    def rejected(self) -> Ints:
        """The triples that were removed or marked false, as far as the graph has their terms."""
        triples = self.graph.vocabulary.triples(self.history.verdicts.triples_found(False))
        return triples[(triples >= 0).all(axis=1)]

    @cached_property
    def closed(self) -> Ints:
        """The stated and the entailed triples."""
        stated = self.graph.triples
        return unique_triples(stated, self.entailed) if len(self.entailed) else stated

    @cached_property
    def predictor(self) -> Predictor | None:
        """None for a graph without facts."""
        if self.learned is None:
            return None
        from kgcomplete.inference.predictor import Predictor

        type_id = self.graph.vocabulary.id(TYPE)
        return Predictor(self.learned, self.ontology, self.closed, type_id, self.rejected)

    @cached_property
    def vectors(self) -> Vectors | None:
        """None for a graph without facts."""
        learned = self.learned
        return Vectors(learned.numbering, learned.backend.entities.numpy()) if learned else None

    @cached_property
    def _known(self) -> Findings:
        stated = Findings.of(self.graph.triples, Origin.STATED)
        return Findings.join(stated, Findings.of(self.entailed, Origin.ENTAILED))

    @cached_property
    def _predicates(self) -> Ints:
        return self.closed[run_starts(self.closed[:, 1]), 1]

    def _look_up(self, subject: str, predicate: str, object: str) -> tuple[int, int, int]:
        def term(text: str, among: Ints | None = None) -> int:
            return -1 if text == "?" else self.names.resolve(text, among)

        return term(subject), term(predicate, self._predicates), term(object)
