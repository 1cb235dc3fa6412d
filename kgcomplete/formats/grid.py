"""From the text of a table to its cells."""

import csv
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice, repeat
from typing import Any

import numpy as np

from kgcomplete.formats import limits
from kgcomplete.formats.files import File
from kgcomplete.formats.statements import Interner
from kgcomplete.graph.arrays import Ints

_SAMPLE_LINES = 50
_SAMPLE_WIDTH = 1000
_CELL_LINES = 100
_ROWS_AT_ONCE = 500  # few enough that the garbage collector never gets to see them
ENCLOSED = re.compile(r'"(?:[^"]|"")*+"')
_OPEN_QUOTE = re.compile(r'(?<![^\t])"(?:[^"\t]|"")*+(?![^\t])')
# What a spreadsheet would compute, and what would look like such a cell after escaping.
FORMULA = re.compile(r"(?![-+]\d+(\.\d+)?\Z)'*[-+=@\t\r]")
# In our own TSV, quotes are those of literals. A spreadsheet that saves it again drops the `.0`.
_OUR_ROW = re.compile(r"\t([01]\.\d+\t(stated|entailed|predicted)|confidence\torigin)$")


class Grid:
    """Rows of cells. A cell is a position in `texts`, and 0 is an empty one."""

    def __init__(self, rows: Iterable[list[str]], delimiter: str = "\t") -> None:
        self.delimiter = delimiter
        interner = Interner()
        cells, widths = [interner.of([""])], [1]
        remaining = iter(rows)
        while batch := list(islice(remaining, _ROWS_AT_ONCE)):
            widths += map(len, batch)
            cells.append(interner.of(chain.from_iterable(batch)))
        self.texts = interner.texts()
        self._cells = np.concatenate(cells)
        self._edges = np.cumsum(widths)

    def respell(self, texts: Iterable[str]) -> None:
        """Give each of `texts` a new spelling. A cell of only white space becomes empty."""
        interner = Interner()
        self._cells = interner.of(text if text.strip() else "" for text in texts)[self._cells]
        self.texts = interner.texts()

    def widths(self) -> Ints:
        """How many cells each row has."""
        return np.diff(self._edges)

    def filled(self) -> Ints:
        """How many cells of each row are not empty."""
        return np.diff(np.cumsum(self._cells > 0)[self._edges - 1])

    def column(self, position: int) -> Ints:
        """One cell of every row."""
        wanted = self._edges[:-1] + position
        return self._cells[np.where(wanted < self._edges[1:], wanted, 0)]

    def row(self, row: int) -> list[str]:
        """The texts of one row."""
        return [self.texts[cell] for cell in self._cells[self._edges[row] : self._edges[row + 1]]]

    def lines(self) -> Ints:
        """The line of the file on which each row starts."""
        breaks = np.fromiter(map(str.count, self.texts, repeat("\n")), dtype=np.int64)
        breaks_before = np.cumsum(breaks[self._cells])[self._edges[:-1] - 1]
        return np.arange(len(breaks_before)) + breaks_before + 1

    def line(self, row: int) -> int:
        """The line on which one row starts."""
        return int(self.lines()[row])


def read_grid(file: File, lines: list[str], format: str | None) -> Grid:
    """Split the lines of a file at tabs, commas or semicolons."""
    grid = _split(file, lines, format)
    for row in np.flatnonzero(grid.widths() > limits.COLUMNS)[:1].tolist():
        raise file.error(
            f"the row has more cells than the limit of {limits.COLUMNS:,}", grid.line(row)
        )
    return grid


def _split(file: File, lines: list[str], format: str | None) -> Grid:
    csv.field_size_limit(max(csv.field_size_limit(), limits.LINE_LENGTH))
    sample = list(islice(filter(str.strip, lines), _SAMPLE_LINES))
    delimiter = _delimiter(file, sample, format)
    if delimiter != "\t":
        grid = Grid(_csv_rows(file, lines, delimiter), delimiter)
        grid.respell(
            text[1:] if text[:1] == "'" and FORMULA.match(text) else text for text in grid.texts
        )
        return grid
    grid = Grid(map(str.split, lines, repeat("\t")))
    if all(map(_OUR_ROW.search, sample)):
        return grid
    if any(text[:1] == '"' and _OPEN_QUOTE.match(text) for text in grid.texts):
        grid = Grid(_rows_with_long_cells(lines))
    grid.respell(map(_unquoted, grid.texts))
    return grid


def _delimiter(file: File, sample: list[str], format: str | None) -> str:
    # Names often hold commas and hardly ever tabs, which no sniffer knows.
    tabbed = sum("\t" in line.strip() for line in sample)
    if tabbed > (len(sample) / 2 if format == "csv" else 0):
        return "\t"
    from clevercsv import Detector

    text = "\n".join(line[:_SAMPLE_WIDTH] for line in sample)
    dialect = Detector().detect(text, delimiters=["\t", ",", ";"], method="consistency")
    delimiter = dialect.delimiter if dialect and dialect.delimiter else ","
    if sample and all(line.count(",") > 1 and line.count(";") > 1 for line in sample):
        file.note(
            f"split at '{delimiter}', though each row has both ',' and ';'; TSV leaves no doubt"
        )
    return delimiter


def _csv_rows(file: File, lines: list[str], delimiter: str) -> Iterator[list[str]]:
    def reader() -> Any:
        ended = map(str.__add__, lines, repeat("\n"))
        return csv.reader(ended, delimiter=delimiter, skipinitialspace=True, strict=True)

    try:
        yield from reader()
    except csv.Error as error:
        rows, last_good_line = reader(), 0
        with suppress(csv.Error):
            for _ in rows:
                last_good_line = rows.line_num
        advice = "put the whole cell in quotes and double the quotes inside it"
        raise file.error(
            f"a quote is out of place ({error}); {advice}", last_good_line + 1
        ) from error


def _unquoted(text: str) -> str:
    is_enclosed = text[:1] == '"' and ENCLOSED.fullmatch(text)
    return text[1:-1].replace('""', '"') if is_enclosed else text


def _rows_with_long_cells(lines: list[str]) -> Iterator[list[str]]:
    """Tab rows in which a quoted cell may hold tabs and line ends.

    Lines that are whole rows as they stand are never joined: their quotes belong to names.
    """
    position = 0
    while position < len(lines):
        row, taken = lines[position].split("\t"), 1
        if _OPEN_QUOTE.search(lines[position]):
            ahead = lines[position : position + _CELL_LINES]
            reader = csv.reader((line + "\n" for line in ahead), delimiter="\t", strict=True)
            with suppress(csv.Error):
                cells = next(reader)
                spanned = ahead[: reader.line_num]
                is_broken = any(line and line.count("\t") < 2 for line in spanned)
                if len(cells) >= 3 and (len(spanned) == 1 or is_broken):
                    row, taken = [enclosed(cell) for cell in cells], len(spanned)
        yield row
        position += taken


def enclosed(text: str) -> str:
    """A cell in quotes, as a spreadsheet writes it."""
    return '"' + text.replace('"', '""') + '"'
