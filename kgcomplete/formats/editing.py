"""Adding statements to a graph and taking them out. Its terms keep their spelling."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from kgcomplete.formats.blanks import matching_labels
from kgcomplete.formats.cells import term_of
from kgcomplete.formats.merging import in_sorted_order, merged_prefixes
from kgcomplete.formats.statements import (
    Interner,
    Statements,
    distinct_quads,
    in_default_graph,
    renumbered,
    used_terms,
)
from kgcomplete.graph.arrays import Ints
from kgcomplete.graph.source import DEFAULT_GRAPH, Graph
from kgcomplete.graph.terms import TYPE
from kgcomplete.graph.triples import TripleSet, unique_triples
from kgcomplete.graph.vocabulary import Vocabulary


def with_facts(graph: Graph, sources: Sequence[Statements]) -> Graph:
    """The graph with more stated triples."""
    old = _quads_of(graph)
    new, unknown = locate(graph.vocabulary, old, sources)
    wider = _rebuilt(graph, unknown, np.concatenate([old, new]), graph.rules)
    # A prefixed name is only a way to type an IRI, not a spelling to write back.
    spellings = {
        term: text
        for source in sources
        for term, text in source.spellings.items()
        if graph.vocabulary.id(term) < 0 <= wider.vocabulary.id(term)
        and term_of(text, graph.base) == term
    }
    prefixes = merged_prefixes(sources, graph.prefixes)
    return replace(wider, prefixes=prefixes, spellings=spellings | wider.spellings)


def with_axioms(graph: Graph, sources: Sequence[Statements]) -> Graph:
    """The graph with more triples of `--rules` files."""
    new, unknown = locate(graph.vocabulary, in_default_graph(graph.rules), sources)
    return _rebuilt(graph, unknown, _quads_of(graph), np.concatenate([graph.rules, new[:, :3]]))


def without_statements(graph: Graph, sources: Sequence[Statements]) -> Graph:
    """The graph less those triples, in whichever named graph or rules file they stand."""

    def less(quads: Ints) -> Ints:
        wrong = locate(graph.vocabulary, quads, sources)[0]
        return quads[~TripleSet(wrong[:, :3]).contains(quads[:, :3])]

    return _rebuilt(graph, [], less(_quads_of(graph)), less(in_default_graph(graph.rules))[:, :3])


def locate(
    vocabulary: Vocabulary, held: Ints, sources: Sequence[Statements]
) -> tuple[Ints, list[str]]:
    """The sources' quads in ids, and the unknown terms, which are numbered after the known ones.

    A blank node is one of the `held` quads' if it has its label, or if just the same is said of it.
    """
    unknown, parts = Interner(), [held[:0]]
    for number, source in enumerate(sources):
        used = used_terms(source.quads, len(source.terms))
        terms = [source.terms[position] for position in used.tolist()]
        ids = vocabulary.ids(terms)
        missing = np.flatnonzero(ids < 0).tolist()
        ids[missing] = len(vocabulary) + unknown.of(
            f"_{number} {terms[n]}" if terms[n][0] == "_" else terms[n] for n in missing
        )
        numbers = np.zeros(len(source.terms), dtype=np.int64)
        numbers[used] = ids
        parts.append(renumbered(source.quads, numbers))
    quads, terms = np.concatenate(parts), unknown.texts()
    scopes = {n: int(term[1:].split()[0]) for n, term in enumerate(terms) if term[0] == "_"}
    if not scopes:
        return quads, terms
    by_id = {len(vocabulary) + n: scope for n, scope in scopes.items()}
    labels = matching_labels([*vocabulary.terms, *terms], held, quads, by_id)
    for place, label in zip(scopes, labels, strict=True):
        terms[place] = label
    ids, unknown = vocabulary.ids(terms), Interner()
    missing = np.flatnonzero(ids < 0).tolist()
    ids[missing] = len(vocabulary) + unknown.of(terms[n] for n in missing)
    return renumbered(quads, np.append(np.arange(len(vocabulary)), ids)), unknown.texts()


def _quads_of(graph: Graph) -> Ints:
    return graph.quads if len(graph.quads) else in_default_graph(graph.triples)


def _rebuilt(graph: Graph, unknown: list[str], quads: Ints, rules: Ints) -> Graph:
    """A graph of those statements, over just the terms that they use."""
    terms = [*graph.vocabulary.terms, *unknown]
    always = [graph.vocabulary.id(TYPE)]
    used = used_terms(np.concatenate([quads.ravel(), rules.ravel(), always]), len(terms))
    numbers = np.zeros(len(terms), dtype=np.int64)
    vocabulary, numbers[used] = in_sorted_order([terms[n] for n in used.tolist()])
    quads = renumbered(quads, numbers)
    return replace(
        graph,
        vocabulary=vocabulary,
        triples=unique_triples(quads[:, :3]),
        rules=unique_triples(numbers[rules]),
        quads=distinct_quads(quads) if (quads[:, 3] != DEFAULT_GRAPH).any() else quads[:0],
        spellings={t: text for t, text in graph.spellings.items() if vocabulary.id(t) >= 0},
    )
