"""Adding predictions to a closed graph so that it stays closed and gains no violation.

A prediction's rank is its place in the order of confidence. The engine gives each consequence the
rank at which it first follows, so one run over many predictions tells what adding them one by one
would have done, up to the first that brings a violation.
"""

from collections.abc import Iterator

import numpy as np

from kgcomplete.graph.arrays import Ints
from kgcomplete.graph.results import Findings, Origin
from kgcomplete.graph.triples import TripleSet
from kgcomplete.logic.claims import Constraints
from kgcomplete.logic.engine import Engine
from kgcomplete.logic.guard import Guard, among
from kgcomplete.logic.ledger import ABSENT, Entries
from kgcomplete.logic.program import Program
from kgcomplete.logic.schema import Schema

_SMALLEST_WINDOW = 8


def admit(
    program: Program, constraints: Constraints, schema: Schema, closed: Ints, predicted: Findings
) -> Findings:
    """The admitted predictions and their new consequences, surest first."""
    predicted = _best_first(predicted[~among(closed, predicted.triples)])
    if not len(predicted) or not (constraints or len(program.relations)):
        return predicted
    engine = _engine_holding(program, closed, predicted.triples)
    if constraints:
        guard = Guard(constraints, closed)
        predicted = predicted[~guard.breaks(predicted.triples)]
        window = _SMALLEST_WINDOW if program.has_joins else len(predicted)
        added = Entries.merge(_consistent_additions(engine, guard, predicted.triples, window))
    else:
        added = Entries.merge(engine.extend(engine.entries(predicted.triples, _ranks(predicted))))
    triples = engine.keys.decode(added.keys)
    found = Findings.of(triples, Origin.PREDICTED, predicted.confidence[added.values - 1])
    return _best_first(found[schema.is_derivable(triples)])


def _ranks(predicted: Findings | Ints) -> Ints:
    """From 1, since the closed graph has rank 0."""
    return np.arange(1, len(predicted) + 1)


def _best_first(found: Findings) -> Findings:
    """Each triple once, at its highest confidence. Ties go by triple, not by input order."""
    positions = TripleSet(found.triples).positions(found.triples)
    order = np.lexsort((positions, -found.confidence))
    _, firsts = np.unique(positions[order], return_index=True)
    return found[order[np.sort(firsts)]]


def _engine_holding(program: Program, closed: Ints, predictions: Ints) -> Engine:
    engine = Engine(program, closed, predictions)
    # A join may need triples that RDF cannot hold, and that `closed` therefore lacks.
    has_blank_relation = program.vocabulary.is_blank(program.relations).any()
    redo = (program.vocabulary.is_literal(closed[:, 2]) | has_blank_relation) & program.has_joins
    engine.assume(engine.entries(closed[~redo]))
    engine.extend(engine.entries(closed[redo]), lambda types: np.zeros(len(types), dtype=bool))
    return engine


def _consistent_additions(
    engine: Engine, guard: Guard, predictions: Ints, window: int
) -> Iterator[Entries]:
    """Try a window of predictions at a time. It grows while no chain brings a violation."""
    ranks, start = _ranks(predictions), 0
    while start < len(predictions):
        rows = np.arange(start, min(start + window, len(predictions)))
        rows = rows[guard.compatible(predictions[rows])]
        trial = engine.fork()
        given = trial.entries(predictions[rows], ranks[rows])
        added = Entries.merge(trial.extend(given, guard.vet))
        breach = guard.reserve(engine.keys.decode(added.keys), added.values)
        if breach == ABSENT:
            engine, start, window = trial, start + window, 2 * window
        else:
            added = added.take(added.values < breach)
            engine.assume(added)
            start, window = breach, max(_SMALLEST_WINDOW, breach - start, window // 2)
        yield added
