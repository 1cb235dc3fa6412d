"""How terms are shown to people and to programs, and how typed ones are found."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from functools import cached_property
from heapq import nlargest
from urllib.parse import unquote

import numpy as np

from kgcomplete.errors import KgError
from kgcomplete.formats.cells import cell_of, known_term, literal_of
from kgcomplete.formats.files import excerpt, visible
from kgcomplete.formats.prefixes import Prefixes, with_defaults
from kgcomplete.formats.rdf_terms import literal_parts
from kgcomplete.graph.arrays import Ints
from kgcomplete.graph.source import Graph
from kgcomplete.graph.terms import TYPE, rdfs

_LABELS = (rdfs("label"), "<http://www.w3.org/2004/02/skos/core#prefLabel>")
_BREAKS_ROW = re.compile("[\t\n\r]")
_BREAKS_WORD = re.compile(r"\s", re.ASCII)
_LISTED = 5
_SHORTLIST = 200


class Names:
    """The names of a graph's terms, and of `unknown` ones numbered after them."""

    def __init__(self, graph: Graph, unknown: Sequence[str] = ()) -> None:
        self._graph, self._unknown = graph, unknown

    def term(self, term_id: int) -> str:
        """The N-Triples spelling."""
        terms = self._graph.vocabulary
        return terms[term_id] if term_id < len(terms) else self._unknown[term_id - len(terms)]

    def written(self, term_id: int) -> str:
        """As `full`, but a name may hold tabs and line ends."""
        term = self.term(term_id)
        return self._graph.spellings.get(term) or cell_of(term, self._graph.base)

    def full(self, term_id: int) -> str:
        """For programs: an IRI without brackets, a table name as written, a literal in quotes."""
        return self._written_without(_BREAKS_ROW, term_id)

    def word(self, term_id: int) -> str:
        """As `full`, but a name with a space gives way to its IRI too."""
        return self._written_without(_BREAKS_WORD, term_id)

    def label(self, term_id: int) -> str | None:
        """The term's best label, if it has one."""
        return self._best_labels.get(term_id)

    def short(self, term_id: int) -> str:
        """For a terminal: a label that no other term has, or else a prefixed name."""
        label = self.label(term_id)
        return visible(label if label and self._label_uses[label] == 1 else self._prefixed(term_id))

    def resolve(self, text: str, among: Ints | None = None) -> int:
        """The id of a typed term. A local name or a label must fit just one of `among`."""
        graph = self._graph
        exact = known_term(text, graph.vocabulary, self._declared, graph.base)
        for term in (exact, literal_of(text), text):
            if term and (term_id := graph.vocabulary.id(term)) >= 0:
                return term_id
        alike = self._among(self._loose.get(text.casefold(), ()), among)
        found = [n for n in alike if text in self._loose_names(n)] or alike
        if len(found) == 1:
            return found[0]
        if found:
            listed = ", ".join(excerpt(self._prefixed(n)) for n in found[:_LISTED])
            more = f" and {len(found) - _LISTED} more" if len(found) > _LISTED else ""
            raise KgError(f"'{excerpt(text)}' could be {listed}{more}; type one of these")
        if text == "a":
            return graph.vocabulary.id(TYPE)
        nearest = ", ".join(excerpt(self._prefixed(n)) for n in self._nearest(text, among))
        advice = f"the nearest names are {nearest}" if nearest else "check the spelling"
        raise KgError(f"the graph has no '{excerpt(text)}'; {advice}")

    def _written_without(self, breaks: re.Pattern[str], term_id: int) -> str:
        name = self.written(term_id)
        if breaks.search(name):
            term = self.term(term_id)
            return term[1:-1] if term[0] == "<" else term
        return name

    def _prefixed(self, term_id: int) -> str:
        term, name = self.term(term_id), self.written(term_id)
        if term[0] == '"':
            datatype = literal_parts(term)[2]
            short = datatype and self._prefixes.shorten(datatype)
            return term.removesuffix(f"<{datatype}>") + short if short else term
        is_iri = term[0] == "<" and name in (term, term[1:-1])
        return (is_iri and self._prefixes.shorten(term[1:-1])) or name

    def _loose_names(self, term_id: int) -> set[str]:
        name = self.written(term_id)
        return {name, _local_name(name), *self._labels.get(term_id, {}).values()}

    def _among(self, ids: Iterable[int], among: Ints | None) -> list[int]:
        ids = list(ids)
        return ids if among is None else np.intersect1d(ids, among).astype(int).tolist()

    def _nearest(self, text: str, among: Ints | None) -> list[int]:
        wanted = _local_name(text).casefold()[:_SHORTLIST]
        allowed = None if among is None else set(among.tolist())
        names = [
            name
            for name, ids in self._loose.items()
            if allowed is None or not allowed.isdisjoint(ids)
        ]
        # difflib is too slow for a whole vocabulary, so shared pairs of letters pick its input.
        pairs = {wanted[start : start + 2] for start in range(len(wanted))}
        names = nlargest(
            _SHORTLIST,
            names,
            key=lambda name: sum(map(name.__contains__, pairs)) / (len(name) + len(wanted) + 1),
        )
        close = get_close_matches(wanted, names, n=3, cutoff=0.5)
        return list(dict.fromkeys(self._among(self._loose[name], among)[0] for name in close))

    @cached_property
    def _declared(self) -> dict[str, str]:
        return with_defaults(self._graph.prefixes)

    @cached_property
    def _prefixes(self) -> Prefixes:
        return Prefixes(self._declared)

    @cached_property
    def _labels(self) -> dict[int, dict[tuple[bool, int], str]]:
        """Each term's labels, under keys by which English and untagged ones sort first."""
        vocabulary, triples = self._graph.vocabulary, self._graph.triples
        is_label = np.isin(triples[:, 1], [vocabulary.id(term) for term in _LABELS])
        labels: dict[int, dict[tuple[bool, int], str]] = defaultdict(dict)
        for subject, _, label in triples[is_label & vocabulary.is_literal(triples[:, 2])].tolist():
            value, language, _ = literal_parts(vocabulary[label])
            labels[subject][(language or "en").partition("-")[0] != "en", label] = value
        return labels

    @cached_property
    def _best_labels(self) -> dict[int, str]:
        return {term_id: labels[min(labels)] for term_id, labels in self._labels.items()}

    @cached_property
    def _label_uses(self) -> Counter[str]:
        return Counter(self._best_labels.values())

    @cached_property
    def _loose(self) -> dict[str, list[int]]:
        vocabulary = self._graph.vocabulary
        index = defaultdict(list)
        for term_id in range(vocabulary.starting_with("<").start, len(vocabulary)):
            for name in sorted({name.casefold() for name in self._loose_names(term_id)}):
                index[name].append(term_id)
        return index


def _local_name(name: str) -> str:
    return unquote(re.split("[#/:]", name.strip("<>#/"))[-1]) or name
