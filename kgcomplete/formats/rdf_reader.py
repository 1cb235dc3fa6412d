"""RDF through Oxigraph's parsers: strict and fast, or term by term when an IRI is untidy."""

import codecs
import io
import re
from collections.abc import Callable
from contextlib import suppress
from itertools import chain, islice, repeat
from typing import Any

import numpy as np
import pyoxigraph as ox

from kgcomplete.errors import KgError
from kgcomplete.formats import limits
from kgcomplete.formats.files import File, excerpt
from kgcomplete.formats.rdf_terms import SCHEME, literal, literal_parts, tidy_iri
from kgcomplete.formats.statements import Interner, Statements, renumbered
from kgcomplete.graph.arrays import Ints, distinct
from kgcomplete.graph.source import DEFAULT_GRAPH

_SYNTAXES = {
    "ttl": ox.RdfFormat.TURTLE,
    "nt": ox.RdfFormat.N_TRIPLES,
    "nq": ox.RdfFormat.N_QUADS,
    "trig": ox.RdfFormat.TRIG,
    "n3": ox.RdfFormat.N3,
    "rdf": ox.RdfFormat.RDF_XML,
    "jsonld": ox.RdfFormat.JSON_LD,
}
_QUADS_AT_ONCE = 20_000
_NO_TRIPLE_TERMS = "RDF 1.2 triple terms (<< >>) are not supported; use RDF 1.1 reification"
_LANGUAGE = re.compile(r"[a-z]+(-[a-z0-9]+)*(--ltr|--rtl)?")

# Oxigraph drops `^^xsd:string`, which rdflib and Protégé users see as a change to their literal.
# So the parser is shown another namespace, and the terms get the real one back.
_XSD = "www.w3.org/2001/XMLSchema#"
_MASKED_XSD = "www.w3.org/2001/XMLSchema-as-written-7c1e#"


def masked(data: bytes) -> bytes:
    """The document with the XSD namespace hidden from the parser."""
    return data.replace(_XSD.encode(), _MASKED_XSD.encode())


def _unmasked(text: str) -> str:
    return text.replace(_MASKED_XSD, _XSD)


