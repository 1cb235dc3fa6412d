"""A sorted map of integers that is cheap to grow and free to roll back."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from kgcomplete.graph.arrays import Bools, Ints, find, run_starts, spread
from kgcomplete.logic import limits

ABSENT = np.iinfo(np.int64).max


class Entries(NamedTuple):
    """Keys, each with a value. Of two values for one key, the lower counts."""

    keys: Ints
    values: Ints

    @staticmethod
    def alike(keys: Ints, value: int = 0) -> "Entries":
        """Keys with one value, which then takes no memory."""
        return Entries(keys, np.broadcast_to(np.int64(value), keys.shape))

    @staticmethod
    def merge(parts: Iterable["Entries"]) -> "Entries":
        """The distinct keys of all parts, sorted, each with its lowest value."""
        filled = [part for part in parts if len(part.keys)]
        if not filled:
            return NO_ENTRIES
        keys, first = np.concatenate([part.keys for part in filled]), int(filled[0].values[0])
        if all((part.values == first).all() for part in filled):
            keys.sort()  # In place: fresh memory costs more than the sorting does.
            repeats = np.flatnonzero(keys[1:] == keys[:-1])
            return Entries.alike(np.delete(keys, repeats) if len(repeats) else keys, first)
        order = np.argsort(keys)
        keys, values = keys[order], np.concatenate([part.values for part in filled])[order]
        starts = run_starts(keys)
        return Entries(keys[starts], np.minimum.reduceat(values, starts))

    def take(self, rows: Ints | Bools | slice) -> "Entries":
        """Some of the entries."""
        if len(self.keys) and self.values.strides == (0,):
            return Entries.alike(self.keys[rows], int(self.values[0]))
        return Entries(self.keys[rows], self.values[rows])

    def batches(self, costs: Ints) -> Iterator["Entries"]:
        """The entries that cost anything, a bounded amount at a time."""
        return map(self.take, limits.costly_rows(costs))

    def between(self, low: int, high: int) -> "Entries":
        """Of sorted entries, those with `low <= key < high`."""
        return self.take(slice(*self.keys.searchsorted([low, high])))


NO_ENTRIES = Entries.alike(np.empty(0, dtype=np.int64))


@dataclass(frozen=True)
class Ledger:
    """A few sorted runs of falling size, so that a small addition never moves the bulk."""

    runs: tuple[Entries, ...] = ()

    def plus(self, entries: Entries) -> "Ledger":
        """A ledger that also has these entries, which are sorted and distinct."""
        if not len(entries.keys):
            return self
        runs, merged, size = list(self.runs), [entries], len(entries.keys)
        while runs and len(runs[-1].keys) < 3 * size:
            merged.append(runs.pop())
            size += len(merged[-1].keys)
        return Ledger((*runs, Entries.merge(merged) if len(merged) > 1 else entries))

    def entries(self) -> Entries:
        """Everything, sorted."""
        return self.runs[0] if len(self.runs) == 1 else Entries.merge(self.runs)

    def get(self, keys: Ints) -> Ints:
        """The value of each key, or `ABSENT`."""
        values = np.full(len(keys), ABSENT)
        for run in self.runs:
            rows = find(run.keys, keys)
            hits = np.flatnonzero(rows >= 0)
            values[hits] = np.minimum(values[hits], run.values[rows[hits]])
        return values

    def count_ranges(self, lows: Ints, width: int) -> Ints:
        """How many entries `ranges` gives for each of `lows`."""
        counts = np.zeros(len(lows), dtype=np.int64)
        for run in self.runs:
            counts += run.keys.searchsorted(lows + width) - run.keys.searchsorted(lows)
        return counts

    def ranges(self, lows: Ints, width: int) -> tuple[Ints, Entries]:
        """The entries with `low <= key < low + width`, each with the position of its `low`."""
        parts = [(lows[:0], lows[:0], lows[:0])]
        for run in self.runs:
            starts = run.keys.searchsorted(lows)
            counts = run.keys.searchsorted(lows + width) - starts
            if counts.any():
                owner, rows = spread(starts, counts)
                parts.append((owner, run.keys[rows], run.values[rows]))
        owners, keys, values = map(np.concatenate, zip(*parts, strict=True))
        return owners, Entries(keys, values)
