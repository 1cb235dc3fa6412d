"""What one source states, before all sources share a vocabulary."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import chain, count
from typing import TYPE_CHECKING

import numpy as np

from kgcomplete.graph.arrays import Bools, Ints
from kgcomplete.graph.source import DEFAULT_GRAPH

if TYPE_CHECKING:
    from kgcomplete.formats.rule_text import NamedRule
    from kgcomplete.formats.verdicts import Verdict


class Interner:
    """Numbers texts as they first come, with no Python call for each."""

    def __init__(self) -> None:
        self._numbers: dict[str, int] = defaultdict(count().__next__)

    def of(self, texts: Iterable[str]) -> Ints:
        """The number of each text."""
        return np.fromiter(map(self._numbers.__getitem__, texts), dtype=np.int64)

    def texts(self) -> list[str]:
        """The texts so far, each at its number."""
        return list(self._numbers)


def in_default_graph(triples: Ints) -> Ints:
    """The triples as quads."""
    return np.column_stack([triples, np.full(len(triples), DEFAULT_GRAPH)])


def renumbered(quads: Ints, numbers: Ints) -> Ints:
    """The quads with each term under its new number."""
    return np.append(numbers, DEFAULT_GRAPH)[quads]  # the default graph's -1 picks the last entry


def distinct_quads(quads: Ints) -> Ints:
    """The quads in order, each once."""
    quads = quads[np.lexsort(quads.T[::-1])]
    return quads[np.diff(quads, axis=0, prepend=DEFAULT_GRAPH - 1).any(axis=1)]


def used_terms(quads: Ints, term_count: int) -> Ints:
    """The terms that occur in the quads, in order."""
    is_used = np.zeros(term_count + 1, dtype=bool)
    is_used[quads] = True
    return np.flatnonzero(is_used[:-1])


@dataclass
class Statements:
    """Quads in input order, as positions in a list of terms that may have repeats and extras."""

    terms: list[str]
    quads: Ints
    prefixes: dict[str, str] = field(default_factory=dict)
    spellings: dict[str, str] = field(default_factory=dict)
    untidy: set[str] = field(default_factory=set)
    """The invalid IRIs, as written."""
    guessed: Bools | None = None
    """In a table of ours, the rows that are predicted and not accepted, or rejected."""
    first_fact: tuple[str, str, str] | None = None
    verdicts: "list[Verdict] | None" = None
    """In a table with a verdict column, the marked rows."""
    rules: "list[NamedRule]" = field(default_factory=list)
    """The rules that the quads state, if the source wrote them as rules."""

    @staticmethod
    def of(triples: Iterable[tuple[str, str, str]]) -> "Statements":
        """From triples of terms."""
        interner = Interner()
        numbers = interner.of(chain.from_iterable(triples)).reshape(-1, 3)
        return Statements(interner.texts(), in_default_graph(numbers))
