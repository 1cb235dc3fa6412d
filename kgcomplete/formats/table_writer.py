"""TSV for programs and CSV for spreadsheets."""

import re
from collections.abc import Iterable, Sequence
from typing import Any, BinaryIO

from kgcomplete.formats.grid import ENCLOSED, FORMULA, enclosed
from kgcomplete.formats.layout import confidences, spell, texts, write_rows
from kgcomplete.formats.names import Names
from kgcomplete.formats.table_reader import FINDING_COLUMNS
from kgcomplete.graph.results import Findings, Origin

_DELIMITERS = {"tsv": "\t", "csv": ","}
_NEEDS_QUOTES = re.compile(r'[",;\t\n\r]|^ ')


def write_table(
    stream: BinaryIO, format: str, names: Names, findings: Findings, blank: Sequence[str] = ()
) -> None:
    """A header, then the findings in their order. The `blank` columns are for people to fill."""
    delimiter = _DELIMITERS[format]
    write_records(stream, format, [[*FINDING_COLUMNS, *blank]])
    if format == "csv":
        cells = spell(findings.triples, lambda term: _csv_cell(names.written(term)) + delimiter)
    else:
        cells = spell(findings.triples, lambda term: names.full(term) + delimiter)
    end = delimiter * len(blank) + "\n"
    origins = texts(*(f"{delimiter}{origin.name.lower()}{end}" for origin in Origin))
    columns = [(cells, column) for column in findings.triples.T]
    write_rows(stream, *columns, confidences(findings), (origins, findings.origin))


def write_records(stream: BinaryIO, format: str, records: Iterable[Iterable[Any]]) -> None:
    """Rows of plain values, whose texts hold no tab or line end."""
    for record in records:
        cells = (
            "" if v is None else str(v).lower() if isinstance(v, bool) else str(v) for v in record
        )
        line = _DELIMITERS[format].join(map(_csv_cell if format == "csv" else _tsv_cell, cells))
        stream.write(f"{line}\n".encode())


def _tsv_cell(text: str) -> str:
    return enclosed(text) if ENCLOSED.fullmatch(text) else text


def _csv_cell(text: str) -> str:
    text = f"'{text}" if FORMULA.match(text) else text
    return enclosed(text) if _NEEDS_QUOTES.search(text) else text
