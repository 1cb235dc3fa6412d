"""What the second stage learns from: candidates, marked by whether they were held out."""

from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from kgcomplete.graph.arrays import Bools, Floats, Ints, find, place_in_run, spread
from kgcomplete.graph.edges import as_facts, both_ways
from kgcomplete.inference import candidates
from kgcomplete.inference.candidates import Candidates
from kgcomplete.inference.features import FEATURES, Evidence
from kgcomplete.inference.pacing import paced
from kgcomplete.training.split import Split

LIST_WIDTH = 24
QUERIES = 150_000
GUESS_PATHS = 1.5e8
CONTESTED_FACTS = 20_000
# Shortlisting scores every entity, so on a large graph fewer facts are contested.
CONTEST_CELLS = 1 << 32
# These many are looked at even if there is no time left.
FIRST_QUERIES = 300
FIRST_FACTS = 100


@dataclass(frozen=True)
class Guesses:
    """Triples that completion would consider."""

    facts: Ints
    features: Floats
    is_true: Bools
    coverage: Floats
    """Per split, the share of the usual queries that there was time for."""


@dataclass(frozen=True)
class Contests:
    """Held-out answers, each in column 0 of a row of rivals that are not known to be true."""

    facts: Ints
    features: Floats
    """`[n, LIST_WIDTH, FEATURES]`"""
    log_weight: Floats
    """How many of the shortlist's rivals a column stands for; -inf for padding."""
    look_alikes: Ints
    """How many other entities the answer cannot be told from: some, if it has no facts."""
    missed: Ints
    """The relation of each held-out answer that was on no shortlist."""


Examples = TypeVar("Examples", Guesses, Contests)


def join(parts: list[Examples]) -> Examples:
    """The parts as one."""
    if len(parts) == 1:
        return parts[0]
    columns = zip(*(vars(part).values() for part in parts), strict=True)
    return type(parts[0])(*map(np.concatenate, columns))


def guesses(
    evidence: Evidence, split: Split, random: np.random.Generator, deadline: float
) -> Guesses:
    """Run completion on the training facts, for as many queries as are affordable."""
    anchors, roles = candidates.open_queries(evidence)
    order = random.permutation(len(anchors))[:QUERIES]
    order = order[np.cumsum(evidence.walker.costs(anchors[order], roles[order])) <= GUESS_PATHS]
    parts, seen, done = [], np.empty(0, dtype=np.int64), 0
    for turn in paced(len(order), FIRST_QUERIES, deadline):
        asked, done = np.sort(order[turn]), turn.stop
        found = Candidates.join(
            candidates.for_completion(evidence, split.settled, anchors[asked], roles[asked])
        )
        facts = as_facts(found.edges)
        keys, once = np.unique(split.graph.keys_of(facts), return_index=True)
        once, seen = once[find(seen, keys) < 0], np.sort(np.append(seen, keys))
        features = evidence.features(found.edges[once], found.path_features[once])
        parts.append((facts[once], features, split.truth.contains(found.edges[once])))
    facts, features, is_true = map(np.concatenate, zip(*parts, strict=True))
    return Guesses(facts, features, is_true, np.array([done / max(len(order), 1)]))


def contests(
    evidence: Evidence, split: Split, random: np.random.Generator, deadline: float
) -> Contests:
    """Rank the answers to the queries of as many held-out facts as are affordable."""
    limit = min(CONTESTED_FACTS, CONTEST_CELLS // (2 * split.graph.entity_count))
    facts = split.held_out[:limit]
    turns = paced(len(facts), FIRST_FACTS, deadline)
    return join([_contests(evidence, split, facts[turn], random) for turn in turns])


def _contests(
    evidence: Evidence, split: Split, facts: Ints, random: np.random.Generator
) -> Contests:
    graph = evidence.graph
    edges = both_ways(facts)
    slots, query = np.unique(edges[:, 1] * graph.entity_count + edges[:, 0], return_inverse=True)
    roles, anchors = np.divmod(slots, graph.entity_count)
    found = Candidates.join(candidates.for_ranking(evidence, split.settled, anchors, roles))

    # Entities whose only facts were held out look alike, and the stranger stands for them all.
    stranger = split.numbering.stranger
    answer = np.where(graph.degree[edges[:, 2]] > 0, edges[:, 2], stranger)
    keys = found.query * graph.entity_count + found.edges[:, 2]
    winner = find(keys, query * graph.entity_count + answer)
    missed = edges[winner < 0, 1] // 2
    edges, query, winner = edges[winner >= 0], query[winner >= 0], winner[winner >= 0]

    stands_for = np.where(found.edges[:, 2] == stranger, (graph.degree == 0).sum(), 1)
    rivals, weight = _sample_rivals(found, ~split.truth.contains(found.edges), random)
    per_query = np.bincount(found.query[rivals], minlength=len(slots))
    row, position = spread((np.cumsum(per_query) - per_query)[query], per_query[query])
    column = 1 + place_in_run(row)
    members = np.repeat(winner[:, None], LIST_WIDTH, axis=1)
    members[row, column] = rivals[position]
    log_weight = np.full(members.shape, -np.inf, dtype=np.float32)
    log_weight[:, 0] = 0
    log_weight[row, column] = np.log(weight * stands_for[rivals])[position]

    used, where = np.unique(members, return_inverse=True)
    features = evidence.features(found.edges[used], found.path_features[used])
    features = features[where].reshape(-1, LIST_WIDTH, FEATURES)
    return Contests(as_facts(edges), features, log_weight, stands_for[winner] - 1, missed)


def _sample_rivals(
    found: Candidates, is_rival: Bools, random: np.random.Generator
) -> tuple[Ints, Floats]:
    """Priority sampling (Duffield et al. 2007): likely winners nearly always, others weighted."""
    rivals = np.flatnonzero(is_rival)
    query = found.query[rivals]
    threat = 1 / (2.0 + found.place[rivals])
    priority = threat / (1 - random.random(len(rivals)))
    order = np.argsort(query + 1 / (2 + priority), kind="stable")
    place = place_in_run(query)
    cut_off = np.zeros(found.query.max(initial=0) + 1)
    cut_off[query[place == LIST_WIDTH - 1]] = priority[order[place == LIST_WIDTH - 1]]
    kept = order[place < LIST_WIDTH - 1]
    return rivals[kept], np.maximum(1, cut_off[query[kept]] / threat[kept])
