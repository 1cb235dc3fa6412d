"""Results as plain records, which can also be written to a file or turned into an rdflib graph."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, overload

from kgcomplete.errors import KgError
from kgcomplete.formats import writing
from kgcomplete.formats.atomic import open_output
from kgcomplete.formats.files import excerpt, files_behind
from kgcomplete.formats.names import Names
from kgcomplete.graph.results import CandidateRule, Findings, Origin
from kgcomplete.graph.source import Graph

if TYPE_CHECKING:
    import rdflib

PathLike = str | os.PathLike[str]


class Fact(NamedTuple):
    """One row of a result. `origin` is `stated`, `entailed` or `predicted`."""

    subject: str
    predicate: str
    object: str
    confidence: float
    origin: str


@dataclass(frozen=True)
class Changes:
    """What an update did. It is false if that was nothing."""

    added: int
    """Triples, those of axioms included."""
    removed: int
    accepted: int
    """New verdicts, on triples and on rules. A removed triple is rejected too."""
    rejected: int
    was_tested: bool = False
    """Whether the graph had changed so much that the confidences were tested anew."""

    def __bool__(self) -> bool:
        return any((self.added, self.removed, self.accepted, self.rejected))


def check_output(out: PathLike | None, inputs: Iterable[PathLike]) -> Path | None:
    """The path to write to, unless that would replace one of the inputs."""
    if out is None or str(out) == "-":
        return None
    path = Path(out)
    if path.is_file() and any(map(path.samefile, files_behind(inputs))):
        raise KgError(f"{path} is an input, and is never replaced; give another --out")
    if path.is_dir():
        raise KgError(f"{path} is a folder; give --out the name of a file")
    if not path.parent.is_dir():
        raise KgError(f"cannot write {path}: the folder {path.parent} does not exist")
    return path


@dataclass(frozen=True, repr=False, eq=False)
class Facts:
    """Triples with their confidence and origin. Iterating gives `Fact` records."""

    graph: Graph
    findings: Findings
    inputs: Sequence[PathLike] = ()
    rules: Sequence[CandidateRule] = ()
    unknown: Sequence[str] = ()
    """The terms of scored triples that the graph lacks."""
    notes: Sequence[str] = ()
    """Warnings from reading the scored triples."""

    def __len__(self) -> int:
        return len(self.findings)

    def __iter__(self) -> Iterator[Fact]:
        return self.records()

    @overload
    def __getitem__(self, rows: int) -> Fact: ...
    @overload
    def __getitem__(self, rows: slice) -> "Facts": ...
    def __getitem__(self, rows: int | slice) -> "Fact | Facts":
        if isinstance(rows, slice):
            return replace(self, findings=self.findings[rows])
        row = range(len(self))[rows]
        return next(self[row : row + 1].records())

    def __repr__(self) -> str:
        counts = ", ".join(f"{self.count(origin):,} {origin.name.lower()}" for origin in Origin)
        return f"<Facts: {counts}>"

    def records(self, short: bool = False) -> Iterator[Fact]:
        """The rows with full names, or with labels and prefixed names."""
        names = Names(self.graph, self.unknown)
        name = names.short if short else names.full
        found = self.findings
        for (s, p, o), confidence, origin in zip(
            found.triples.tolist(), found.confidence.tolist(), found.origin.tolist(), strict=True
        ):
            yield Fact(name(s), name(p), name(o), confidence, Origin(origin).name.lower())

    def first_unknown(self) -> str:
        """A name that the graph lacks, for a message."""
        return excerpt(Names(self.graph, self.unknown).full(len(self.graph.vocabulary)))

    def count(self, origin: Origin) -> int:
        """How many rows have that origin."""
        return int((self.findings.origin == origin).sum())

    def write(
        self, out: PathLike | None = None, format: str | None = None, suggest: bool = False
    ) -> list[str]:
        """Write to a file, or as TSV to standard output. Returns warnings.

        With `suggest`, RDF describes the predictions without asserting them, and CSV has an empty
        verdict column for a review.
        """
        path = check_output(out, self.inputs)
        format = writing.choose_format(path, format, writing.GRAPH_FORMATS, "tsv")
        with open_output(path) as stream:
            return writing.write_findings(
                stream, format, self.graph, self.findings, self.rules, suggest, self.unknown
            )

    def to_rdflib(self, suggest: bool = False) -> "rdflib.Graph":
        """What `write` puts into an RDF file."""
        return writing.to_rdflib(self.graph, self.findings, self.rules, suggest)


@dataclass(frozen=True, repr=False, eq=False)
class Rules:
    """Rules with their evidence. Iterating gives a dictionary for each."""

    graph: Graph
    rules: Sequence[CandidateRule]
    inputs: Sequence[PathLike] = ()

    def __len__(self) -> int:
        return len(self.rules)

    def __iter__(self) -> Iterator[dict[str, Any]]:
        names = Names(self.graph)
        return (writing.rule_record(names, rule) for rule in self.rules)

    @overload
    def __getitem__(self, rows: int) -> dict[str, Any]: ...
    @overload
    def __getitem__(self, rows: slice) -> "Rules": ...
    def __getitem__(self, rows: int | slice) -> "dict[str, Any] | Rules":
        if isinstance(rows, slice):
            return replace(self, rules=self.rules[rows])
        return writing.rule_record(Names(self.graph), self.rules[rows])

    def __repr__(self) -> str:
        return f"<Rules: {len(self):,}>"

    def to_rdflib(self, asserted: bool = False) -> "rdflib.Graph":
        """What `write` puts into an RDF file."""
        return writing.rules_to_rdflib(self.graph, self.rules, asserted)

    def write(
        self, out: PathLike | None = None, format: str | None = None, asserted: bool = False
    ) -> None:
        """Write to a file, or to standard output. With `asserted`, RDF states them as axioms."""
        path = check_output(out, self.inputs)
        default = "ttl" if asserted else "tsv"
        format = writing.choose_format(path, format, writing.RULE_FORMATS, default)
        with open_output(path) as stream:
            writing.write_rules(stream, format, self.graph, self.rules, asserted)
