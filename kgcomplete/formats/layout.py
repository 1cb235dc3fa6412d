"""Turning arrays of ids into text, with one Python call for each distinct term."""

from collections.abc import Callable
from typing import Any, BinaryIO, NamedTuple

import numpy as np
from numpy.typing import NDArray

from kgcomplete.graph.arrays import Ints, distinct
from kgcomplete.graph.results import Findings, Origin

Texts = NDArray[np.object_]
Column = tuple[Texts, Ints]
"""Pieces of text, and which one each row takes."""

_ROWS_AT_ONCE = 20_000
_STEPS = 10_000


def texts(*pieces: str) -> Texts:
    """An array of the pieces."""
    return np.array(pieces, dtype=object)


def spell(ids: Ints, spelling: Callable[[int], Any]) -> Texts:
    """An array that holds, at each of `ids`, its spelling."""
    used = distinct(ids)
    table = np.full(used.max(initial=0) + 1, "", dtype=object)
    table[used] = np.fromiter(map(spelling, used.tolist()), dtype=object, count=len(used))
    return table


def write_rows(stream: BinaryIO, *columns: Column) -> None:
    """Write, row by row, the piece that each column has for it."""
    for start in range(0, len(columns[0][1]), _ROWS_AT_ONCE):
        pieces = [table[ids[start : start + _ROWS_AT_ONCE]] for table, ids in columns]
        stream.write("".join(np.column_stack(pieces).ravel().tolist()).encode())


def confidences(findings: Findings) -> Column:
    """Each confidence to four places. Rounding never makes a guess look certain."""
    most = np.where(findings.origin == Origin.PREDICTED, _STEPS - 1, _STEPS)
    steps = np.clip(np.rint(findings.confidence * _STEPS), 0, most).astype(np.int64)
    return spell(steps, lambda step: str(step / _STEPS)), steps


class Punctuation(NamedTuple):
    """What follows an object, by what comes after it."""

    next_object: str
    next_predicate: str
    next_subject: str
    end: str


def write_grouped(
    stream: BinaryIO,
    triples: Ints,
    subjects: Texts,
    predicates: Texts,
    objects: Texts,
    marks: Punctuation,
) -> None:
    """Write sorted triples, naming a subject once, and a predicate once for each subject."""
    new_subject = np.diff(triples[:, 0], prepend=-1) != 0
    new_predicate = new_subject | (np.diff(triples[:, 1], prepend=-1) != 0)
    following = np.append(new_subject.astype(np.int64) + new_predicate, 3)[1:]
    write_rows(
        stream,
        (np.append(subjects, texts("")), np.where(new_subject, triples[:, 0], -1)),
        (np.append(predicates, texts("")), np.where(new_predicate, triples[:, 1], -1)),
        (objects, triples[:, 2]),
        (texts(*marks), following),
    )
