"""What every two roles have in common: entity pairs, and the entities that they start from."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from kgcomplete.graph.arrays import Floats, distinct, find
from kgcomplete.graph.edges import Adjacency

# An entity with this share of all roles is cheaper in a dense product than in a sparse one.
DENSE_SHARE = 1 / 16
DENSE_CELLS = 1 << 23


@dataclass(frozen=True)
class Overlaps:
    """Matrices indexed [role of `bodies`, role of `heads`]."""

    pairs: Floats
    """The entity pairs that both link."""
    answered: Floats
    """The body's edges whose anchor has some answer under the head."""

    @staticmethod
    def of(bodies: Adjacency, heads: Adjacency) -> "Overlaps":
        """Count exactly. The edges of `bodies` are among those of `heads`."""
        answered = _product(answer_counts(bodies), answer_counts(heads).sign())
        return Overlaps(_product(*pair_tables(bodies, heads)), answered)


def pair_tables(bodies: Adjacency, heads: Adjacency) -> tuple[csr_array, csr_array]:
    """For each graph, a row per entity pair with a 1 under each role that links it."""
    pairs = distinct(heads.anchors * heads.entity_count + heads.answers)

    def table(graph: Adjacency) -> csr_array:
        rows = find(pairs, graph.anchors * graph.entity_count + graph.answers)
        ones = np.ones(len(rows), dtype=np.float32)
        return csr_array((ones, (rows, graph.roles)), shape=(len(pairs), graph.role_count))

    of_heads = table(heads)
    return of_heads if bodies is heads else table(bodies), of_heads


def answer_counts(graph: Adjacency) -> csr_array:
    """Entry [entity, role] is the number of answers."""
    anchors, roles, counts = graph.slots
    shape = (graph.entity_count, graph.role_count)
    return csr_array((counts.astype(np.float32), (anchors, roles)), shape=shape)


def meetings(graph: Adjacency) -> Floats:
    """Entry [a, b] counts the ways to pick an `a` edge and a `b` edge from the same anchor."""
    counts = answer_counts(graph)
    return _product(counts, counts)


def functionality(graph: Adjacency) -> Floats:
    """Per role, anchors over edges: near 1 where an anchor has a single answer."""
    anchors = np.bincount(graph.slots[1], minlength=graph.role_count)
    return ((anchors + 1) / (graph.role_sizes + 2)).astype(np.float32)


def _product(left: csr_array, right: csr_array) -> Floats:
    """`left.T @ right`, dense."""
    is_dense = np.diff(right.indptr) > DENSE_SHARE * right.shape[1]
    sparse, dense = np.flatnonzero(~is_dense), np.flatnonzero(is_dense)
    product = (left[sparse].T @ right[sparse]).toarray(order="C")
    step = DENSE_CELLS // right.shape[1]
    for start in range(0, len(dense), step):
        rows = dense[start : start + step]
        product += left[rows].toarray().T @ right[rows].toarray()
    return product
