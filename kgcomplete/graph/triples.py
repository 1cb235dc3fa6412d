"""Set operations on `[n, 3]` integer arrays of (subject, predicate, object)."""

import numpy as np

from kgcomplete.graph.arrays import Bools, Ints, distinct, find


def no_triples() -> Ints:
    """An empty triple array."""
    return np.empty((0, 3), dtype=np.int64)


class TripleSet:
    """Distinct triples in (predicate, subject, object) order, with array-speed membership."""

    def __init__(self, triples: Ints) -> None:
        self._span = int(triples.max(initial=0)) + 1
        # Numbering the predicates apart keeps a key within 64 bits for tens of millions of terms.
        self._predicates = np.flatnonzero(np.bincount(triples[:, 1]))
        self._keys = distinct(self._keys_of(triples))

    def __len__(self) -> int:
        return len(self._keys)

    def to_array(self) -> Ints:
        """The members, in order."""
        rest, objects = np.divmod(self._keys, self._span)
        predicates, subjects = np.divmod(rest, self._span)
        return np.column_stack([subjects, self._predicates[predicates], objects])

    def positions(self, triples: Ints) -> Ints:
        """Each triple's row in `to_array()`, or -1. Ids may be unknown or negative."""
        in_range = ((triples >= 0) & (triples < self._span)).all(axis=1)
        return np.where(in_range, find(self._keys, self._keys_of(triples)), -1)

    def contains(self, triples: Ints) -> Bools:
        """Which of the triples are members."""
        return self.positions(triples) >= 0

    def _keys_of(self, triples: Ints) -> Ints:
        predicates = find(self._predicates, triples[:, 1])
        return (predicates * self._span + triples[:, 0]) * self._span + triples[:, 2]


def unique_triples(*arrays: Ints) -> Ints:
    """The union of the arrays, in (predicate, subject, object) order."""
    return TripleSet(np.concatenate([no_triples(), *arrays])).to_array()


def without(triples: Ints, others: Ints) -> Ints:
    """The rows of `triples` that are not in `others`, in their order."""
    return triples[~TripleSet(others).contains(triples)]
