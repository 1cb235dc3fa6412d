"""Reading graphs, rules, lists of facts and queries."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from kgcomplete.errors import KgError
from kgcomplete.formats.cells import known_term, term_of
from kgcomplete.formats.checks import check_rules_match, local_iris, missing_imports, untidy_iris
from kgcomplete.formats.editing import locate
from kgcomplete.formats.files import load, visible
from kgcomplete.formats.grid import read_grid
from kgcomplete.formats.merging import merge
from kgcomplete.formats.options import ReadOptions
from kgcomplete.formats.sources import Source, SourceReader, as_sources
from kgcomplete.formats.statements import Statements, in_default_graph
from kgcomplete.formats.syntaxes import format_of_name
from kgcomplete.formats.table_reader import fact_rows
from kgcomplete.formats.verdicts import Verdicts
from kgcomplete.graph.arrays import Ints
from kgcomplete.graph.source import Graph

__all__ = [
    "FactList",
    "ReadOptions",
    "Reading",
    "Source",
    "read_facts",
    "read_graph",
    "read_queries",
]

_DEFAULTS = ReadOptions()


@dataclass(frozen=True)
class Reading:
    """A graph, and what there is to say about how it was read."""

    graph: Graph
    files: list[Path]
    notes: list[str]
    """One-line warnings."""
    first_fact: tuple[str, str, str] | None
    """The first row read from a table, by which a user sees a wrong header or column order."""
    verdicts: Verdicts


@dataclass(frozen=True)
class FactList:
    """Triples in input order. The term `unknown[i]` has the id `len(vocabulary) + i`."""

    triples: Ints
    unknown: list[str]
    notes: list[str] = field(default_factory=list)


def read_graph(
    sources: Sequence[Source],
    rules: "Source | Sequence[Source]" = (),
    options: ReadOptions = _DEFAULTS,
) -> Reading:
    """Read files, folders, `-`, rdflib graphs and iterables of tuples as one graph."""
    base = options.base
    reader = SourceReader(options, partial(term_of, base=base))
    facts = list(reader.read(sources))
    graph = merge(facts, [], base)
    if not len(graph.triples):
        names = ", ".join(map(str, reader.files[:3])) or "the input"
        cause = "; ".join([f"{names}: the graph is empty", *reader.notes[:1]])
        raise KgError(visible(f"{cause}; give a file that states at least one fact"))
    rule_reader = SourceReader(ReadOptions(base=base), terms_of(graph), rules=True)
    axioms = list(rule_reader.read(as_sources(rules)))
    notes = reader.notes + rule_reader.notes + check_rules_match(graph, axioms)
    if axioms:
        graph = merge(facts, axioms, base)
    files = reader.files + rule_reader.files
    notes += untidy_iris(facts + axioms) + local_iris(graph) + missing_imports(graph, files)
    verdicts = Verdicts.of(reader.verdicts + rule_reader.verdicts)
    return Reading(graph, files, notes, first_fact_of(facts), verdicts)


def first_fact_of(sources: Sequence[Statements]) -> tuple[str, str, str] | None:
    """The first row of the first table, fit to be shown."""
    fact = next((part.first_fact for part in sources if part.first_fact), None)
    return fact and (visible(fact[0]), visible(fact[1]), visible(fact[2]))


def read_facts(
    source: Source, graph: Graph, options: ReadOptions = _DEFAULTS, *, keep_guesses: bool = False
) -> FactList:
    """Read triples to test or to score. Predictions in our own output need `keep_guesses`."""
    reader = SourceReader(
        replace(options, base=graph.base), terms_of(graph), keep_guesses=keep_guesses
    )
    parts = [replace(p, quads=in_default_graph(p.quads[:, :3])) for p in reader.read([source])]
    quads, unknown = locate(graph.vocabulary, in_default_graph(graph.triples), parts)
    return FactList(quads[:, :3], unknown, reader.notes)


def read_queries(source: str | Path) -> list[tuple[int, str, str, str]]:
    """The line number and the three terms, as typed, of each row of a table of queries."""
    file = load(Path(source))
    grid = read_grid(file, file.lines(), format_of_name(Path(source).name))
    rows, cells, _ = fact_rows(file, grid, _DEFAULTS)
    texts = grid.texts
    return [
        (line, texts[s], texts[p], texts[o])
        for line, (s, p, o) in zip(grid.lines()[rows].tolist(), cells.tolist(), strict=True)
    ]


def terms_of(graph: Graph) -> "partial[str]":
    """How the names in a table are read beside a graph."""
    return partial(
        known_term, vocabulary=graph.vocabulary, prefixes=graph.prefixes, base=graph.base
    )
