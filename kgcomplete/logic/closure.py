"""The exact closure of a set of triples, less the derived types that would clash."""

from dataclasses import dataclass

import numpy as np

from kgcomplete.graph.arrays import Bools, Ints, distinct
from kgcomplete.graph.triples import no_triples, unique_triples
from kgcomplete.logic import limits
from kgcomplete.logic.claims import Claims, Constraints
from kgcomplete.logic.engine import Engine
from kgcomplete.logic.ledger import ABSENT, Entries
from kgcomplete.logic.program import Program
from kgcomplete.logic.schema import Schema


@dataclass(frozen=True)
class Closure:
    """What follows from some triples."""

    triples: Ints
    """The given triples and their consequences, in `unique_triples` order."""
    withheld: Ints
    """The types that a domain or range gives, but that are disjoint with another type."""


class Derivation:
    """One run of the engine from given triples."""

    def __init__(self, program: Program, constraints: Constraints | None, given: Ints) -> None:
        self._program = program
        self._constraints = constraints
        self._withheld = [no_triples()]
        self.engine = Engine(program, given)
        self.given = self.engine.entries(given)
        self.steps = self.engine.extend(self.given, self._vet)

    def withheld(self) -> Ints:
        """The types that were refused and did not follow in another way."""
        types = unique_triples(*self._withheld)
        return types[self.engine.facts.forward.get(self.engine.keys.encode(*types.T)) == ABSENT]

    def _vet(self, types: Ints) -> Bools:
        """Known types win over derived ones; derived ones that clash with each other all lose."""
        allowed = np.ones(len(types), dtype=bool)
        if not self._constraints:
            return allowed
        engine = self.engine
        bounds = engine.keys.bounds(self._program.type)
        known = Entries.merge(run.between(*bounds) for run in engine.facts.forward.runs)
        known_types = engine.keys.decode(known.keys)
        held = Claims.join(self._constraints.claims(known_types, None, implied=False)).distinct()
        wanted = Claims.join(self._constraints.claims(types, None, implied=True))
        allowed[wanted.owners[wanted.unsettled(held, wanted.contested())]] = False
        self._withheld.append(types[~allowed])
        return allowed


def close(
    program: Program, constraints: Constraints | None, schema: Schema, triples: Ints
) -> Closure:
    """The triples and all that the program derives from them and RDF output can hold."""
    if not len(program.relations):
        return Closure(_in_order(triples), no_triples())
    derivation = Derivation(program, constraints, triples)
    packing, given, withheld = derivation.engine.keys, derivation.given.keys, derivation.withheld()
    runs = derivation.engine.facts.forward.runs
    del derivation  # Its log and backward index are as large as the result.
    kept = [given]
    for run in runs:
        for start in range(0, len(run.keys), limits.BATCH):
            keys = run.keys[start : start + limits.BATCH]
            kept.append(keys[schema.is_derivable(packing.decode(keys))])
    return Closure(packing.decode(distinct(np.concatenate(kept))), withheld)


def _in_order(triples: Ints) -> Ints:
    """`unique_triples`, with no sorting and no copy if they are in that order already."""
    rises = np.zeros(max(len(triples) - 1, 0), dtype=bool)
    for column in (2, 0, 1):
        later, earlier = triples[1:, column], triples[:-1, column]
        rises = (later > earlier) | ((later == earlier) & rises)
    return triples if rises.all() else unique_triples(triples)
