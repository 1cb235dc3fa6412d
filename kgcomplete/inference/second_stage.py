"""Fitting the judge and its calibration on one or more splits."""

import math
import time
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from kgcomplete.backends import Backend
from kgcomplete.inference import examples, scorecard
from kgcomplete.inference.calibration import Calibration, calibrate, confidence_of
from kgcomplete.inference.examples import Contests, Guesses
from kgcomplete.inference.features import Evidence
from kgcomplete.inference.judge import Judge, train_judge
from kgcomplete.inference.pacing import part_of
from kgcomplete.inference.path_rules import PathRules, learn_path_rules
from kgcomplete.inference.path_weights import weighed
from kgcomplete.inference.profiles import Profiles, learn_profiles
from kgcomplete.training.split import Split

MIN_HITS = 10
# With less time than this for a split, the steps that cannot be cut short are made smaller.
AMPLE_SECONDS = 60


@dataclass(frozen=True)
class SecondStage:
    """The judge with the rules that it was tested with, and how it did on held-out facts."""

    rules: PathRules
    profiles: Profiles
    judge: Judge
    calibration: Calibration
    best_confidence: float = 0.0
    hits_at_1: float | None = None
    hits_at_10: float | None = None
    by_relation: list[dict[str, Any]] = field(default_factory=list)
    """Each `relation` is a term id."""
    reliability: list[dict[str, Any]] = field(default_factory=list)


def fit_second_stage(
    trials: Sequence[tuple[Backend, Split]], seed: int, deadline: float = math.inf
) -> SecondStage:
    """Learn from backends that each missed their split's held-out facts.

    To end by `deadline`, a time on `time.monotonic`, every step does less.
    """
    split = trials[0][1]
    relation_count = len(split.numbering.relations)
    random = np.random.default_rng(seed)
    is_testable = sum(split.testable for _, split in trials) >= MIN_HITS
    examples_by = part_of(deadline, 0.75)
    effort = float(np.clip((deadline - time.monotonic()) / len(trials) / AMPLE_SECONDS, 0.01, 1))
    counted, all_guesses, all_contests = [], [], []
    for number, (backend, own) in enumerate(trials if is_testable else trials[:1]):
        until = part_of(examples_by, 1 / (len(trials) - number))
        rules = learn_path_rules(own.graph, random, min(2 * effort, 1))
        profiles = learn_profiles(own.graph, min(3 * effort, 1))
        rules = weighed(own.graph, rules, random, part_of(until, 0.2))
        counted.append((rules, profiles))
        if is_testable:
            evidence = Evidence(backend, own.graph, rules, profiles)
            all_contests.append(examples.contests(evidence, own, random, part_of(until, 0.6)))
            all_guesses.append(examples.guesses(evidence, own, random, until))
    # Counting anew on all the facts would change the evidence in ways unknown to calibration.
    untested = SecondStage(*counted[0], Judge(relation_count), Calibration.silent(relation_count))
    if not is_testable:
        return untested
    guesses, contests = examples.join(all_guesses), examples.join(all_contests)
    if guesses.is_true.sum() + len(contests.facts) < MIN_HITS:
        return untested
    judge = train_judge(guesses, contests, relation_count, seed, part_of(deadline, 0.85))
    return _tested(replace(untested, judge=judge), guesses, contests, split)


def _tested(
    untested: SecondStage, guesses: Guesses, contests: Contests, split: Split
) -> SecondStage:
    """With the judge's figures on the examples, and calibrated if enough guesses were hits."""
    judge = untested.judge
    ranks = np.append(judge.unbiased_ranks(contests), np.full(len(contests.missed), np.inf))
    asked = split.numbering.relations[np.append(contests.facts[:, 1], contests.missed)]
    stage = replace(
        untested,
        hits_at_1=float(np.mean(ranks <= 1)),
        hits_at_10=float(np.mean(ranks <= 10)),
        by_relation=scorecard.by_relation(asked, ranks),
    )
    if guesses.is_true.sum() < MIN_HITS:
        return stage
    verdicts = judge.unbiased_verdicts(guesses.features[:, None], guesses.facts)[:, 0]
    relations = guesses.facts[:, 1]
    calibration = calibrate(
        verdicts,
        guesses.is_true,
        relations,
        len(split.numbering.relations),
        split.held_out_ratio,
        split.is_part_of_graph,
        float(guesses.coverage.mean()),
    )
    confidence = confidence_of(calibration.strength(verdicts, relations))
    stands_for = np.exp(calibration.factors[relations])
    bands = scorecard.reliability(confidence, guesses.is_true, stands_for, split.is_part_of_graph)
    best = float(confidence.max())
    return replace(stage, calibration=calibration, best_confidence=best, reliability=bands)
