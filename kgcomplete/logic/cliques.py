"""A few triples that generate a transitive relation, however large its cliques."""

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from kgcomplete.graph.arrays import Bools, Ints, distinct
from kgcomplete.logic.packing import Packing


def spanning(packing: Packing, keys: Ints) -> Bools:
    """Of transitively closed triples: a star within each clique, and the links between hubs."""
    if not len(keys):
        return np.zeros(0, dtype=bool)
    ends = [keys >> packing.bits, packing.swapped(keys) >> packing.bits]
    nodes = distinct(np.concatenate(ends))
    sources, targets = (nodes.searchsorted(end) for end in ends)
    graph = csr_array((np.ones(len(keys), dtype=bool), (sources, targets)), (len(nodes),) * 2)
    _, cliques = connected_components(graph, connection="strong")
    is_hub = np.zeros(len(nodes), dtype=bool)
    is_hub[np.unique(cliques, return_index=True)[1]] = True
    within = cliques[sources] == cliques[targets]
    return np.where(within, is_hub[sources] | is_hub[targets], is_hub[sources] & is_hub[targets])
