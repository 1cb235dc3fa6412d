"""From the cells of a table to facts."""

import re
from collections.abc import Callable
from itertools import compress
from unicodedata import normalize

import numpy as np

from kgcomplete.formats.cells import cell_of, literal_of
from kgcomplete.formats.files import File, excerpt
from kgcomplete.formats.grid import Grid
from kgcomplete.formats.headers import Layout, find_layout, headings, opening_remarks
from kgcomplete.formats.options import ReadOptions
from kgcomplete.formats.statements import Statements, in_default_graph, used_terms
from kgcomplete.formats.verdicts import (
    FALSE,
    TRUE,
    VERDICT_COLUMN,
    Verdict,
    holds_other_words,
    read_marks,
)
from kgcomplete.graph.arrays import Bools, Ints
from kgcomplete.graph.results import Origin

FINDING_COLUMNS = ("subject", "predicate", "object", "confidence", "origin")
_ROLES = FINDING_COLUMNS[:3]
_ORIGINS = [origin.name.lower() for origin in Origin]
_KNOWN = _ORIGINS[: Origin.PREDICTED]
_NUMBER = re.compile(r"[01]([.,]\d+)?")


def read_table(
    file: File, grid: Grid, options: ReadOptions, term_of: Callable[[str], str]
) -> Statements:
    """The facts of a table, with `term_of` giving the term for each name."""
    rows, cells, layout = fact_rows(file, grid, options)
    texts = grid.texts
    is_name = np.zeros(len(texts), dtype=bool)
    is_name[cells[:, :2]] = True  # a literal can only be an object
    terms = [""] * len(texts)
    spellings: dict[str, str] = {}
    for cell in used_terms(cells, len(texts)).tolist():
        text = texts[cell]
        may_be_literal = text[0] == '"' and not is_name[cell]
        term = terms[cell] = (may_be_literal and literal_of(text)) or term_of(text)
        if term[1:-1] != options.base + text and cell_of(term, options.base) != text:
            spellings[term] = min(text, spellings.get(term, text))
    _check_lookalikes(file, list(compress(texts, terms)))
    statements = Statements(terms, in_default_graph(cells), spellings=spellings)
    statements.guessed = _guessed(grid, layout)[rows]
    if (column := _verdict_column(grid, layout, rows)) is not None:
        marks, origin = read_marks(file, grid, rows, column), _origin_column(grid, layout)
        is_known, is_ours = (_is(grid, origin, *kinds)[rows] for kinds in (_KNOWN, _ORIGINS))
        statements.guessed = (marks == FALSE) | ~(is_known | (marks == TRUE))
        marked = np.column_stack([cells, marks, grid.lines()[rows], is_ours])[marks != 0]
        statements.verdicts = [
            Verdict((terms[s], terms[p], terms[o]), mark == TRUE, file, line, bool(was_offered))
            for s, p, o, mark, line, was_offered in marked.tolist()
        ]
    for subject, predicate, object_ in cells[~statements.guessed][:1]:
        statements.first_fact = (texts[subject], texts[predicate], texts[object_])
    return statements


def fact_rows(file: File, grid: Grid, options: ReadOptions) -> tuple[Ints, Ints, Layout]:
    """The rows that hold facts, their three cells, and the layout that says so."""
    filled = grid.filled()
    remarks = opening_remarks(grid, filled) if options.header is not False else []
    for row in [row for row in remarks if filled[row] >= 3][:1]:
        file.note(f"took line {grid.line(row)} for a comment; --no-header makes it a fact")
    filled[remarks] = 0
    layout = find_layout(file, grid, filled, options)
    cells = np.column_stack([grid.column(position) for position in layout.columns])
    is_fact = (filled > 0) & ~_repeats_header(grid, cells, layout)
    if layout.header is not None:
        is_fact[: layout.header] = False
    for row in np.flatnonzero(is_fact & (filled == 1)).tolist():
        is_fact[row] = not grid.row(row)[0].startswith("#")
    if layout.header is None and (filled >= 3).any():
        titles = np.flatnonzero(is_fact[: np.argmax(is_fact & (filled > 1))])
        if len(titles):
            file.note(f"took '{excerpt(max(grid.row(titles[0])))}' for a title, not a fact")
            is_fact[titles] = False
    rows = np.flatnonzero(is_fact)
    cells = cells[rows]
    for place, role in np.argwhere(cells == 0)[:1]:
        advice = "a fact has three cells, parted by tabs, commas or semicolons"
        raise file.error(f"the row has no {_ROLES[role]}; {advice}", grid.line(rows[place]))
    if options.columns is None:
        _check_extra_cells(file, grid, filled, rows, layout)
    return rows, cells, layout


