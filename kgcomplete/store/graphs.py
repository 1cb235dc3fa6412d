"""The source graph in an archive."""

from typing import Any

from kgcomplete.graph.source import Graph
from kgcomplete.graph.vocabulary import Vocabulary
from kgcomplete.store.archive import Archive, section


def pack_graph(graph: Graph) -> dict[str, Any]:
    """The graph's entries."""
    return section("graph", {**vars(graph), "vocabulary": graph.vocabulary.terms})


def unpack_graph(archive: Archive) -> Graph:
    """The graph as it was read."""
    fields = archive.section("graph")
    return Graph(**{**fields, "vocabulary": Vocabulary(fields["vocabulary"])})
