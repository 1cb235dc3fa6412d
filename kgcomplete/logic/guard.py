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
    graph already claims several values for a slot, claiming one of them again adds nothing: a new
    fact may need a type that is withheld already, but may not state it.
    """

    def __init__(self, constraints: Constraints, closed: Ints) -> None:
        self._constraints = constraints
        if not constraints:
            return
        self._names = constraints.names(closed)
        parts = [part.distinct() for part in constraints.claims(closed, self._names, implied=True)]
        needed = Claims.join([*parts, constraints.denials(self._names)]).distinct()
        contested = needed.contested()
        values = np.where(contested, _CONTESTED, needed.values)
        self._slots = Ledger().plus(Entries.merge([Entries(needed.slots, values)]))
        self._contested = needed.slots[contested]
        held = Claims.join(constraints.claims(closed, self._names, implied=False))
        self._held = held.take(find(self._contested, held.slots) >= 0).distinct()
        rows = [self._as_rows(needed.take(contested), False), self._as_rows(self._held, True)]
        self._tolerated = TripleSet(np.concatenate(rows))

    def breaks(self, candidates: Ints) -> Bools:
        """Which candidates, each alone with what needs no second premise, add a violation."""
        broken = np.zeros(len(candidates), dtype=bool)
        if not self._constraints:
            return broken
        for claims in self._constraints.claims(candidates, self._names, implied=True):
            opposed, free = self._compare(claims, candidates)
            broken[opposed] = True
            broken[free.owners[free.contested_alone()]] = True
        return broken

    def compatible(self, candidates: Ints) -> Bools:
        """Which candidates remain if each in turn is kept unless it clashes with those kept."""
        kept = np.ones(len(candidates), dtype=bool)
        opposed, free = self._compare(self._claims(candidates), candidates)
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
        opposed, free = self._compare(self._claims(triples), triples)
        free = free.take(np.lexsort((ranks[free.owners], free.slots)))
        starts = run_starts(free.slots)
        first_values = np.repeat(free.values[starts], np.diff(starts, append=len(free.slots)))
        latecomers = free.owners[free.values != first_values]
        breach = int(ranks[np.concatenate([opposed, latecomers])].min(initial=ABSENT))
        added = free.take(starts[ranks[free.owners[starts]] < breach])
        self._slots = self._slots.plus(Entries(added.slots, added.values))
        return breach

    def vet(self, types: Ints) -> Bools:
        """Which types from a domain or range are not in a clash that the graph has already."""
        allowed, claims = np.ones(len(types), dtype=bool), self._claims(types)
        contested = find(self._contested, claims.slots) >= 0
        allowed[claims.owners[claims.unsettled(self._held, contested)]] = False
        return allowed

    def _claims(self, triples: Ints) -> Claims:
        return Claims.join(self._constraints.claims(triples, self._names, implied=True))

    def _compare(self, claims: Claims, triples: Ints) -> tuple[Ints, Claims]:
        """The owners of claims that the graph opposes, and the claims on slots still free."""
        current = self._slots.get(claims.slots)
        opposed = (current != ABSENT) & (current != claims.values)
        again = claims.take(current == _CONTESTED)
        must_be_held = self._constraints.state_types(triples[again.owners, 1])
        tolerated = self._tolerated.contains(self._as_rows(again, must_be_held))
        opposed[current == _CONTESTED] = ~tolerated
        return claims.owners[opposed], claims.take(current == ABSENT)

    def _as_rows(self, claims: Claims, held: Bools | bool) -> Ints:
        """Claims on contested slots, in the shape of triples."""
        slots = find(self._contested, claims.slots)
        return np.column_stack([slots, np.zeros_like(slots) + held, claims.values])


def among(triples: Ints, few: Ints) -> Bools:
    """Which of a few triples are among many, without sorting the many."""
    for column in (0, 2) if len(few) else ():
        triples = triples[np.isin(triples[:, column], few[:, column], kind="table")]
    return TripleSet(triples if len(few) else few).contains(few)
