"""From the statements of many sources to one graph."""

import re
from collections.abc import Sequence
from itertools import count, repeat

import numpy as np

from kgcomplete.formats.blanks import blank_labels
from kgcomplete.formats.rdf_terms import is_iri
from kgcomplete.formats.statements import (
    Interner,
    Statements,
    distinct_quads,
    renumbered,
    used_terms,
)
from kgcomplete.graph.arrays import Ints
from kgcomplete.graph.source import DEFAULT_GRAPH, Graph
from kgcomplete.graph.terms import TYPE
from kgcomplete.graph.triples import TripleSet, unique_triples
from kgcomplete.graph.vocabulary import Vocabulary

_PREFIX_NAME = re.compile(r"([A-Za-z]([\w.-]*[\w-])?)?", re.ASCII)


def merge(facts: Sequence[Statements], rules: Sequence[Statements], base: str) -> Graph:
    """One graph, the same whatever the order of the sources and of their statements."""
    interner = Interner()
    interner.of([TYPE])
    parts = [np.empty((0, 4), dtype=np.int64)]
    for source, statements in enumerate([*facts, *rules]):
        used = used_terms(statements.quads, len(statements.terms))
        terms = map(statements.terms.__getitem__, used.tolist())
        numbers = np.zeros(len(statements.terms), dtype=np.int64)
        numbers[used] = interner.of([f"_{source}{t}" if t[0] == "_" else t for t in terms])
        parts.append(renumbered(statements.quads, numbers))
    quads = np.concatenate(parts)
    vocabulary, ids = _sorted_vocabulary(interner.texts(), quads)
    stated, axioms = np.split(renumbered(quads, ids), [sum(len(s.quads) for s in facts)])
    triples = TripleSet(stated[:, :3])
    spellings = sorted((item for s in facts for item in s.spellings.items()), reverse=True)
    return Graph(
        vocabulary,
        triples.to_array(),
        unique_triples(axioms[:, :3]),
        distinct_quads(stated) if (stated[:, 3] != DEFAULT_GRAPH).any() else parts[0],
        merged_prefixes(facts, {}),
        base,
        {term: text for term, text in spellings if vocabulary.id(term) >= 0},
    )


def _sorted_vocabulary(terms: list[str], quads: Ints) -> tuple[Vocabulary, Ints]:
    blanks = np.flatnonzero(np.fromiter(map(str.startswith, terms, repeat("_")), dtype=bool))
    if len(blanks):
        for blank, label in zip(blanks.tolist(), blank_labels(terms, quads, blanks), strict=True):
            terms[blank] = label
    return in_sorted_order(terms)


def in_sorted_order(terms: list[str]) -> tuple[Vocabulary, Ints]:
    """The vocabulary of distinct terms, and the id that each has in it."""
    order = sorted(range(len(terms)), key=terms.__getitem__)
    ids = np.empty(len(terms), dtype=np.int64)
    ids[order] = np.arange(len(terms))
    return Vocabulary(list(map(terms.__getitem__, order))), ids


def merged_prefixes(sources: Sequence[Statements], kept: dict[str, str]) -> dict[str, str]:
    """The `kept` prefixes and the sources'. One that has several namespaces gets a number."""
    declared = sorted({item for source in sources for item in source.prefixes.items()})
    declared = [
        (name, iri) for name, iri in declared if _PREFIX_NAME.fullmatch(name) and is_iri(iri)
    ]
    prefixes = dict(reversed(declared)) | kept
    for name, iri in declared:
        if iri not in prefixes.values():
            numbered = (f"{name or 'ns'}{number}" for number in count(2))
            prefixes[next(other for other in numbered if other not in prefixes)] = iri
    return dict(sorted(prefixes.items()))
