"""The source graph in an archive."""

from dataclasses import fields
from functools import cached_property
from typing import Any

from kgcomplete.graph.source import Graph
from kgcomplete.graph.vocabulary import Vocabulary
from kgcomplete.store.archive import Archive, section

_PLAIN_FIELDS = [field.name for field in fields(Graph) if field.name != "vocabulary"]


def pack_graph(graph: Graph) -> dict[str, Any]:
    """The graph's entries. Literals stand apart: they can be most of it, and few commands care."""
    terms, count = graph.vocabulary.terms, graph.vocabulary.starting_with("<").start
    entries = {"literals": terms[:count], "literal_count": count, "names": terms[count:]}
    return section("graph", entries | {name: getattr(graph, name) for name in _PLAIN_FIELDS})


def unpack_graph(archive: Archive) -> Graph:
    """The graph as it was read. Each part leaves the file when it is first needed."""
    graph = _StoredGraph.__new__(_StoredGraph)
    is_format_1 = "graph.vocabulary" in archive
    vocabulary = Vocabulary(archive["graph.vocabulary"]) if is_format_1 else _Terms(archive)
    vars(graph).update(_archive=archive, vocabulary=vocabulary, base=archive["graph.base"])
    return graph


class _StoredGraph(Graph):
    def __getattr__(self, name: str) -> Any:
        if name not in _PLAIN_FIELDS:
            raise AttributeError(name)
        return vars(self).setdefault(name, self._archive[f"graph.{name}"])


class _Terms(Vocabulary):
    """Reads the literals only when one is asked for."""

    def __init__(self, archive: Archive) -> None:
        self._archive, self._names = archive, Vocabulary(archive["graph.names"])
        self._first_iri = archive["graph.literal_count"]
        self._first_blank = self.starting_with("_").start

    @cached_property
    def terms(self) -> list[str]:  # type: ignore[override]
        return self._archive["graph.literals"] + self._names.terms

    def __len__(self) -> int:
        return self._first_iri + len(self._names)

    def __getitem__(self, term_id: int) -> str:
        place = term_id - self._first_iri
        return self._names[place] if place >= 0 else self.terms[term_id]

    def id(self, term: str) -> int:
        if term[:1] == '"':
            return super().id(term)
        place = self._names.id(term)
        return place if place < 0 else self._first_iri + place

    def starting_with(self, prefix: str) -> range:
        if prefix[:1] in '"':
            return super().starting_with(prefix)
        places = self._names.starting_with(prefix)
        return range(self._first_iri + places.start, self._first_iri + places.stop)