def _repeats_header(grid: Grid, cells: Ints, layout: Layout) -> Bools:
    """Files that were joined or sorted have a header among their rows."""
    if layout.header is not None:
        return np.asarray((cells == cells[layout.header]).all(axis=1))
    return _is(grid, 0, "subject") & _is(grid, 4, "origin")


def _is(grid: Grid, column: int, *texts: str) -> Bools:
    """The rows that have one of the texts in a column."""
    return np.isin(grid.column(column), [grid.texts.index(t) for t in texts if t in grid.texts])


def _headings(grid: Grid, layout: Layout) -> list[str]:
    return headings(grid.row(layout.header)) if layout.header is not None else []


def _origin_column(grid: Grid, layout: Layout) -> int:
    names = _headings(grid, layout)
    return (names if "origin" in names else FINDING_COLUMNS).index("origin")


def _verdict_column(grid: Grid, layout: Layout, rows: Ints) -> int | None:
    """Where a table that went out for review has its marks, even if its header has moved."""
    if layout.header is None:
        last = len(FINDING_COLUMNS)
        is_ours = _is(grid, _origin_column(grid, layout), *_ORIGINS)[rows].all()
        return last if is_ours and grid.column(last).any() else None
    names = _headings(grid, layout)
    if VERDICT_COLUMN not in names or (column := names.index(VERDICT_COLUMN)) in layout.columns:
        return None
    is_review = "origin" in names or "confidence" in names
    return column if is_review or not holds_other_words(grid, rows, column) else None


def _guessed(grid: Grid, layout: Layout) -> Bools:
    """The rows that our own output marks as predicted, even if its header was cut off."""
    guessed = _is(grid, _origin_column(grid, layout), "predicted")
    if "origin" in _headings(grid, layout):
        return guessed
    confidences = grid.column(3)[guessed]
    guessed[guessed] = [bool(_NUMBER.fullmatch(grid.texts[cell])) for cell in confidences]
    return guessed


def _check_extra_cells(file: File, grid: Grid, filled: Ints, rows: Ints, layout: Layout) -> None:
    """Cells that no heading accounts for may be a name split at its comma."""
    if layout.header is not None:
        width = len(grid.row(layout.header))
    elif _verdict_column(grid, layout, rows) is not None:
        return
    else:
        width = int(filled[rows].min()) if len(rows) else 3
    wider = rows[filled[rows] > width]
    if len(wider) and grid.delimiter != "\t":
        cause = f"the row has {filled[wider[0]]} cells where others have {width}"
        advice = f"quote names that hold '{grid.delimiter}', or choose three with --columns"
        raise file.error(f"{cause}; {advice}", grid.line(wider[0]))
    is_ours = width == len(FINDING_COLUMNS) and _is(grid, 4, *_ORIGINS)[rows].all()
    if (len(wider) or (layout.header is None and width > 3)) and not is_ours:
        file.note("some rows have extra cells, which are left out; --columns chooses others")


def _check_lookalikes(file: File, names: list[str]) -> None:
    """Names stay as written, so a difference that nobody can see is worth a warning."""
    odd = [name for name in names if name != normalize("NFKC", name).strip()]
    known = set(names) if odd else set()
    odd = [name for name in odd if name != name.strip() or normalize("NFKC", name) in known]
    if odd:
        cause = "have outer spaces or differ from another only in Unicode form"
        file.note(f"{len(odd):,} name(s) {cause}, and stay as written: '{excerpt(odd[0])}'")
