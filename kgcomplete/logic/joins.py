"""Following steps through indexed triples, in batches of bounded size.

Every triple has a rank, and a path has the highest rank of its triples. Of several paths between
two ends the lowest rank counts, which makes a join the product of the (min, max) semiring.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from kgcomplete.graph.arrays import Bools, Ints, distinct, matches, run_starts
from kgcomplete.graph.results import Step
from kgcomplete.logic import limits
from kgcomplete.logic.ledger import Entries, Ledger
from kgcomplete.logic.packing import Packing, TripleKeys

_WORTH_A_MATRIX = 5_000


@dataclass(frozen=True)
class Index:
    """Ranked triples by subject and, for the relations that need it, by object."""

    keys: TripleKeys
    two_way: Bools
    """For each of `keys.relations`, whether it can be followed backwards."""
    forward: Ledger = field(default_factory=Ledger)
    backward: Ledger = field(default_factory=Ledger)

    def plus(self, triples: Entries) -> "Index":
        """An index that also has these triples, which are sorted and distinct."""
        keys, ranks = triples.take(self.two_way[self.keys.groups(triples.keys)])
        mirrored = Entries.merge([Entries(self.keys.swapped(keys), ranks)])
        return replace(
            self, forward=self.forward.plus(triples), backward=self.backward.plus(mirrored)
        )

    def degrees(self, step: Step, nodes: Ints) -> Ints:
        """How many rows `follow` gives for each node."""
        ledger, lows = self._rows(step, nodes)
        return ledger.count_ranges(lows, self.keys.span)

    def follow(self, step: Step, nodes: Ints) -> tuple[Ints, Ints, Ints]:
        """For each way to take the step: the position in `nodes`, the node reached, the rank."""
        ledger, lows = self._rows(step, nodes)
        owner, found = ledger.ranges(lows, self.keys.span)
        return owner, found.keys & (self.keys.span - 1), found.values

    def _rows(self, step: Step, nodes: Ints) -> tuple[Ledger, Ints]:
        lows = self.keys.pack(self.keys.group_of(step.relation), nodes, 0)
        return self.backward if step.inverted else self.forward, lows


class Hop(NamedTuple):
    """A step to take in an index, from the second end of a pair or else from its first."""

    source: Index
    step: Step
    from_first: bool = False


def walk(pairs: Entries, hops: Sequence[Hop]) -> Iterator[tuple[Entries, bool]]:
    """Move the ends of pairs (keys of group 0) along the hops.

    Yields each batch on the way, and whether it has taken the last hop.
    """
    stack = [_hop(pairs, hops[0])]
    while stack:
        batch = next(stack[-1], None)
        if batch is None:
            stack.pop()
        elif len(batch.keys):
            arrived = len(stack) == len(hops)
            yield batch, arrived
            if not arrived:
                stack.append(_hop(batch, hops[len(stack)]))


def _hop(pairs: Entries, hop: Hop) -> Iterator[Entries]:
    packing = hop.source.keys
    fixed, moving = packing.ends(pairs.keys)[:: -1 if hop.from_first else 1]
    degrees = hop.source.degrees(hop.step, moving)
    rows = np.flatnonzero(degrees)
    if hop.from_first:
        rows = rows[np.argsort(fixed[rows])]
    for part in limits.costly_rows(degrees[rows]):
        batch = rows[part]
        middles = distinct(moving[batch])
        left = (fixed[batch], middles.searchsorted(moving[batch]), pairs.values[batch])
        right = hop.source.follow(hop.step, middles)
        keys, ranks = _product(packing, left, right, int(degrees[batch].sum()))
        yield Entries.merge([Entries(packing.swapped(keys) if hop.from_first else keys, ranks)])


def _product(
    packing: Packing, left: tuple[Ints, Ints, Ints], right: tuple[Ints, Ints, Ints], paths: int
) -> Entries:
    """Join (start, middle, rank) rows, grouped by start, with (middle, end, rank) rows."""
    starts, left_middles, left_ranks = left
    right_middles, ends, right_ranks = right
    rank = max(left_ranks.max(), right_ranks.max())
    if left_ranks.min() == rank and paths > max(_WORTH_A_MATRIX, 2 * (len(starts) + len(ends))):
        # All paths rank alike and many may coincide: a boolean product never lists them.
        firsts, width = run_starts(starts), int(left_middles.max()) + 1
        ones = np.ones(max(len(starts), len(ends)), dtype=bool)
        into = csr_array((ones[: len(starts)], left_middles, np.append(firsts, len(starts))))
        out_of = csr_array((ones[: len(ends)], (right_middles, ends)), (width, packing.span))
        product = into @ out_of
        sources = np.repeat(starts[firsts], np.diff(product.indptr))
        return Entries.alike(packing.pack(0, sources, product.indices.astype(np.int64)), rank)
    order = np.argsort(right_middles, kind="stable")
    rows, columns = matches(right_middles[order], left_middles)
    keys = packing.pack(0, starts[rows], ends[order][columns])
    return Entries(keys, np.maximum(left_ranks[rows], right_ranks[order][columns]))
