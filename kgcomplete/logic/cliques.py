"""What the cliques and paths of a transitive relation tell before it is joined."""

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components, dijkstra

from kgcomplete.graph.arrays import Bools, Ints, distinct, find
from kgcomplete.logic.packing import Packing


class Cliques:
    """The strongly connected components of some triples, each relation apart."""

    def __init__(self, packing: Packing, keys: Ints) -> None:
        ends = [keys >> packing.bits, packing.swapped(keys) >> packing.bits]
        self._nodes = nodes = distinct(np.concatenate(ends))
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
        sizes = self._sizes[self._cliques]
        return int(np.maximum(self._depths(), np.where(sizes > 1, sizes, 0)).sum())

    def least_upstream(self, nodes: Ints) -> Ints:
        """So many nodes at least lead to each of these, itself included. For keys of group 0."""
        counts = np.maximum(self._depths() + 1, self._sizes[self._cliques])
        return np.append(counts, 1)[find(self._nodes, nodes)]

    def _depths(self) -> Ints:
        roots = np.delete(self._hubs, self._cliques[self._targets[~self._within]])
        return np.asarray(dijkstra(self._graph, indices=roots, min_only=True), dtype=np.int64)
