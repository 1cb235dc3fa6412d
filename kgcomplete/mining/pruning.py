"""Of rules that follow from one another, keeping those that say most."""

import numpy as np

from kgcomplete.graph.numbering import Numbering
from kgcomplete.graph.results import Rule
from kgcomplete.logic.rule_checks import RuleSet, converse
from kgcomplete.mining.table import TWO_WAY, Rows, rules_of


def essential(rows: Rows, numbering: Numbering, known: RuleSet) -> Rows:
    """Rows from which, with the known rules, all follow. Earlier rows are preferred.

    The rows that are kept become known too.
    """
    claims: list[list[Rule]] = [
        [rule, converse(rule)] if kind in TWO_WAY else [rule]
        for rule, kind in zip(rules_of(rows, numbering), rows["kind"].tolist(), strict=True)
    ]
    is_kept = np.zeros(len(rows), dtype=bool)

    def keep_unless_it_follows(row: int) -> None:
        is_kept[row] = not all(map(known.entails, claims[row]))
        if is_kept[row]:
            known.add(claims[row])

    for row in range(len(rows)):
        keep_unless_it_follows(row)
    # A later row may say more than an earlier one.
    for row in np.flatnonzero(is_kept)[::-1].tolist():
        known.remove(claims[row])
        keep_unless_it_follows(row)
    return rows[is_kept]
