"""The few answers per query that are worth a close look: the backend's best, and the paths'."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from kgcomplete.backends.scoring import answer_scores
from kgcomplete.graph.arrays import Floats, Ints, find, groups, place_in_run, run_starts
from kgcomplete.graph.edges import Adjacency
from kgcomplete.graph.triples import no_triples
from kgcomplete.inference.features import Evidence
from kgcomplete.inference.path_evidence import PATH_FEATURES, path_evidence
from kgcomplete.training.devices import has_fast_bfloat16

SHORTLIST = 50
"""The backend and the paths each put forward at least this many answers to a ranking query."""
MAX_SHORTLIST = 1000
# Completion scores only a role's commonest answers. A rare answer is found from its own end.
COMMON_ANSWERS = 2048
MIN_GAP_SHARE = 0.08
COMPLETION_SIZES = (2, 40)
# `by_strongest_paths` puts forward one answer for this many queries.
QUERIES_PER_PICK = 20
ROWS_PER_BATCH = 1 << 18


@dataclass(frozen=True)
class Candidates:
    """Edges that are not known, sorted by query, with what the paths say about them."""

    query: Ints
    edges: Ints
    path_features: Floats
    place: Ints
    """The better of the answer's places on the backend's list and on the paths'."""

    @staticmethod
    def join(batches: Iterable["Candidates"]) -> "Candidates":
        """The batches as one."""
        none = np.empty(0, dtype=np.int64)
        empty = Candidates(none, no_triples(), np.empty((0, PATH_FEATURES), np.float32), none)
        columns = zip(*(vars(batch).values() for batch in (empty, *batches)), strict=True)
        return Candidates(*map(np.concatenate, columns))


def for_ranking(
    evidence: Evidence, known: Adjacency, anchors: Ints, roles: Ints, at_least: int = 0
) -> Iterator[Candidates]:
    """Shortlists drawn from all entities. The stranger is on each."""
    entities = np.flatnonzero(evidence.graph.degree)
    sizes = np.maximum(at_least, _sizes(evidence, anchors, roles, SHORTLIST, MAX_SHORTLIST))
    query, answer = _best_by_backend(evidence, known, anchors, roles, sizes, entities)
    query = np.append(query, np.arange(len(anchors)))
    answer = np.append(answer, np.full(len(anchors), known.entity_count - 1))
    return _with_paths(evidence, known, anchors, roles, sizes, query, answer)


def for_completion(
    evidence: Evidence, known: Adjacency, anchors: Ints, roles: Ints
) -> Iterator[Candidates]:
    """Short shortlists."""
    sizes = _sizes(evidence, anchors, roles, *COMPLETION_SIZES)
    queries, answers = [np.empty(0, dtype=np.int64)], [np.empty(0, dtype=np.int64)]
    for role, members in groups(roles):
        pool = np.sort(evidence.common_answers(role, COMMON_ANSWERS))
        query, answer = _best_by_backend(
            evidence, known, anchors[members], roles[members], sizes[members], pool
        )
        queries.append(members[query])
        answers.append(answer)
    query, answer = np.concatenate(queries), np.concatenate(answers)
    return _with_paths(evidence, known, anchors, roles, sizes, query, answer)


def by_strongest_paths(
    evidence: Evidence, known: Adjacency, anchors: Ints, roles: Ints
) -> Iterator[Candidates]:
    """The few answers, over all the queries, for which paths say the most."""
    none, sizes = np.empty(0, dtype=np.int64), _sizes(evidence, anchors, roles, *COMPLETION_SIZES)
    return _with_paths(evidence, known, anchors, roles, sizes, none, none, picky=True)


def open_queries(evidence: Evidence) -> tuple[Ints, Ints]:
    """Every (anchor, role) that may lack an answer, sorted by role."""
    anchors, roles, _ = evidence.graph.slots
    gap_anchors, gap_roles = evidence.kinds.likely_gaps(2 * len(anchors), MIN_GAP_SHARE)
    count = evidence.graph.entity_count
    keys = np.append(roles * count + anchors, gap_roles * count + gap_anchors)
    del gap_anchors, gap_roles  # On a large graph, this is where memory peaks.
    keys.sort()
    return keys % count, keys // count


