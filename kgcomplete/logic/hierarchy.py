"""A preorder on integers, which serves for both steps and classes."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from scipy.sparse import csr_array, eye_array

from kgcomplete.graph.arrays import Ints, distinct, find, spread
from kgcomplete.logic import limits

# Importing networkx slows every query, and a graph without axioms has no use for it.
if TYPE_CHECKING:
    import networkx as nx


class Hierarchy:
    """The reflexive, transitive order that (child, parent) edges give. Built on first use."""

    def __init__(self, edges: Ints) -> None:
        self._edges = edges
        self.nodes = distinct(edges)

    @cached_property
    def condensed(self) -> nx.DiGraph:
        """Each cycle as one node with its `members`; edges lead from child to parent."""
        import networkx as nx

        return nx.condensation(self._declared)

    def implies(self, child: int, parent: int) -> bool:
        """Whether `parent` is at or above `child`."""
        if child not in self._positions or parent not in self._positions:
            return child == parent
        row, reach = self._positions[child], self._reach
        return self._positions[parent] in reach.indices[reach.indptr[row] : reach.indptr[row + 1]]

    def strictly_below(self, parent: int) -> Ints:
        """The sorted other ids that have `parent` above them."""
        if parent not in self._positions:
            return self.nodes[:0]
        import networkx as nx

        return np.array(sorted(nx.ancestors(self._declared, parent)), dtype=np.int64)

    def path(self, child: int, parent: int) -> list[int]:
        """A shortest way up along declared edges, both ends included."""
        import networkx as nx

        return nx.shortest_path(self._declared, child, parent)

    def count_above(self, ids: Ints) -> Ints:
        """How many ids are at or above each id."""
        rows = find(self.nodes, ids)
        return np.append(np.diff(self._reach.indptr).astype(np.int64), 1)[rows]

    def above(self, ids: Ints) -> tuple[Ints, Ints]:
        """Every pair of a position in `ids` and an id at or above the one there."""
        rows = find(self.nodes, ids)
        owner, position = spread(self._reach.indptr[rows].astype(np.int64), self.count_above(ids))
        found, listed = ids[owner], rows[owner] >= 0
        found[listed] = self.nodes[self._reach.indices[position[listed]]]
        return owner, found

    def order(self, ids: Ints) -> csr_array:
        """For sorted `ids`, the matrix whose entry [a, b] says that b is at or above a."""
        pick = indicator(find(self.nodes, ids), len(self.nodes))
        order = pick @ self._reach @ pick.T + eye_array(len(ids), dtype=bool, format="csr")
        order.sort_indices()
        return order

    @cached_property
    def _positions(self) -> dict[int, int]:
        return {node: position for position, node in enumerate(self.nodes.tolist())}

    @cached_property
    def _declared(self) -> nx.DiGraph:
        import networkx as nx

        return nx.from_edgelist(self._edges.tolist(), create_using=nx.DiGraph)

    @cached_property
    def _reach(self) -> csr_array:
        """Row i holds the positions in `nodes` of all that is at or above `nodes[i]`."""
        if not len(self.nodes):
            return csr_array((0, 0), dtype=bool)
        import networkx as nx

        dag, size = self.condensed, len(self.nodes)
        reached: dict[int, np.ndarray] = {}
        pairs = 0
        for group in reversed(list(nx.topological_sort(dag))):
            members = np.searchsorted(self.nodes, list(dag.nodes[group]["members"]))
            parts = [members.astype(np.int32), *(reached[parent] for parent in dag[group])]
            reached[group] = distinct(np.concatenate(parts))
            pairs += len(members) * len(reached[group])
            if pairs > limits.MAX_HIERARCHY_PAIRS:
                raise limits.hierarchy_too_large()
        rows = [reached[dag.graph["mapping"][node]] for node in self.nodes.tolist()]
        starts = np.cumsum([0, *map(len, rows)], dtype=np.int32)
        columns = np.concatenate([np.empty(0, dtype=np.int32), *rows])
        return csr_array((np.ones(pairs, dtype=bool), columns, starts), shape=(size, size))


def indicator(columns: Ints, width: int) -> csr_array:
    """A matrix with one entry in each row, at the given column; none where that is -1."""
    rows = np.flatnonzero(columns >= 0)
    entries = (np.ones(len(rows), dtype=bool), (rows, columns[rows]))
    return csr_array(entries, shape=(len(columns), width))
