"""What the cliques and paths of a transitive relation tell before it is joined."""

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components, dijkstra

from kgcomplete.graph.arrays import Bools, Ints, distinct
from kgcomplete.logic.packing import Packing


class Cliques:
    """The strongly connected components of some triples, each relation apart."""

    def __init__(self, packing: Packing, keys: Ints) -> None:
        ends = [keys >> packing.bits, packing.swapped(keys) >> packing.bits]
        nodes = distinct(np.concatenate(ends))
        self._sources, self._targets = (nodes.searchsorted(end) for end in ends)
        entries = (np.ones(len(keys)), (self._sources, self._targets))
        self._graph = csr_array(entries, (len(nodes), len(nodes)))
        _, self._cliques = connected_components(self._graph, connection="strong")
        _, self._hubs, self._sizes = np.unique(self._cliques, return_index=True, return_counts=True)
        self._within = self._cliques[self._sources] == self._cliques[self._targets]

    def spanning(self) -> Bools:
        """Enough of closed triples to give the rest: a star in each clique, and links of hubs."""
        from_hub, to_hub = np.isin(self._sources, self._hubs), np.isin(self._targets, self._hubs)
        return np.where(self._within, from_hub | to_hub, from_hub & to_hub)

    def least_closure_size(self) -> int:
        """A node is reached from all of its clique, and from each node on the way from a root."""
        roots = np.delete(self._hubs, self._cliques[self._targets[~self._within]])
        depths = dijkstra(self._graph, indices=roots, min_only=True)
        sizes = self._sizes[self._cliques]
        return int(np.maximum(depths, np.where(sizes > 1, sizes, 0)).sum())
