"""From a survey of a graph to a listing: rules between two relations first, then chains."""

from collections.abc import Sequence

import numpy as np

from kgcomplete.graph.results import RuleKind
from kgcomplete.logic.rule_checks import RuleSet
from kgcomplete.mining.chains import find_chains
from kgcomplete.mining.consistency import breaks_constraint, is_contradiction
from kgcomplete.mining.counting import count
from kgcomplete.mining.pairs import ACCEPTABLE, Pairs
from kgcomplete.mining.pruning import essential
from kgcomplete.mining.rejections import unrejected
from kgcomplete.mining.survey import Survey
from kgcomplete.mining.table import TWO_WAY, Rows, rules_of, sorted_by


def listing(survey: Survey, kinds: Sequence[RuleKind]) -> Rows:
    """The rules that a user could accept, and the related and disjoint pairs if asked for."""
    pairs, known = Pairs(survey), RuleSet(survey.ontology.axioms.rules)
    rows = _best_first(survey, unrejected(survey, pairs.acceptable()))
    is_counted = pairs.counted[rows["body"][:, 0], rows["head"]] >= ACCEPTABLE
    # Guesses are pruned last, so that none can take the place of a rule that the facts bear out.
    counted = essential(rows[is_counted], survey.numbering, known)
    chains = rows[:0]
    if not kinds or RuleKind.CHAIN in kinds:
        chains = unrejected(survey, find_chains(survey.graph, pairs.representatives()))
        chains = _best_first(survey, chains[chains["score"] >= ACCEPTABLE])
        chains = essential(chains[~breaks_constraint(survey, chains)], survey.numbering, known)
    guessed = essential(rows[~is_counted], survey.numbering, known)

    rules = _best_first(survey, np.concatenate([counted, guessed]))
    recounted = rules.copy()
    count(survey.graph, recounted)
    rules["example"] = recounted["example"]
    parts = [_with_way_back(survey, rules), chains]
    for kind, find in (RuleKind.RELATED, pairs.related), (RuleKind.DISJOINT, pairs.disjoint):
        if kind in kinds:
            others = unrejected(survey, find())
            parts.append(sorted_by(others[~is_contradiction(survey, others)], "score"))
    return np.concatenate(parts)


def whole_ranking(survey: Survey) -> Rows:
    """Every pair of relations, each way, and every chain that was counted."""
    pairs = Pairs(survey)
    rules = unrejected(survey, pairs.everything())
    rules = _with_way_back(survey, rules[~is_contradiction(survey, rules)])
    chains = unrejected(survey, find_chains(survey.graph, pairs.representatives()))
    is_new = [not survey.ontology.entails_rule(rule) for rule in rules_of(chains, survey.numbering)]
    chains = chains[np.array(is_new, dtype=bool)]
    return np.concatenate([_best_first(survey, rules), _best_first(survey, chains)])


def _best_first(survey: Survey, rows: Rows) -> Rows:
    """By score. Of rules that tie, first the narrower head, and the name that the authors use."""
    backward_steps = ((rows["body"] > 0) & (rows["body"] % 2 == 1)).sum(axis=1)
    size, stated = (graph.role_sizes[rows["head"]] for graph in (survey.graph, survey.stated))
    return rows[np.lexsort((backward_steps, -stated, size, -rows["score"]))]


def _with_way_back(survey: Survey, rows: Rows) -> Rows:
    """A two-way rule also adds the head's pairs to the body."""
    missing = survey.graph.role_sizes[rows["head"]] - rows["support"]
    rows["new_triples"] += np.isin(rows["kind"], TWO_WAY) * missing
    return rows
