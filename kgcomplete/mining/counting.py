"""Exact counts of the entity pairs that two relations share."""

import numpy as np
from scipy.sparse import csr_array

from kgcomplete.graph.arrays import Ints
from kgcomplete.graph.edges import Adjacency


def shared_pairs(graph: Adjacency) -> csr_array:
    """Entry [a, b] is the number of pairs that roles `a` and `b` both link."""
    pair = np.unique(graph.anchors * graph.entity_count + graph.answers, return_inverse=True)[1]
    links = csr_array((np.ones(len(graph)), (graph.roles, pair)), (graph.role_count, len(graph)))
    return csr_array(links @ links.T)


def role_edges(graph: Adjacency, role: int) -> tuple[Ints, Ints]:
    """The pairs that a role links."""
    rows = np.flatnonzero(graph.roles == role)
    return graph.anchors[rows], graph.answers[rows]
