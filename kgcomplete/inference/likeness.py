"""How much a new answer resembles the answers that a query already has, by their vectors."""

import numpy as np
import torch
from torch.nn.functional import normalize

from kgcomplete.backends import Backend
from kgcomplete.graph.arrays import Floats, Ints, batches, evenly
from kgcomplete.graph.edges import Adjacency

AXES = 64
COMPARED = 16
SAMPLED_ENTITIES = 20_000
LIKENESS_FEATURES = 2


class Likeness:
    """Cosines along the vectors' main axes, so that the cost does not grow with `--dim`."""

    def __init__(self, backend: Backend, graph: Adjacency) -> None:
        self._graph = graph
        entities = backend.entities
        sample = entities[:: 1 + len(entities) // SAMPLED_ENTITIES].cpu()
        centre = sample.mean(dim=0)
        scatter = (sample - centre).T @ (sample - centre)
        axes = torch.linalg.eigh(scatter.double())[1][:, -AXES:].float()
        self._vectors = normalize((entities @ axes.to(entities.device)).cpu() - centre @ axes)

    def to_known(self, anchors: Ints, roles: Ints, answers: Ints) -> Floats:
        """The greatest and the mean cosine with a sample of the known answers."""
        features = np.zeros((len(anchors), LIKENESS_FEATURES), dtype=np.float32)
        starts, counts = self._graph.ranges(anchors, roles)
        asked, taken = np.flatnonzero(counts), np.minimum(counts, COMPARED)
        for part in batches(taken[asked], 1 << 13):
            rows = asked[part]
            row, position, _ = evenly(starts[rows], counts[rows], COMPARED)
            new, known = (
                self._vectors.index_select(0, torch.as_tensor(entities))
                for entities in (answers[rows][row], self._graph.answers[position])
            )
            cosines, first = (
                new.mul_(known).sum(dim=1).numpy(),
                np.cumsum(taken[rows]) - taken[rows],
            )
            features[rows, 0] = np.maximum.reduceat(cosines, first)
            features[rows, 1] = np.add.reduceat(cosines, first) / taken[rows]
        return features
