"""What the axioms say about a candidate rule."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from itertools import pairwise

import numpy as np

from kgcomplete.graph.results import Rule, Step
from kgcomplete.logic.claims import Claims, Constraints
from kgcomplete.logic.dag import RuleDag
from kgcomplete.logic.program import Program
from kgcomplete.logic.steps import role_of, rule_for

Link = tuple[int, int, int]
"""A start, a role and an end."""


def converse(rule: Rule) -> Rule:
    """A one-step rule with its body and head exchanged."""
    return rule_for(rule.body[0], (Step(rule.head),))


class RuleSet:
    """Rules that can be added and taken back, and what follows from them."""

    def __init__(self, rules: Iterable[Rule]) -> None:
        self._parents: dict[int, list[int]] = defaultdict(list)
        self._chains: dict[int, list[tuple[tuple[int, ...], int]]] = defaultdict(list)
        self.effort = 0
        """How many times `entails` has tried a rule, for callers that must bound their time."""
        self.add(rules)

    def add(self, rules: Iterable[Rule]) -> None:
        """Take the rules as given."""
        for rule in rules:
            first, *rest = map(role_of, rule.body)
            if rest:
                self._chains[first].append((tuple(rest), 2 * rule.head))
            else:
                self._parents[first].append(2 * rule.head)
                self._parents[first ^ 1].append(2 * rule.head + 1)

    def remove(self, rules: Iterable[Rule]) -> None:
        """Undo one `add` of each rule."""
        for rule in rules:
            first, *rest = map(role_of, rule.body)
            if rest:
                self._chains[first].remove((tuple(rest), 2 * rule.head))
            else:
                self._parents[first].remove(2 * rule.head)
                self._parents[first ^ 1].remove(2 * rule.head + 1)

    def entails(self, rule: Rule) -> bool:
        """Make up a graph that is one path along the body, and see if the head links its ends."""
        last, head = len(rule.body), 2 * rule.head
        goals = (0, head, last), (last, head + 1, 0)
        ends: list[dict[int, set[int]]] = [defaultdict(set) for _ in range(last + 1)]
        new = [(start, role_of(step), start + 1) for start, step in enumerate(rule.body)]
        while new:
            for start, role, end in new:  # The list grows, which makes the search breadth-first.
                if (start, role, end) in goals:
                    return True
                if end not in ends[start][role]:
                    ends[start][role].add(end)
                    ends[end][role ^ 1].add(start)
                    parents = self._parents.get(role, ())
                    new.extend((start, parent, end) for parent in parents)
                    self.effort += len(parents)
            new = self._join(ends)
        return False

    def _join(self, ends: list[dict[int, set[int]]]) -> list[Link]:
        """The new links that one use of a chain gives. `ends[start][role]` holds the old ones."""
        new = []
        for start, by_role in enumerate(ends):
            for first, middles in by_role.items():
                chains = self._chains.get(first, ())
                self.effort += len(chains)
                for rest, head in chains:
                    reached = middles
                    for role in rest:
                        reached = {end for node in reached for end in ends[node].get(role, ())}
                    if reached:
                        new += [(start, head, end) for end in reached - by_role.get(head, set())]
        return new


class RuleChecks:
    """Answers are built from per-step caches, since mining asks about many pairs of few steps."""

    def __init__(self, program: Program, dag: RuleDag, constraints: Constraints) -> None:
        self._program = program
        self._dag = dag
        self._constraints = constraints
        self._claims: dict[Step, set[tuple[int, int]]] = {}

    def entails(self, rule: Rule) -> bool:
        """Whether the rule follows from the DAG, the chains and the transitive relations."""
        return self._declared.entails(rule)

    def contradicts(self, rule: Rule) -> bool:
        """Whether no pair can have both the head and the body of a one-step rule."""
        if len(rule.body) != 1 or not self._constraints:
            return False
        claims = self._claims_of(rule.body[0]) | self._claims_of(Step(rule.head))
        return len({slot for slot, _ in claims}) < len(claims)

    @cached_property
    def _declared(self) -> RuleSet:
        rules = [Rule(head, (Step(head),) * 2) for head in self._program.transitive]
        for child, parent in self._dag.graph.edges:
            rules.append(rule_for(parent[0], child[:1]))
        for steps in self._dag.graph:
            rules += [rule_for(head, (body,)) for body, head in pairwise((*steps, steps[0]))]
        return RuleSet([*rules, *self._program.chains])

    def _claims_of(self, step: Step) -> set[tuple[int, int]]:
        """The (slot, value) claims of the step on one pair that stands for any."""
        if step not in self._claims:
            last = len(self._program.vocabulary) - 1  # Literals come first, so neither end is one.
            start, end = (last - 1, last) if step.inverted else (last, last - 1)
            triple = np.array([[start, step.relation, end]])
            _, slots, values = Claims.join(self._constraints.claims(triple, None, implied=True))
            self._claims[step] = set(zip(slots.tolist(), values.tolist(), strict=True))
        return self._claims[step]
