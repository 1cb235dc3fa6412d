"""Which rules go against the user's constraints."""

import numpy as np

from kgcomplete.graph.arrays import Bools
from kgcomplete.graph.edges import as_facts
from kgcomplete.mining.counting import walk
from kgcomplete.mining.survey import Survey
from kgcomplete.mining.table import Rows, rules_of


def is_contradiction(survey: Survey, rows: Rows) -> Bools:
    """Which rules the axioms rule out for any facts at all."""
    if not survey.ontology.axioms.constraints:
        return np.zeros(len(rows), dtype=bool)
    verdicts = map(survey.ontology.contradicts_rule, rules_of(rows, survey.numbering))
    return np.fromiter(verdicts, dtype=bool, count=len(rows))


def breaks_constraint(survey: Survey, rows: Rows) -> Bools:
    """Which rules are contradictions, or would add a triple that violates a constraint."""
    is_broken = is_contradiction(survey, rows)
    if survey.ontology.axioms.constraints:
        for rule, x, _, y in walk(survey.graph, rows):
            edges = np.column_stack([x, rows["head"][rule], y])
            is_new = ~survey.graph.contains(edges)
            triples = survey.numbering.decode(as_facts(edges[is_new]))
            is_broken[rule[is_new][survey.guard.breaks(triples)]] = True
    return is_broken
