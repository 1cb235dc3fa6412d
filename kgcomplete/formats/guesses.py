"""Taking back out of our own output everything that nobody stated."""

from itertools import repeat

import numpy as np

from kgcomplete.formats.own_terms import ACTIVITY, GENERATED_BY, KGC, NODES, kgc
from kgcomplete.formats.statements import Interner, Statements, renumbered
from kgcomplete.graph.arrays import Bools, Ints
from kgcomplete.graph.terms import TYPE, owl
from kgcomplete.graph.triples import TripleSet

_ANNOTATED = [owl("annotatedSource"), owl("annotatedProperty"), owl("annotatedTarget")]


def find_guesses(statements: Statements) -> tuple[Bools, Bools]:
    """Which quads are predictions, and which only describe predictions or candidate rules."""
    nothing = np.zeros(len(statements.quads), dtype=bool)
    if statements.guessed is not None:
        return statements.guessed, nothing
    if kgc("confidence") not in statements.terms:
        return nothing, nothing
    interner = Interner()
    triples = renumbered(statements.quads, interner.of(statements.terms))[:, :3]
    subjects, predicates, objects = triples.T
    confidence, generated_by, activity, type_, *annotated = interner.of(
        [kgc("confidence"), GENERATED_BY, ACTIVITY, TYPE, *_ANNOTATED]
    )
    terms = interner.texts()

    def value_of(predicate: int) -> Ints:
        values = np.full(len(terms), -1)
        values[subjects[predicates == predicate]] = objects[predicates == predicate]
        return values

    is_ours = np.fromiter(map(str.startswith, terms, repeat((f"<{KGC}", f"<{NODES}"))), dtype=bool)
    marked = np.column_stack([value_of(predicate) for predicate in annotated])
    is_axiom = (value_of(confidence) >= 0) & (marked >= 0).all(axis=1)
    is_markup = (is_ours | is_axiom)[subjects]
    for borrowed in (generated_by, activity):  # we declare these only where the graph lacks them
        mentions = (triples == borrowed).any(axis=1) & ~is_markup
        if ((subjects == borrowed) & (predicates == type_))[mentions].all():
            is_markup |= mentions
    return TripleSet(marked[is_axiom]).contains(triples), is_markup