def _sizes(evidence: Evidence, anchors: Ints, roles: Ints, least: int, most: int) -> Ints:
    """A query with many answers is likely to lack more."""
    return np.minimum(least + evidence.graph.ranges(anchors, roles)[1] // 2, most)


def _best_by_backend(
    evidence: Evidence, known: Adjacency, anchors: Ints, roles: Ints, sizes: Ints, pool: Ints
) -> tuple[Ints, Ints]:
    """For each query, the best `size` answers in the sorted pool that are not known."""
    queries, answers = [np.empty(0, dtype=np.int64)], [np.empty(0, dtype=np.int64)]
    rough = has_fast_bfloat16(evidence.backend.entities.device)
    for rows, scores in answer_scores(evidence.backend, anchors, roles, pool, rough):
        row, taken = known.follow(anchors[rows], roles[rows])
        loops = np.flatnonzero(~evidence.graph.reflexive[roles[rows]])
        row, taken = np.append(row, loops), np.append(taken, anchors[rows][loops])
        column = find(pool, taken)
        scores[row[column >= 0], column[column >= 0]] = -torch.inf
        values, columns = _top(scores, min(int(sizes[rows].max()), len(pool)))
        wanted = np.arange(values.shape[1]) < sizes[rows, None]
        row, place = np.nonzero(wanted & (values > -torch.inf).cpu().numpy())
        queries.append(rows[row])
        answers.append(pool[columns.cpu().numpy()[row, place]])
    return np.concatenate(queries), np.concatenate(answers)


def _top(scores: Tensor, count: int) -> tuple[Tensor, Tensor]:
    """`topk`, several times faster: the best cells lie in the groups with the best maxima."""
    width = scores.shape[1]
    depth = int((width / count) ** 0.5)
    if depth < 3:
        return scores.topk(count, dim=1)
    stride = width // depth
    maxima = scores[:, : depth * stride].unflatten(1, (depth, stride)).amax(dim=1)
    best = maxima.topk(count, dim=1, sorted=False).indices
    cells = best[:, :, None] + torch.arange(depth, device=scores.device) * stride
    left_over = torch.arange(depth * stride, width, device=scores.device).expand(len(scores), -1)
    cells = torch.cat([cells.flatten(1), left_over], dim=1)
    values, places = scores.gather(1, cells).topk(count, dim=1)
    return values, cells.gather(1, places)


def _with_paths(
    evidence: Evidence,
    known: Adjacency,
    anchors: Ints,
    roles: Ints,
    sizes: Ints,
    query: Ints,
    answer: Ints,
    picky: bool = False,
) -> Iterator[Candidates]:
    """Add to the given answers the best `size` that paths reach, in batches of bounded size."""
    count, places = known.entity_count, int(sizes.max(initial=0)) + 1
    given = np.sort((query * count + answer) * places + place_in_run(query))
    pending: list[Candidates] = []
    for part, paths in path_evidence(evidence.walker, anchors, roles):
        query, answer = paths.query + part.start, paths.answer
        new = ~known.contains(paths.edges)
        query, answer, strength = query[new], answer[new], paths.strength()[new]
        order, place = np.argsort(query + 1 / (2 + strength)), place_in_run(query)
        best = np.flatnonzero(place < sizes[query])
        if picky:
            picks = 1 + (part.stop - part.start) // QUERIES_PER_PICK
            best = best[np.argsort(-strength[order[best]])[:picks]]
        reached = (query[best] * count + answer[order[best]]) * places + place[best]
        low, high = np.searchsorted(given, np.array([part.start, part.stop]) * count * places)
        pairs, place = np.divmod(np.sort(np.append(given[low:high], reached)), places)
        first = run_starts(pairs)
        query, answer = np.divmod(pairs[first], count)
        edges = np.column_stack([anchors[query], roles[query], answer])
        features = paths.features(query - part.start, answer)
        pending.append(Candidates(query, edges, features, place[first]))
        if part.stop == len(anchors) or sum(len(c.query) for c in pending) >= ROWS_PER_BATCH:
            yield Candidates.join(pending)
            pending = []
