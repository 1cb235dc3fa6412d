"""Rules as columns, since the whole ranking of a large graph has millions of rows."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, overload

import numpy as np
from numpy.typing import NDArray

from kgcomplete.graph.arrays import Bools, Ints
from kgcomplete.graph.numbering import Numbering
from kgcomplete.graph.results import CandidateRule, Rule, RuleKind, Step

KINDS = tuple(RuleKind)
TWO_WAY = (KINDS.index(RuleKind.EQUIVALENT), KINDS.index(RuleKind.INVERSE))
SORTABLE = ("angle", "imb", "support", "confidence", "pca_confidence", "new_triples", "score")
NO_STEP = -1
ROWS_PER_BATCH = 10_000

Rows = NDArray[np.void]


def new_rows(bodies: Ints, heads: Ints, kind: RuleKind, steps: int = 2) -> Rows:
    """Rows without figures. A body is a row of roles, and a head is a forward role."""
    counts = ("head", "support", "body_size", "new_triples")
    shares = ("angle", "imb", "confidence", "pca_confidence", "score")
    columns: list[Any] = [("body", np.int32, (steps,)), ("example", np.int32, (2,))]
    columns += [(name, np.int32) for name in counts] + [(name, np.float32) for name in shares]
    rows = np.zeros(len(heads), [*columns, ("kind", np.int8), ("doubtful", bool)])
    rows["body"] = NO_STEP
    rows["body"][:, : bodies.shape[1]] = bodies
    rows["head"], rows["kind"] = heads, KINDS.index(kind)
    rows["angle"] = rows["imb"] = np.nan
    return rows


def fill_counts(rows: Rows, support: NDArray[Any], size: Ints, answered: NDArray[Any]) -> None:
    """Set the figures that follow from how many of the body's pairs the head links, or could."""
    rows["support"], rows["body_size"], rows["new_triples"] = support, size, size - support
    rows["confidence"] = support / np.maximum(size, 1)
    rows["pca_confidence"] = support / np.maximum(answered, 1)


def has_kind(rows: Rows, kinds: Sequence[RuleKind]) -> Bools:
    """Which rows are of one of the kinds."""
    return np.isin(rows["kind"], [KINDS.index(kind) for kind in kinds])


def sorted_by(rows: Rows, column: str) -> Rows:
    """The smallest angle first, or the largest of any other column. Ties keep their order."""
    key = rows[column] if column == "angle" else -rows[column]
    return rows[np.argsort(key, kind="stable")]


def rules_of(rows: Rows, numbering: Numbering) -> list[Rule]:
    """What each row claims, in term ids; for a two-way row, the way that it is written."""
    relations = numbering.relations.tolist()
    return [
        Rule(
            relations[head // 2],
            tuple(Step(relations[role // 2], bool(role % 2)) for role in body if role != NO_STEP),
        )
        for body, head in zip(rows["body"].tolist(), rows["head"].tolist(), strict=True)
    ]


@dataclass(frozen=True, eq=False)
class RuleTable(Sequence[CandidateRule]):
    """Makes each `CandidateRule` only when it is read."""

    rows: Rows
    numbering: Numbering

    def __len__(self) -> int:
        return len(self.rows)

    @overload
    def __getitem__(self, index: int) -> CandidateRule: ...
    @overload
    def __getitem__(self, index: slice) -> "RuleTable": ...
    def __getitem__(self, index: int | slice) -> "CandidateRule | RuleTable":
        if isinstance(index, slice):
            return RuleTable(self.rows[index], self.numbering)
        return next(self._records(self.rows[[index]]))

    def __iter__(self) -> Iterator[CandidateRule]:
        for start in range(0, len(self), ROWS_PER_BATCH):
            yield from self._records(self.rows[start : start + ROWS_PER_BATCH])

    def _records(self, rows: Rows) -> Iterator[CandidateRule]:
        plain = ("support", "body_size", "confidence", "pca_confidence", "new_triples")
        for rule, kind, angle, imb, figures, example, score, doubtful in zip(
            rules_of(rows, self.numbering),
            *(rows[name].tolist() for name in ("kind", "angle", "imb")),
            rows[list(plain)].tolist(),
            self.numbering.entities[rows["example"]].tolist(),
            *(rows[name].tolist() for name in ("score", "doubtful")),
            strict=True,
        ):
            support, size, confidence, pca_confidence, new_triples = figures
            yield CandidateRule(
                rule,
                KINDS[kind],
                None if math.isnan(angle) else angle,
                None if math.isnan(imb) else imb,
                support,
                size,
                confidence,
                pca_confidence,
                new_triples,
                tuple(example) if size else None,
                score,
                doubtful,
            )
