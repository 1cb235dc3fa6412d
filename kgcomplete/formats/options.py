"""What a caller can say about how files are read."""

from dataclasses import dataclass

from kgcomplete.graph.source import DEFAULT_BASE


@dataclass(frozen=True)
class ReadOptions:
    """With the defaults, each file speaks for itself."""

    format: str | None = None
    """The format of graph files, whatever their extension."""
    header: bool | None = None
    """Whether tables have a header row."""
    columns: str | None = None
    """Where a table keeps subject, predicate and object: `sop`, `1,3,2` or three headings."""
    base: str = DEFAULT_BASE
    """The IRI under which table names live. When set, relative IRIs resolve against it too."""
