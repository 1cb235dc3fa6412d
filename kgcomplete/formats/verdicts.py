"""The marks that a person puts in the verdict column of a table."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from kgcomplete.formats.files import File, excerpt
from kgcomplete.formats.grid import Grid
from kgcomplete.formats.rule_text import NamedRule
from kgcomplete.graph.arrays import Ints, distinct

VERDICT_COLUMN = "verdict"
TRUE, UNDECIDED, FALSE = 1, 0, -1
_MARKS = {
    **dict.fromkeys(["true", "t", "yes", "y", "x", "1", "1.0", "1,0", "✓", "✔", "ok"], TRUE),
    **dict.fromkeys(["correct", "right", "accept", "accepted"], TRUE),
    **dict.fromkeys(["false", "f", "no", "n", "0", "0.0", "0,0"], FALSE),
    **dict.fromkeys(["incorrect", "wrong", "reject", "rejected"], FALSE),
    **dict.fromkeys(["", "?"], UNDECIDED),
}

Terms = tuple[str, str, str]


class Verdict(NamedTuple):
    """One marked row."""

    claim: Terms | NamedRule
    is_true: bool
    file: File
    line: int
    was_offered: bool = True
    """False for a row that a person typed, which may name something new."""


@dataclass(frozen=True)
class Verdicts:
    """Which triples and rules a person found true or false. They hold terms, as ids change."""

    triples: dict[Terms, bool] = field(default_factory=dict)
    rules: dict[NamedRule, bool] = field(default_factory=dict)

    @staticmethod
    def of(rows: Iterable[Verdict]) -> "Verdicts":
        """The verdicts of the rows, which must agree."""
        verdicts = Verdicts()
        first: dict[Terms | NamedRule, Verdict] = {}
        for row in rows:
            if (other := first.setdefault(row.claim, row)).is_true != row.is_true:
                cause = f"line {other.line} of {other.file.name} has the opposite verdict"
                raise row.file.error(f"{cause}; keep one of the two", row.line)
            if isinstance(row.claim, NamedRule):
                verdicts.rules[row.claim] = row.is_true
            else:
                verdicts.triples[row.claim] = row.is_true
        return verdicts

    def __or__(self, later: "Verdicts") -> "Verdicts":
        return Verdicts(self.triples | later.triples, self.rules | later.rules)

    def triples_found(self, is_true: bool) -> list[Terms]:
        """The accepted triples, or the rejected ones."""
        return [triple for triple, verdict in self.triples.items() if verdict == is_true]

    def rules_found(self, is_true: bool) -> list[NamedRule]:
        """The accepted rules, or the rejected ones."""
        return [rule for rule, verdict in self.rules.items() if verdict == is_true]


def read_marks(file: File, grid: Grid, rows: Ints, column: int) -> Ints:
    """`TRUE`, `UNDECIDED` or `FALSE` for each of the rows."""
    cells = grid.column(column)[rows]
    meaning = np.zeros(len(grid.texts), dtype=np.int64)
    for cell in distinct(cells).tolist():
        if (mark := _mark_of(grid.texts[cell])) is None:
            cause = f"the verdict '{excerpt(grid.texts[cell])}' is not understood"
            line = grid.line(rows[np.argmax(cells == cell)])
            raise file.error(f"{cause}; write true or false, or leave the cell empty", line)
        meaning[cell] = mark
    return meaning[cells]


def holds_other_words(grid: Grid, rows: Ints, column: int) -> bool:
    """Whether a column has texts and none is a mark, as in a table of court cases."""
    marks = {_mark_of(grid.texts[cell]) for cell in distinct(grid.column(column)[rows]).tolist()}
    return marks - {UNDECIDED} == {None}


def _mark_of(text: str) -> int | None:
    return _MARKS.get(text.strip().casefold())
