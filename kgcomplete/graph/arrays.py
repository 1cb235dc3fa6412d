"""The few array idioms that every join in the package is built from."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]
Floats = NDArray[np.floating[Any]]
Bools = NDArray[np.bool_]


def run_starts(keys: NDArray[Any]) -> Ints:
    """Where each run of equal values begins."""
    is_first = np.ones(len(keys), dtype=bool)
    is_first[1:] = keys[1:] != keys[:-1]
    return np.flatnonzero(is_first)


def distinct(keys: Ints) -> Ints:
    """Sorted distinct values; on integers, sorting is many times faster than `np.unique`'s hash."""
    ordered = np.sort(keys, axis=None)
    return ordered[run_starts(ordered)]


def find(sorted_keys: Ints, wanted: Ints) -> Ints:
    """The position of each wanted key, or -1."""
    if not len(sorted_keys):
        return np.full(np.shape(wanted), -1, dtype=np.int64)
    if sorted_keys[0] >= 0 and sorted_keys[-1] + 2 < np.size(wanted) // 2:
        # Small keys, such as ids, are found many times faster in a table.
        table = find(sorted_keys, np.arange(sorted_keys[-1] + 2))
        return table[np.clip(wanted, -1, len(table) - 1)]
    position = np.minimum(np.searchsorted(sorted_keys, wanted), len(sorted_keys) - 1)
    return np.where(sorted_keys[position] == wanted, position, -1)


def spread(starts: Ints, counts: Ints) -> tuple[Ints, Ints]:
    """Unroll the ranges `[start, start + count)`: for each element, its range and its position."""
    owner = np.repeat(np.arange(len(counts)), counts)
    shift = starts - (np.cumsum(counts) - counts)
    return owner, np.arange(len(owner)) + shift[owner]


def evenly(
    starts: Ints, counts: Ints, limit: int, random: np.random.Generator | None = None
) -> tuple[Ints, Ints, Floats]:
    """As `spread`, but up to `limit` evenly spaced positions a range, and how many each stands for.

    Each lies in the middle of its stretch or, with `random`, at an offset drawn for its range.
    """
    taken = np.minimum(counts, limit)
    owner, number = spread(np.zeros_like(taken), taken)
    stride = (counts / np.maximum(taken, 1))[owner]
    offset = 0.5 if random is None else random.random(len(counts))[owner]
    return owner, starts[owner] + ((number + offset) * stride).astype(np.int64), stride


def matches(sorted_keys: Ints, wanted: Ints) -> tuple[Ints, Ints]:
    """An equi-join: every pair (position in `wanted`, position in `sorted_keys`) of equal keys."""
    starts = np.searchsorted(sorted_keys, wanted, side="left")
    return spread(starts, np.searchsorted(sorted_keys, wanted, side="right") - starts)


def place_in_run(keys: NDArray[Any]) -> Ints:
    """0, 1, 2, ... within each run of equal values."""
    starts = run_starts(keys)
    return np.arange(len(keys)) - np.repeat(starts, np.diff(starts, append=len(keys)))


def batches(costs: NDArray[Any], budget: float) -> Iterator[slice]:
    """Consecutive slices that each cost about `budget`, so that memory stays bounded."""
    starts = run_starts((np.cumsum(costs) - costs) // budget)
    for start, stop in zip(starts, [*starts[1:], len(costs)], strict=False):
        yield slice(int(start), int(stop))


def groups(keys: Ints) -> Iterator[tuple[int, Ints]]:
    """Each distinct key with the positions that hold it."""
    order = np.argsort(keys, kind="stable")
    for members in np.split(order, run_starts(keys[order]))[1:]:
        yield int(keys[members[0]]), members
