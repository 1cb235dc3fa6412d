"""What the axioms say about a candidate rule."""

import numpy as np

from kgcomplete.graph.results import Rule, Step
from kgcomplete.logic.claims import Claims, Constraints
from kgcomplete.logic.dag import RuleDag
from kgcomplete.logic.program import Program
from kgcomplete.logic.steps import backwards


class RuleChecks:
    """Answers are built from per-step caches, since mining asks about many pairs of few steps."""

    def __init__(self, program: Program, dag: RuleDag, constraints: Constraints) -> None:
        self._program = program
        self._dag = dag
        self._constraints = constraints
        self._claims: dict[Step, set[tuple[int, int]]] = {}
        self._joins: dict[int, list[tuple[Step, tuple[Step, ...] | None]]] = {}

    def entails(self, rule: Rule) -> bool:
        """Whether the DAG gives the rule, alone or with one declared chain or transitivity."""
        implies = self._dag.implies
        if len(rule.body) == 1:
            return implies(rule.body[0], Step(rule.head))
        for head, chain in self._joins_below(rule.head):
            body = chain or (head,) * len(rule.body)
            if len(body) == len(rule.body) and all(map(implies, rule.body, body)):
                return True
        return False

    def contradicts(self, rule: Rule) -> bool:
        """Whether no pair can have both the head and the body of a one-step rule."""
        if len(rule.body) != 1 or not self._constraints:
            return False
        claims = self._claims_of(rule.body[0]) | self._claims_of(Step(rule.head))
        return len({slot for slot, _ in claims}) < len(claims)

    def _joins_below(self, relation: int) -> list[tuple[Step, tuple[Step, ...] | None]]:
        """The heads that imply the relation, each with its chain, or None for transitivity."""
        if relation not in self._joins:
            joins: list[tuple[Step, tuple[Step, ...] | None]] = []
            for head, body in self._program.chains:
                joins += [(Step(head), body), (Step(head, True), backwards(body))]
            for head in self._program.transitive:
                joins += [(Step(head), None), (Step(head, True), None)]
            target = Step(relation)
            self._joins[relation] = [join for join in joins if self._dag.implies(join[0], target)]
        return self._joins[relation]

    def _claims_of(self, step: Step) -> set[tuple[int, int]]:
        """The (slot, value) claims of the step on one pair that stands for any."""
        if step not in self._claims:
            last = len(self._program.vocabulary) - 1  # Literals come first, so neither end is one.
            start, end = (last - 1, last) if step.inverted else (last, last - 1)
            triple = np.array([[start, step.relation, end]])
            _, slots, values = Claims.join(self._constraints.claims(triple, None, implied=True))
            self._claims[step] = set(zip(slots.tolist(), values.tolist(), strict=True))
        return self._claims[step]
