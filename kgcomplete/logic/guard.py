"""Tests of new triples against the constraints and a closed graph."""

import numpy as np

from kgcomplete.graph.arrays import Bools, Ints, find, run_starts
from kgcomplete.graph.triples import TripleSet
from kgcomplete.logic.claims import Claims, Constraints
from kgcomplete.logic.ledger import ABSENT, Entries, Ledger

_CONTESTED = -1


class Guard:
    """The slots that a closed graph claims, indexed once.

    A withheld type still claims its slot, since the facts that need it are in the graph. Where the
    graph already claims several values for a slot, only the values that it holds add nothing.
    """

    def __init__(self, constraints: Constraints, closed: Ints) -> None:
        self._constraints = constraints
        self._closed = closed
        if not constraints:
            return
        self._names = constraints.names(closed)
        parts = [part.distinct() for part in constraints.claims(closed, self._names, implied=True)]
        needed = Claims.join([*parts, constraints.denials(self._names)]).distinct()
        values = np.where(needed.contested(), _CONTESTED, needed.values)
        self._slots = Ledger().plus(Entries.merge([Entries(needed.slots, values)]))
        self._contested = needed.slots[values == _CONTESTED]
        held = Claims.join(constraints.claims(closed, self._names, implied=False))
        held = held.take(find(self._contested, held.slots) >= 0)
        self._tolerated = TripleSet(self._as_rows(held))

    def breaks(self, candidates: Ints) -> Bools:
        """Which candidates, each alone with what needs no second premise, add a violation."""
        broken = np.zeros(len(candidates), dtype=bool)
        if not self._constraints:
            return broken
        for claims in self._constraints.claims(candidates, self._names, implied=True):
            opposed, free = self._compare(claims)
            broken[opposed] = True
            broken[free.owners[free.contested_alone()]] = True
        broken[broken] = ~among(self._closed, candidates[broken])
        return broken

    def compatible(self, candidates: Ints) -> Bools:
        """Which candidates remain if each in turn is kept unless it clashes with those kept."""
        kept = np.ones(len(candidates), dtype=bool)
        opposed, free = self._compare(self._claims(candidates))
        kept[opposed] = False
        free = free.take(kept[free.owners] & free.contested())
        owners, slots, values = free.take(np.argsort(free.owners, kind="stable"))
        starts = run_starts(owners).tolist()
        wishes = list(zip(slots.tolist(), values.tolist(), strict=True))
        taken: dict[int, int] = {}
        for start, stop in zip(starts, [*starts[1:], len(owners)], strict=False):
            if all(taken.get(slot, value) == value for slot, value in wishes[start:stop]):
                taken.update(wishes[start:stop])
            else:
                kept[owners[start]] = False
        return kept

    def reserve(self, triples: Ints, ranks: Ints) -> int:
        """Add triples by rising rank, up to the first rank that brings a violation.

        Returns that rank, or `ABSENT` if all were added.
        """
        opposed, free = self._compare(self._claims(triples))
        free = free.take(np.lexsort((ranks[free.owners], free.slots)))
        starts = run_starts(free.slots)
        first_values = np.repeat(free.values[starts], np.diff(starts, append=len(free.slots)))
        latecomers = free.owners[free.values != first_values]
        breach = int(ranks[np.concatenate([opposed, latecomers])].min(initial=ABSENT))
        added = free.take(starts[ranks[free.owners[starts]] < breach])
        self._slots = self._slots.plus(Entries(added.slots, added.values))
        return breach

    def _claims(self, triples: Ints) -> Claims:
        return Claims.join(self._constraints.claims(triples, self._names, implied=True))

    def _compare(self, claims: Claims) -> tuple[Ints, Claims]:
        """The owners of claims that the graph opposes, and the claims on slots still free."""
        current = self._slots.get(claims.slots)
        opposed = (current != ABSENT) & (current != claims.values)
        on_contested = np.flatnonzero(current == _CONTESTED)
        opposed[on_contested] = ~self._tolerated.contains(self._as_rows(claims.take(on_contested)))
        return claims.owners[opposed], claims.take(current == ABSENT)

    def _as_rows(self, claims: Claims) -> Ints:
        """Claims on contested slots, in the shape of triples."""
        slots = find(self._contested, claims.slots)
        return np.column_stack([slots, np.zeros_like(slots), claims.values])


def among(triples: Ints, few: Ints) -> Bools:
    """Which of a few triples are among many, without sorting the many."""
    for column in (0, 2) if len(few) else ():
        triples = triples[np.isin(triples[:, column], few[:, column], kind="table")]
    return TripleSet(triples if len(few) else few).contains(few)
