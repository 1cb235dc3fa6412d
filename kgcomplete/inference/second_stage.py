"""Fitting the judge and its calibration on one or more splits."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

import numpy as np

from kgcomplete.backends import Backend
from kgcomplete.inference import examples, scorecard
from kgcomplete.inference.calibration import Calibration, calibrate, confidence_of
from kgcomplete.inference.examples import Contests, Guesses
from kgcomplete.inference.features import Evidence
from kgcomplete.inference.judge import Judge, train_judge
from kgcomplete.inference.path_rules import PathRules, learn_path_rules
from kgcomplete.training.split import Split

QUERIES = 150_000
CONTESTED_FACTS = 10_000
# Shortlisting scores every entity, so on a large graph fewer facts are contested.
CONTEST_CELLS = 1 << 32
MIN_HITS = 10

Examples = TypeVar("Examples", Guesses, Contests)


@dataclass(frozen=True)
class SecondStage:
    """The judge with the rules that it was tested with, and how it did on held-out facts."""

    rules: PathRules
    judge: Judge
    calibration: Calibration
    best_confidence: float = 0.0
    hits_at_1: float | None = None
    hits_at_10: float | None = None
    by_relation: list[dict[str, Any]] = field(default_factory=list)
    """Each `relation` is a term id."""
    reliability: list[dict[str, Any]] = field(default_factory=list)


def fit_second_stage(
    trials: Sequence[tuple[Backend, Split]], seed: int, effort: float = 1.0
) -> SecondStage:
    """Learn from backends that each missed their split's held-out facts.

    An `effort` below 1 uses that share of the usual examples, to meet a time limit.
    """
    split = trials[0][1]
    relation_count = len(split.numbering.relations)
    random = np.random.default_rng(seed)
    # Rules counted anew on all the facts would differ in ways that calibration has not seen.
    rules = learn_path_rules(split.graph, random)
    untested = SecondStage(rules, Judge(relation_count), Calibration.silent(relation_count))
    if sum(split.testable for _, split in trials) < MIN_HITS:
        return untested
    contested = min(CONTESTED_FACTS, CONTEST_CELLS // (2 * split.graph.entity_count))
    all_guesses, all_contests = [], []
    for number, (backend, split) in enumerate(trials):
        own_rules = learn_path_rules(split.graph, random) if number else rules
        evidence = Evidence(backend, split.graph, own_rules)
        all_guesses.append(examples.guesses(evidence, split, int(QUERIES * effort), random))
        all_contests.append(examples.contests(evidence, split, int(contested * effort), random))
    guesses, contests = _join(all_guesses), _join(all_contests)
    if guesses.is_true.sum() + len(contests.facts) < MIN_HITS:
        return untested
    judge = train_judge(guesses, contests, relation_count, seed, effort)
    ranks = np.append(judge.unbiased_ranks(contests), np.full(len(contests.missed), np.inf))
    asked = split.numbering.relations[np.append(contests.facts[:, 1], contests.missed)]
    stage = replace(
        untested,
        judge=judge,
        hits_at_1=float(np.mean(ranks <= 1)),
        hits_at_10=float(np.mean(ranks <= 10)),
        by_relation=scorecard.by_relation(asked, ranks),
    )
    if guesses.is_true.sum() < MIN_HITS:
        return stage
    verdicts, relations = judge.unbiased_verdicts(guesses), guesses.facts[:, 1]
    calibration = calibrate(
        verdicts,
        guesses.is_true,
        relations,
        relation_count,
        split.held_out_ratio,
        split.is_part_of_graph,
    )
    confidence = confidence_of(calibration.strength(verdicts, relations))
    stands_for = np.exp(calibration.factors[relations])
    bands = scorecard.reliability(confidence, guesses.is_true, stands_for, split.is_part_of_graph)
    best = float(confidence.max())
    return replace(stage, calibration=calibration, best_confidence=best, reliability=bands)


def _join(parts: list[Examples]) -> Examples:
    if len(parts) == 1:
        return parts[0]
    columns = zip(*(vars(part).values() for part in parts), strict=True)
    return type(parts[0])(*map(np.concatenate, columns))
