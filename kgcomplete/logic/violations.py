"""The constraints that a closed graph breaks."""

from dataclasses import dataclass

import numpy as np

from kgcomplete.graph.arrays import Ints, run_starts
from kgcomplete.logic.axioms import ConstraintKind
from kgcomplete.logic.claims import DENIAL, Claims, Constraints


@dataclass(frozen=True)
class Violation:
    """Triples that cannot hold together."""

    kind: ConstraintKind
    triples: Ints


def find_violations(constraints: Constraints, closed: Ints) -> list[Violation]:
    """One violation for each constraint and the entity or pair on which it fails."""
    if not constraints:
        return []
    names = constraints.names(closed)
    parts = constraints.claims(closed, names, implied=False)
    claims = Claims.join([*parts, constraints.denials(names)])
    claims = claims.take(claims.contested())
    claims = claims.take(np.argsort(claims.owners, kind="stable")).distinct()
    starts = run_starts(claims.slots)
    groups = np.split(claims.owners, starts[1:])
    # An asymmetric pair is found from both of its ends, so equal findings are merged.
    found = {
        (kind, tuple(sorted(set(owners.tolist()) - {DENIAL})))
        for kind, owners in zip(constraints.kinds(claims.slots[starts]), groups, strict=False)
    }
    return [Violation(kind, closed[list(rows)]) for kind, rows in sorted(found)]
