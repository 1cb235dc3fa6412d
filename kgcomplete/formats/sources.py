"""Giving each source to the reader of its format."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias, cast

from kgcomplete.errors import KgError, UsageError
from kgcomplete.formats.files import File, graph_files, load, visible
from kgcomplete.formats.grid import read_grid
from kgcomplete.formats.guesses import find_guesses
from kgcomplete.formats.json_reader import shallow_json
from kgcomplete.formats.memory import read_objects
from kgcomplete.formats.options import ReadOptions
from kgcomplete.formats.rdf_reader import RdfReader
from kgcomplete.formats.rdf_terms import is_iri
from kgcomplete.formats.rule_axioms import axioms_of
from kgcomplete.formats.rule_reader import (
    read_rule_json,
    read_rule_lines,
    read_rule_table,
    read_rule_verdicts,
    rule_header,
)
from kgcomplete.formats.rule_text import NamedRule
from kgcomplete.formats.statements import Statements
from kgcomplete.formats.syntaxes import (
    INPUT_FORMATS,
    TABLE_FORMATS,
    canonical,
    format_of_name,
    format_of_text,
)
from kgcomplete.formats.table_reader import read_table
from kgcomplete.formats.verdicts import Verdict
from kgcomplete.graph.source import DEFAULT_BASE

if TYPE_CHECKING:
    import rdflib

Source: TypeAlias = "str | os.PathLike[str] | rdflib.Graph | Iterable[tuple[Any, ...]]"

_RULE_LINE = re.compile(r"\)\s*<=")
_OTHER_OWL = re.compile(r"^(Prefix\(\S*=|Prefix: +\S*: +|Ontology(\(|: +))<", re.MULTILINE)


def as_sources(given: "Source | Iterable[Source]") -> list[Source]:
    """Several sources, where a caller may as well give one: a path, a graph or some triples."""
    if isinstance(given, str | os.PathLike) or hasattr(given, "namespaces"):
        return [cast(Source, given)]
    items: list[Any] = list(given)
    first = items[0] if items else None
    is_triple = isinstance(first, tuple | list) and all(isinstance(part, str) for part in first)
    return [items] if first and is_triple else items


class SourceReader:
    """Reads sources of facts, or of rules, and keeps what there is to say about them."""

    def __init__(
        self,
        options: ReadOptions,
        term_of: Callable[[str], str],
        *,
        rules: bool = False,
        keep_guesses: bool = False,
        reviews_apart: bool = False,
    ) -> None:
        """With `reviews_apart`, a table with a verdict column gives its verdicts and no facts."""
        if options.format and canonical(options.format) not in (*INPUT_FORMATS, "json"):
            choices = ", ".join(INPUT_FORMATS)
            raise UsageError(f"unknown format '{options.format}': use one of {choices}")
        if not (is_iri(options.base) and is_iri(options.base + "a:a")):
            raise UsageError(
                f"the base '{options.base}' must be an IRI such as http://example.org/"
            )
        self._options, self._term_of = options, term_of
        self._wants_rules, self._keep_guesses = rules, keep_guesses
        self._reviews_apart = reviews_apart
        self.verdicts: list[Verdict] = []
        self.files: list[Path] = []
        self.notes: list[str] = []

    def read(self, sources: Iterable[Source]) -> Iterator[Statements]:
        """The statements of each file or in-memory graph, less earlier guesses."""
        seen = set()
        for source in sources:
            if not isinstance(source, str | os.PathLike):
                statements = read_objects(source, self._options.base, self._term_of)
                yield self._finish(File("the graph in memory", b""), statements)
                continue
            path = Path(source)
            is_folder = os.path.isdir(source) and str(source) != "-"  # noqa: PTH112 (never raises)
            for member in graph_files(path, self.notes) if is_folder else [path]:
                if (real := os.path.realpath(member)) not in seen:  # twice would double its blanks
                    seen.add(real)
                    self.files += [member] if str(member) != "-" else []
                    try:
                        yield self._read_file(member)
                    except KgError as error:
                        if not is_folder or isinstance(error, UsageError):
                            raise
                        advice = f"to leave it out, name the other files of {visible(str(path))}"
                        raise KgError(f"{error}; {advice}") from error

    def _read_file(self, path: Path) -> Statements:
        try:
            file = load(path)
            return self._finish(file, self.parse(file, path))
        except MemoryError:
            raise KgError(visible(f"{path}: too large for this machine's memory")) from None

    def parse(self, file: File, path: Path) -> Statements:
        """The statements of one file."""
        format, base = self._format(file, path), self._options.base
        if format is None or format in TABLE_FORMATS:
            return self._parse_lines(file, format)
        location = base if base != DEFAULT_BASE else Path(os.path.abspath(path)).as_uri()  # noqa: PTH100
        if format in ("rdf", "owx"):
            from kgcomplete.formats.xml_reader import read_xml

            return read_xml(file, location, base)
        if format not in ("json", "jsonld"):
            return RdfReader(file, file.data, format, location, base).read()
        if self._wants_rules and (rules := read_rule_json(file)) is not None:
            return self._as_axioms(rules)
        return RdfReader(file, shallow_json(file), "jsonld", location, base).read()

    def _format(self, file: File, path: Path) -> str | None:
        named = canonical(self._options.format or format_of_name(path.name))
        if named in INPUT_FORMATS and named != "rdf":
            return named
        # Extensions such as .owl and .txt say little about what is inside.
        seen = format_of_text(start := file.start())
        if not seen and _OTHER_OWL.search(start):
            advice = "save it from your editor as Turtle, RDF/XML or OWL/XML"
            raise file.error(f"OWL in functional or Manchester syntax is not read; {advice}")
        return seen or {"rdf": "ttl", "json": "json"}.get(named)

    def _parse_lines(self, file: File, format: str | None) -> Statements:
        lines = file.lines()
        first = next((line for line in map(str.strip, lines) if line and line[0] != "#"), "")
        if self._wants_rules and (
            _RULE_LINE.search(first) or (not re.search("[\t,;]", first) and not format)
        ):
            return self._as_axioms(read_rule_lines(file, lines))
        grid = read_grid(file, lines, format)
        header = rule_header(grid)
        if header is None:
            return read_table(file, grid, self._options, self._term_of)
        if marked := read_rule_verdicts(file, grid, header):
            accepted = [row.claim for row in marked if row.is_true and self._wants_rules]
            statements = self._as_axioms(cast(list[NamedRule], accepted))
            statements.verdicts = [
                row._replace(claim=cast(NamedRule, row.claim).renamed(self._term_of))
                for row in marked
            ]
            return statements
        if self._wants_rules:
            return self._as_axioms(read_rule_table(file, grid, header))
        file.note("left out, as it holds mined rules and no facts; --rules makes them axioms")
        return Statements.of([])

    def _as_axioms(self, rules: list[NamedRule]) -> Statements:
        rules = [rule.renamed(self._term_of) for rule in rules]
        return replace(Statements.of(axioms_of(rules)), rules=rules)

    def _finish(self, file: File, statements: Statements) -> Statements:
        self.verdicts += statements.verdicts or []
        if self._reviews_apart and statements.verdicts is not None:
            if not statements.verdicts:
                file.note("no row has a verdict; write true or false in the verdict column")
            statements = Statements.of([])
        is_guess, is_markup = find_guesses(statements)
        if self._wants_rules and len(is_markup) and is_markup.all():
            raise file.error("its rules are only suggestions; write it with mine-rules --assert")
        if is_guess.any() and not self._keep_guesses:
            file.note(f"left out {is_guess.sum():,} earlier prediction(s), which are not facts")
            is_markup = is_markup | is_guess
        if is_markup.any():
            statements.quads = statements.quads[~is_markup]
        self.notes += dict.fromkeys(file.notes)
        return statements
