"""Doing as much of a job as the time allows. With no deadline, the clock decides nothing."""

import math
import time
from collections.abc import Iterator


def part_of(deadline: float, share: float) -> float:
    """When that share of the time from now to the deadline is used up."""
    now = time.monotonic()
    return now + share * (deadline - now)


def paced(count: int, first: int, deadline: float) -> Iterator[slice]:
    """Slices of `range(count)`: the `first` items whatever the time, then as many as will fit."""
    done, size = 0, count if deadline == math.inf else first
    while True:
        started = time.monotonic()
        yield slice(done, min(done + size, count))
        now, done = time.monotonic(), done + size
        # Items differ in cost, so a pace is trusted only a few times as far as it was measured.
        size = int(size * min(0.9 * (deadline - now) / max(now - started, 1e-9), 8))
        if done >= count or size < first:
            return
