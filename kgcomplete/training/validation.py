"""How well a model in training ranks held-out facts."""

import numpy as np
import torch

from kgcomplete.backends import Backend
from kgcomplete.backends.scoring import against_all
from kgcomplete.graph.edges import both_ways
from kgcomplete.training.split import Split
from kgcomplete.training.workers import Workers

FACTS = 1500
CELLS = 1 << 28
CPU_CHUNK_CELLS, GPU_CHUNK_CELLS = 1 << 21, 1 << 25
MIN_CHUNK_ROWS = 64


class Validator:
    """Filtered MRR on a sample of a split's held-out facts, without moving scores off the device.

    Each worker counts the rivals among its own entities.
    """

    def __init__(self, split: Split, workers: Workers, facts: int = FACTS) -> None:
        graph, self._workers = split.graph, workers
        edges = both_ways(split.held_out[: min(facts, max(100, CELLS // (2 * graph.entity_count)))])
        edges = edges[np.argsort(edges[:, 1], kind="stable")]
        self.cells = len(edges) * graph.entity_count
        anchors, roles, answers = edges.T
        query, known = split.truth.follow(anchors, roles)
        loops = np.flatnonzero(~graph.reflexive[roles])
        query, known = np.append(query, loops), np.append(known, anchors[loops])
        is_kept = known % workers.count == workers.rank
        skipped = np.column_stack([query, known // workers.count])[is_kept]
        skipped = skipped[np.argsort(skipped[:, 0], kind="stable")]
        chunk = CPU_CHUNK_CELLS if workers.device.type == "cpu" else GPU_CHUNK_CELLS
        self._size = max(chunk // graph.entity_count, MIN_CHUNK_ROWS)
        self._cuts = np.searchsorted(skipped[:, 0], np.arange(self._size, len(edges), self._size))
        skipped[:, 0] %= self._size
        strangers = np.flatnonzero(graph.degree[workers.kept_rows] == 0)
        self._edges, self._skipped, self._strangers, self._findable = (
            torch.as_tensor(array, device=workers.device)
            for array in (edges, skipped, strangers, graph.degree[answers] > 0)
        )

    @torch.no_grad()
    def mrr(self, backend: Backend) -> float:
        """An answer with no training facts counts as not found."""
        if not len(self._edges):
            return 0.0
        table, doubled = backend.entities, []
        ends = self._workers.fetch(table, self._edges[:, ::2].flatten())[0].unflatten(0, (-1, 2))
        for pairs, roles, skipped in zip(
            ends.split(self._size),
            self._edges[:, 1].split(self._size),
            self._skipped.tensor_split(self._cuts.tolist()),
            strict=True,
        ):
            queries = backend.ask(pairs[:, 0], roles)
            signs = against_all(queries, table).sub_(queries.each(pairs[:, 1])[:, None]).sign_()
            signs[skipped[:, 0], skipped[:, 1]] = -1
            # A better rival counts 2 and a tie 1.
            doubled.append(signs.index_fill_(1, self._strangers, -1).sum(dim=1) + len(table))
        ranks = 1 + self._workers.add_up([torch.cat(doubled)])[0] / 2
        return float((self._findable / ranks).mean())
