"""Scores from a trained backend, in chunks that bound memory. Arrays in, no gradients."""

from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor

from kgcomplete.backends.base import Backend, Queries
from kgcomplete.graph.arrays import Floats, Ints
from kgcomplete.graph.edges import Adjacency

CHUNK_CELLS = 1 << 21
CHUNK_ROWS = 1 << 12
# Every chunk reads the whole entity table, which must be shared among enough queries.
MIN_CHUNK_ROWS = 512
MAX_CHUNK_CELLS = 1 << 26
ROUGH_CELLS = 1 << 20
BLOCK_CELLS = 1 << 22


def on_device(backend: Backend, array: np.ndarray) -> Tensor:
    """The array as a tensor beside the backend's weights."""
    return torch.as_tensor(array, device=backend.entities.device)


@torch.no_grad()
def edge_scores(backend: Backend, edges: Ints) -> Floats:
    """The score of each (anchor, role, answer)."""
    scores = np.empty(len(edges), dtype=np.float32)
    by_role = np.argsort(edges[:, 1], kind="stable")
    for start in range(0, len(edges), CHUNK_ROWS):
        rows = by_role[start : start + CHUNK_ROWS]
        scores[rows] = backend.score(on_device(backend, edges[rows])).cpu().numpy()
    return scores


@torch.no_grad()
def answer_scores(
    backend: Backend, anchors: Ints, roles: Ints, answers: Ints | None = None, rough: bool = False
) -> Iterator[tuple[Ints, Tensor]]:
    """Chunks of query numbers, with each query's score for `answers` (default: every entity).

    `rough` scores come from products in bfloat16, and are good enough to draw up a shortlist.
    """
    table = backend.entities
    if answers is not None:
        table = table.index_select(0, on_device(backend, answers))
    size = min(max(CHUNK_CELLS // len(table), MIN_CHUNK_ROWS), CHUNK_ROWS)
    size = max(min(size, MAX_CHUNK_CELLS // len(table)), 1)
    # A bfloat16 kernel is compiled for each shape, which only a large product repays.
    rough = rough and len(anchors) * len(table) > ROUGH_CELLS
    table = table.bfloat16() if rough else table
    by_role = np.argsort(roles, kind="stable")
    for start in range(0, len(anchors), size):
        rows = by_role[start : start + size]
        vectors = backend.entities.index_select(0, on_device(backend, anchors[rows]))
        queries = backend.ask(vectors, on_device(backend, roles[rows]))
        with torch.autocast(table.device.type, torch.bfloat16, enabled=rough):
            scores = against_all(queries, table)
        yield rows, scores


def against_all(queries: Queries, table: Tensor) -> Tensor:
    """`against`, in blocks of the table that stay in the processor's cache."""
    blocks = table.split(BLOCK_CELLS // table.shape[1] if table.is_cpu else len(table))
    if len(blocks) == 1:
        return queries.against(table)
    first = queries.against(blocks[0])
    scores = first.new_empty(len(first), len(table))
    for number, columns in enumerate(scores.split(len(blocks[0]), dim=1)):
        columns.copy_(queries.against(blocks[number]) if number else first)
    return scores


def rule_out(scores: Tensor, anchors: Ints, roles: Ints, graph: Adjacency) -> None:
    """Put last the entities with no facts, and the anchor unless the role is ever reflexive.

    Distance favours both: the first have a mean vector, which is close to everything, and a
    symmetric relation's flat passes through 0, which makes every entity its own best answer.
    """
    scores[:, np.flatnonzero(graph.degree == 0)] = -torch.inf
    rows = np.flatnonzero(~graph.reflexive[roles])
    scores[rows, anchors[rows]] = -torch.inf


def mean_ranks(scores: Tensor, answers: Ints, skipped: tuple[Ints, Ints]) -> tuple[Floats, Floats]:
    """The rank of one answer per row, ties taking the mean: without `skipped` cells, and raw."""
    cells = scores.cpu().numpy()
    own = cells[np.arange(len(answers)), answers]
    # A better score counts 1 and a tie 1/2. The answer ties with itself, so ranks start at 1.
    raw = (np.array(list(map(_doubled_rank, cells, own))) + 1) / 2
    row, column = skipped
    rival = np.where(column == answers[row], np.nan, cells[row, column])
    ahead = (rival > own[row]) + (rival == own[row]) / 2
    return raw - np.bincount(row, weights=ahead, minlength=len(answers)), raw


def _doubled_rank(row: Floats, value: float) -> int:
    # Counting row by row is several times faster than a sum along an axis of a Boolean matrix.
    return int(np.count_nonzero(row > value) + np.count_nonzero(row >= value))
