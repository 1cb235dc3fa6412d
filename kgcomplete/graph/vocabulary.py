"""The numbering of a graph's terms."""

from bisect import bisect_left
from collections.abc import Iterable
from functools import cache, cached_property
from itertools import chain

import numpy as np

from kgcomplete.graph.arrays import Bools, Ints


class Vocabulary:
    """Terms in N-Triples spelling (`<iri>`, `_:label`, `"text"@en`), numbered in sorted order.

    Sorting makes ids independent of the order of the input, and puts literals, IRIs and blank
    nodes in three consecutive ranges. `rdf:type` is always a member, since axioms can derive it.
    """

    def __init__(self, sorted_terms: list[str]) -> None:
        self.terms = sorted_terms
        self._first_iri = bisect_left(sorted_terms, "<")
        self._first_blank = bisect_left(sorted_terms, "_")

    def __len__(self) -> int:
        return len(self.terms)

    def __getitem__(self, term_id: int) -> str:
        return self.terms[term_id]

    def id(self, term: str) -> int:
        """The term's id, or -1."""
        position = bisect_left(self.terms, term)
        return position if self.terms[position : position + 1] == [term] else -1

    def ids(self, terms: Iterable[str]) -> Ints:
        """The id of each of many terms, or -1."""
        index = self._index
        return np.fromiter((index.get(term, -1) for term in terms), dtype=np.int64)

    def triples(self, triples: Iterable[Iterable[str]]) -> Ints:
        """Triples of terms as triples of ids, with -1 for an unknown term."""
        return np.fromiter(map(cache(self.id), chain(*triples)), dtype=np.int64).reshape(-1, 3)

    def starting_with(self, prefix: str) -> range:
        """The ids of the terms whose spelling starts with `prefix`."""
        return range(
            bisect_left(self.terms, prefix), bisect_left(self.terms, prefix + "\U0010ffff")
        )

    def is_literal(self, ids: Ints) -> Bools:
        """Which ids are literals."""
        return ids < self._first_iri

    def is_blank(self, ids: Ints) -> Bools:
        """Which ids are blank nodes."""
        return ids >= self._first_blank

    def is_iri(self, ids: Ints) -> Bools:
        """Which ids are IRIs."""
        return ~self.is_literal(ids) & ~self.is_blank(ids)

    @cached_property
    def _index(self) -> dict[str, int]:
        return dict(zip(self.terms, range(len(self.terms)), strict=True))