class RdfReader:
    """Reads one UTF-8 document. `line_at` gives the user's line on which a start of it ends."""

    def __init__(
        self,
        file: File,
        data: bytes,
        format: str,
        location: str,
        base: str,
        line_at: Callable[[bytes], int | None] = lambda read: read.rstrip().count(b"\n") + 1,
    ) -> None:
        self._file, self._format, self._location, self._base = file, format, location, base
        self._data = masked(data.removeprefix(codecs.BOM_UTF8))
        self._line_at = line_at

    def read(self) -> Statements:
        """The document's statements."""
        if self._data.count(b"<<(") > limits.NESTING:  # nested, they overflow the parser's stack
            line = self._line_at(self._data[: self._data.index(b"<<(") + 1])
            raise self._file.error(_NO_TRIPLE_TERMS, line)
        try:
            # A strict JSON-LD parser drops a triple with an untidy IRI and says nothing.
            statements = None if self._format == "jsonld" else self._read_strictly()
        except (SyntaxError, MemoryError):
            statements = None
        try:
            statements = statements or self._read_leniently()
        except (SyntaxError, MemoryError) as error:
            raise self._syntax_error(error) from error
        if self._format == "n3" and (statements.quads[:, 3] != DEFAULT_GRAPH).any():
            cause = "N3 formulas in braces are not facts; remove them, and give rules with --rules"
            raise self._error_at(
                lambda quad: not isinstance(quad.graph_name, ox.DefaultGraph), cause
            )
        return statements

    def _parser(self, stream: Any, lenient: bool) -> ox.QuadParser:
        return ox.parse(stream, _SYNTAXES[self._format], base_iri=self._location, lenient=lenient)

    def _prefixes(self, parser: ox.QuadParser) -> dict[str, str]:
        return {name: tidy_iri(_unmasked(iri), self._base) for name, iri in parser.prefixes.items()}

    def _read_strictly(self) -> Statements:
        # Splitting N-Quads text is several times faster than asking each quad for its terms.
        parser = self._parser(io.BytesIO(self._data), lenient=False)
        pieces, batches = Interner(), [np.empty(0, dtype=np.int64)]
        while text := ox.serialize(islice(parser, _QUADS_AT_ONCE), format=ox.RdfFormat.N_QUADS):
            lines = text.decode().split(" .\n")[:-1]
            batches.append(
                pieces.of(chain.from_iterable(map(str.split, lines, repeat(" "), repeat(2))))
            )
        terms = list(map(_unmasked, pieces.texts()))
        if any(map(str.startswith, terms, repeat("<<"))):
            raise self._unsupported_term()
        triples = np.concatenate(batches).reshape(-1, 3)
        graphs = np.full(len(terms), DEFAULT_GRAPH)
        if self._format in ("nq", "trig", "n3"):
            for piece in distinct(triples[:, 2]).tolist():
                rest = terms[piece]
                if (space := rest.find(" ", rest.rfind('"') + 1)) > 0:
                    terms[piece], graphs[piece] = rest[:space], len(terms)
                    terms.append(rest[space + 1 :])
        quads = np.column_stack([triples, graphs[triples[:, 2]]])
        return Statements(terms, quads, self._prefixes(parser))

    def _read_leniently(self) -> Statements:
        parser = self._parser(io.BytesIO(self._data), lenient=True)
        interner = Interner()
        quads = interner.of(map(str, chain.from_iterable(parser))).reshape(-1, 4)
        written = list(map(_unmasked, interner.texts()))
        if self._format == "jsonld":
            quads = self._without_unmapped_keys(quads, written)
        statements = Statements([], quads, self._prefixes(parser))
        numbers = np.arange(len(written))
        is_used = np.bincount(quads.ravel(), minlength=len(written)) > 0
        for number, term in enumerate(written):
            if term == "DEFAULT":
                numbers[number] = DEFAULT_GRAPH
            statements.terms.append(self._tidy(term, statements) if is_used[number] else "")
        statements.quads = renumbered(quads, numbers)
        return statements

    def _without_unmapped_keys(self, quads: Ints, terms: list[str]) -> Ints:
        """In JSON-LD, a key that the context does not turn into an IRI states nothing."""
        keys = [key for key in distinct(quads[:, 1]).tolist() if not SCHEME.match(terms[key], 1)]
        if keys:
            example = excerpt(terms[keys[0]][1:-1])
            self._file.note(f"left out {len(keys)} key(s) that @context lacks, such as '{example}'")
        return quads[~np.isin(quads[:, 1], keys)]

    def _tidy(self, term: str, statements: Statements) -> str:
        if term.startswith("<<(") and term.endswith(")>>"):
            raise self._unsupported_term()
        if term[0] == "<" and "\n" in term:
            cause = "an IRI runs over the end of a line; check for a missing '>'"
            raise self._error_at(lambda quad: "\n" in str(quad), cause)
        if term[0] == "<":
            return tidy_term(term[1:-1], self._base, statements)
        if term[0] != '"':
            return term
        value, language, datatype = literal_parts(term)
        language = language and language.replace("_", "-")
        if language and not _LANGUAGE.fullmatch(language):
            cause = f"'{excerpt(language)}' is not a language tag"
            raise self._error_at(lambda quad: _unmasked(str(quad.object)) == term, cause)
        return literal(
            value, language, datatype and tidy_term(datatype, self._base, statements)[1:-1]
        )

    def _unsupported_term(self) -> KgError:
        return self._error_at(lambda quad: isinstance(quad.object, ox.Triple), _NO_TRIPLE_TERMS)

    def _syntax_error(self, error: SyntaxError | MemoryError) -> KgError:
        cause = re.sub(r"^Parser error (at|between) [^:]*: ", "", getattr(error, "msg", str(error)))
        if "LoadDocumentCallback" in cause:
            cause = "a remote @context is never fetched; put the context itself in the file"
        elif isinstance(error, MemoryError):
            cause = "a term or a comment is longer than the limit of 16 MiB, or never ends"
        cause = excerpt(_unmasked(cause), 300)
        line = getattr(error, "lineno", None) if self._format != "rdf" else None
        return self._file.error(cause, line) if line else self._error_at(lambda _: False, cause)

    def _error_at(self, is_culprit: Callable[[ox.Quad], bool], cause: str) -> KgError:
        """Parse again in small bites, to see how far the parser gets before the fault."""
        stream = _Bites(self._data)
        with suppress(SyntaxError, MemoryError):
            any(map(is_culprit, self._parser(stream, lenient=True)))
        return self._file.error(cause, self._line_at(self._data[: stream.tell()]))


class _Bites(io.BytesIO):
    """A stream that gives a line at a time."""

    def read(self, size: int | None = -1, /) -> bytes:
        return self.readline(size)


def tidy_term(iri: str, base: str, statements: Statements) -> str:
    """The term for an IRI. An untidy one is counted, and keeps its spelling for tables."""
    tidy = tidy_iri(iri, base)
    if tidy != iri:
        statements.untidy.add(iri)
        if "://" in iri[:10]:
            statements.spellings[f"<{tidy}>"] = min(iri, statements.spellings.get(f"<{tidy}>", iri))
    return f"<{tidy}>"
