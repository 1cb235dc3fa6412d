"""What training, inference and mining ask of an embedding model."""

from abc import ABC, abstractmethod
from typing import Any, ClassVar, Protocol

import numpy as np
import torch
from scipy.sparse import csr_array
from torch import Tensor, nn

from kgcomplete.graph.arrays import Ints


def first_equivalents(order: csr_array) -> Ints:
    """For each role, the lowest-numbered role that it implies and is implied by."""
    equivalent = csr_array(order.multiply(order.T))
    return np.minimum.reduceat(equivalent.indices, equivalent.indptr[:-1]).astype(np.int64)


class Queries(Protocol):
    """A batch of (anchor, role, ?) questions. A higher score is a likelier answer."""

    def each(self, answers: Tensor) -> Tensor:
        """Score one answer per query: `[b, dim]` gives `[b]`."""

    def against(self, candidates: Tensor) -> Tensor:
        """Score all candidates for all queries: `[n, dim]` gives `[b, n]`."""

    def penalty(self, power: int) -> Tensor:
        """The regulariser on the relation vectors that the batch uses."""


class Backend(nn.Module, ABC):
    """Embeddings in which a role never scores a pair below a role that implies it.

    `order[a, b]` says that role `a` implies role `b`; it is reflexive and transitive. The entity
    table is a buffer, not a parameter, because training updates only the rows that a batch uses.
    """

    name: ClassVar[str]
    entities: Tensor

    def __init__(self, entity_count: int, order: csr_array, dim: int, **options: Any) -> None:
        super().__init__()
        self.order, self.dim, self.options = order, dim, options
        self.relation_count = order.shape[0] // 2
        self.register_buffer("entities", torch.zeros(entity_count, dim))

    @abstractmethod
    def initialise(self, generator: torch.Generator) -> None:
        """Draw the starting values."""

    @abstractmethod
    def ask(self, anchors: Tensor, roles: Tensor) -> Queries:
        """Queries from `[b, dim]` anchor vectors and `[b]` role numbers."""

    @abstractmethod
    def fix_shapes(self) -> None:
        """From now on, let `ask` prepare every relation, not only those that are asked about.

        No shape then depends on the data, so a GPU never has to report back in mid-step.
        """

    @abstractmethod
    def relation_vectors(self) -> Tensor:
        """`[relation_count, dim]`: each relation as one vector."""

    def resized(self, entity_count: int, order: csr_array) -> "Backend":
        """A backend of the same kind for another graph, with all weights 0."""
        return type(self)(entity_count, order, self.dim, **self.options)

    def score(self, edges: Tensor) -> Tensor:
        """The score of each (anchor, role, answer)."""
        anchors, answers = (self.entities.index_select(0, edges[:, end]) for end in (0, 2))
        return self.ask(anchors, edges[:, 1]).each(answers)
