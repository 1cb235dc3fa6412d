"""Which rows of a table are above its facts, and which columns hold them."""

import re
from typing import NamedTuple

import numpy as np

from kgcomplete.errors import UsageError
from kgcomplete.formats.files import File
from kgcomplete.formats.grid import Grid
from kgcomplete.formats.options import ReadOptions
from kgcomplete.graph.arrays import Ints

_HEADINGS = (
    "subject head source from subj src start entity1 node1 s h",
    "predicate relation relationship property pred rel edge label type p r",
    "object tail target to obj dst end entity2 node2 value o t",
)
_ENDINGS = ("", "id", "name", "iri", "uri", "entity", "node")
_SPELLINGS = [
    [word + end for word in role.split() for end in (_ENDINGS if len(word) > 1 else [""])]
    for role in _HEADINGS
]
_TITLE_ROWS = 10


class Layout(NamedTuple):
    """The columns of subject, predicate and object, and the row of the header if there is one."""

    columns: list[int]
    header: int | None


def headings(cells: list[str]) -> list[str]:
    """Header cells with case, spaces and punctuation aside."""
    return [re.sub(r"[\W_]", "", cell.casefold()) for cell in cells]


def top_rows(filled: Ints) -> list[int]:
    """The rows that could be a header: the first few with three cells or more."""
    return np.flatnonzero(filled >= 3)[:_TITLE_ROWS].tolist()


def opening_remarks(grid: Grid, filled: Ints) -> list[int]:
    """The rows at the top that start with `# `, whatever separators they hold, bar a header."""
    remarks = []
    for row in map(int, np.flatnonzero(filled)):
        cells = grid.row(row)
        if not cells[0].startswith("# ") or _by_role(headings(cells)):
            break
        remarks.append(row)
    return remarks


def find_layout(file: File, grid: Grid, filled: Ints, options: ReadOptions) -> Layout:
    """The layout that the options and the header give."""
    columns, wanted = _parse_columns(options.columns)
    rows = top_rows(filled)
    for row in rows if options.header is not False else ():
        names = headings(grid.row(row))
        found = _by_role(names)
        if wanted and set(wanted) <= set(names):
            return Layout((columns and found) or [names.index(name) for name in wanted], row)
        if not found or (wanted and not columns):
            continue
        has_words = len(names[found[0]]) > 1  # a lone `s p o` is more likely a fact
        if options.header or (row == rows[0] and (has_words or len(rows) > 1)):
            return Layout(columns or found, row)
        if has_words and "origin" not in names:
            cause = "this looks like a header, but a row above it looks like a fact"
            raise file.error(f"{cause}; say which with --header or --no-header", grid.line(row))
    if wanted and not columns:
        raise file.error(f"no header has the columns {options.columns}; check --columns")
    return Layout(columns or [0, 1, 2], rows[0] if options.header and rows else None)


def _by_role(names: list[str]) -> list[int] | None:
    """Where the usual headings for subject, predicate and object are, if all three are there."""
    found = [[names.index(word) for word in role if word in names] for role in _SPELLINGS]
    return [places[0] for places in found] if all(found) else None


def _parse_columns(spec: str | None) -> tuple[list[int] | None, list[str] | None]:
    """`--columns` as positions, as headings, or as both where it could be either."""
    if spec is None:
        return None, None
    words = headings(spec.split(",") if "," in spec else list(spec))
    if len(words) == len(set(words)) == 3 and all(re.fullmatch(r"[1-9]\d{0,5}", w) for w in words):
        return [int(word) - 1 for word in words], None
    columns = _by_role(words)
    if columns or ("," in spec and len(words) == len(set(words)) == 3):
        return columns, words if len(words) == 3 else None
    raise UsageError(
        f"--columns {spec} is not understood: give the order (subject,object,predicate or sop), "
        "or the numbers or headings of the subject, predicate and object columns"
    )
