"""Of rules that follow from one another, keeping those that say most."""

from collections.abc import Iterable, Iterator
from itertools import takewhile

import numpy as np

from kgcomplete.graph.numbering import Numbering
from kgcomplete.graph.results import Rule
from kgcomplete.logic.rule_checks import RuleSet, converse
from kgcomplete.mining.table import TWO_WAY, Rows, rules_of

# Enough for thousands of rules, unless most of them follow from one another by long routes.
MAX_EFFORT = 4_000_000


def essential(rows: Rows, numbering: Numbering, known: RuleSet) -> Rows:
    """Rows from which, with the known rules, all follow. Earlier rows are preferred.

    The rows that are kept become known too. Rows that `MAX_EFFORT` does not reach are left out.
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

    def within_effort(order: Iterable[int]) -> Iterator[int]:
        limit = known.effort + MAX_EFFORT
        return takewhile(lambda _: known.effort < limit, order)

    for row in within_effort(range(len(rows))):
        keep_unless_it_follows(row)
    # A later row may say more than an earlier one.
    for row in within_effort(np.flatnonzero(is_kept)[::-1].tolist()):
        known.remove(claims[row])
        keep_unless_it_follows(row)
    return rows[is_kept]
