"""The quads of an RDF output, ready for any syntax."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from typing import Any

import numpy as np

from kgcomplete.formats.layout import Texts, spell
from kgcomplete.formats.own_terms import KGC, PROV
from kgcomplete.formats.prefixes import with_defaults
from kgcomplete.formats.rdf_terms import STANDARD_PREFIXES
from kgcomplete.formats.statements import in_default_graph, used_terms
from kgcomplete.graph.arrays import Ints, run_starts
from kgcomplete.graph.source import DEFAULT_GRAPH, Graph
from kgcomplete.graph.terms import TYPE


class Document:
    """Quads over a graph's terms and any that the output adds."""

    def __init__(self, graph: Graph, unknown: Sequence[str] = ()) -> None:
        self.graph = graph
        self.terms = [*graph.vocabulary.terms, *unknown]
        self.quads = np.empty((0, 4), dtype=np.int64)
        self._added = {term: len(graph.vocabulary) + n for n, term in enumerate(unknown)}

    def id(self, term: str) -> int:
        """The id of a term, which is added if it is new."""
        if (known := self.graph.vocabulary.id(term)) >= 0:
            return known
        if term not in self._added:
            self._added[term] = len(self.terms)
            self.terms.append(term)
        return self._added[term]

    def new_ids(self, terms: Iterable[str]) -> Ints:
        """Add many terms that are known to be new."""
        first = len(self.terms)
        self.terms += terms
        return np.arange(first, len(self.terms))

    def add(self, rows: Ints) -> None:
        """Add quads, or triples to the default graph."""
        self.quads = np.concatenate(
            [self.quads, rows if rows.shape[1] == 4 else in_default_graph(rows)]
        )

    def add_terms(self, triples: Iterable[tuple[str, str, str]]) -> None:
        """Add a few triples of terms."""
        self.add(np.fromiter(map(self.id, chain.from_iterable(triples)), np.int64).reshape(-1, 3))

    def spelled(self, spelling: Callable[[str], Any], ids: Ints | None = None) -> Texts:
        """The spelling of each of `ids` at its id; by default, of every term in use."""
        ids = used_terms(self.quads, len(self.terms)) if ids is None else ids
        return spell(ids, lambda term_id: spelling(self.terms[term_id]))

    def graphs(self) -> Iterator[tuple[int, Ints]]:
        """Each graph's name and distinct triples: by subject, with the types first."""
        subjects, predicates, objects, names = self.quads.T
        span = len(self.terms) + 1
        ranks = np.where(predicates == self.id(TYPE), 0, predicates + 1)
        quads = self.quads[np.lexsort((ranks * span + objects, names * span + subjects))]
        quads = quads[np.diff(quads, axis=0, prepend=DEFAULT_GRAPH - 1).any(axis=1)]
        for part in np.split(quads, run_starts(quads[:, 3])[1:]) if len(quads) else ():
            yield int(part[0, 3]), part[:, :3]

    @property
    def prefixes(self) -> dict[str, str]:
        """The user's prefixes, and the usual ones that this output needs."""
        name_prefix = "name" if "" in self.graph.prefixes else ""
        usual = STANDARD_PREFIXES | {"kgc": KGC, "prov": PROV, name_prefix: self.graph.base}
        text = "".join(
            map(self.terms.__getitem__, used_terms(self.quads, len(self.terms)).tolist())
        )
        needed = {name: iri for name, iri in usual.items() if f"<{iri}" in text}
        return dict(sorted(with_defaults(self.graph.prefixes, needed).items()))
