"""Rules from text, and from the tables and JSON that `mine-rules` writes."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from kgcomplete.formats.files import File, excerpt
from kgcomplete.formats.grid import Grid
from kgcomplete.formats.headers import headings, top_rows
from kgcomplete.formats.json_reader import read_json
from kgcomplete.formats.rule_text import NamedRule, parse_body, parse_rule
from kgcomplete.formats.verdicts import TRUE, VERDICT_COLUMN, Verdict, read_marks
from kgcomplete.graph.results import RuleKind

_TRUTH = {"true": True, "1": True, "false": False, "0": False, "": False}


def read_rule_lines(file: File, lines: list[str]) -> list[NamedRule]:
    """One rule a line; `#` starts a line of comment."""
    rules = []
    for number, line in enumerate(map(str.strip, lines), start=1):
        try:
            if line and not line.startswith("#"):
                rules.append(parse_rule(line))
        except ValueError as error:
            raise file.error(str(error), number) from error
    return rules


def rule_header(grid: Grid) -> int | None:
    """The header row, if this is a table of rules."""
    rows = top_rows(grid.filled())
    if "kind" in grid.texts:  # Sorting may have moved the header far down.
        rows += np.flatnonzero(grid.column(3) == grid.texts.index("kind"))[:1].tolist()
    return next((r for r in rows if {"body", "head", "kind"} <= set(headings(grid.row(r)))), None)


def read_rule_table(file: File, grid: Grid, header: int) -> list[NamedRule]:
    """Every rule in the table."""
    return [_rule_in(file, grid, header, row) for row in _rule_rows(grid, header)]


def read_rule_verdicts(file: File, grid: Grid, header: int) -> list[Verdict]:
    """The rules that are marked true or false."""
    names = headings(grid.row(header))
    if VERDICT_COLUMN not in names:
        return []
    rows, lines = np.array(_rule_rows(grid, header), dtype=np.int64), grid.lines()
    marks = read_marks(file, grid, rows, names.index(VERDICT_COLUMN))
    return [
        Verdict(_rule_in(file, grid, header, row), mark == TRUE, file, int(lines[row]))
        for row, mark in zip(rows.tolist(), marks.tolist(), strict=True)
        if mark
    ]


def _rule_rows(grid: Grid, header: int) -> list[int]:
    """All below the header. Above it there are titles, or rules after sorting."""
    names = headings(grid.row(header))
    kinds = grid.column(names.index("kind"))
    return [
        row
        for row in np.flatnonzero(grid.filled()).tolist()
        if (row > header or grid.texts[kinds[row]] in list(RuleKind))
        and headings(grid.row(row)) != names
    ]


def _rule_in(file: File, grid: Grid, header: int, row: int) -> NamedRule:
    try:
        return _rule_of(dict(zip(headings(grid.row(header)), grid.row(row), strict=False)))
    except ValueError as error:
        raise file.error(str(error), grid.line(row)) from error


def read_rule_json(file: File) -> list[NamedRule] | None:
    """The rules in a JSON list of records; None for other JSON."""
    records = read_json(file)
    if not isinstance(records, list) or not all(
        isinstance(r, dict) and "body" in r for r in records
    ):
        return None
    rules = []
    for number, record in enumerate(records, start=1):
        try:
            rules.append(_rule_of(record))
        except ValueError as error:
            raise file.error(f"rule {number}: {error}") from error
    return rules


def _rule_of(record: Mapping[str, Any]) -> NamedRule:
    body, head = record.get("body"), record.get("head")
    if not (body and head and isinstance(body, str) and isinstance(head, str)):
        raise ValueError("a rule needs a body and a head")
    kind = str(record.get("kind", "")).strip().lower()
    if kind not in list(RuleKind):
        raise ValueError(f"the kind is '{excerpt(kind)}', not one of {', '.join(RuleKind)}")
    if kind == RuleKind.CHAIN:
        return NamedRule(head, parse_body(body), RuleKind.CHAIN)
    inverse = str(record.get("inverse", "")).strip().lower()
    if inverse not in _TRUTH:
        raise ValueError(f"inverse is '{excerpt(inverse)}', not true or false")
    inverted = _TRUTH[inverse] or kind in (RuleKind.INVERSE, RuleKind.SYMMETRIC)
    return NamedRule(head, [(body, inverted)], RuleKind(kind))
