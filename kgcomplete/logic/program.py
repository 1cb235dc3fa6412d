"""The entailment axioms, arranged for the engine."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from kgcomplete.graph.arrays import Ints, distinct
from kgcomplete.graph.results import Rule, Step
from kgcomplete.graph.terms import TYPE, owl
from kgcomplete.graph.vocabulary import Vocabulary
from kgcomplete.logic.axioms import Axioms
from kgcomplete.logic.hierarchy import Hierarchy
from kgcomplete.logic.steps import is_transitivity, role_of


@dataclass(frozen=True)
class Program:
    """Rules by the way in which they are applied."""

    vocabulary: Vocabulary
    roles: Hierarchy
    classes: Hierarchy
    chains: list[Rule]
    transitive: list[int]
    domains: Ints
    """Sorted (role, class) rows."""
    same_as: int | None
    """The id of `owl:sameAs`, if the graph has it."""

    @staticmethod
    def of(vocabulary: Vocabulary, axioms: Axioms, roles: Hierarchy) -> "Program":
        """Arrange the axioms. `owl:sameAs` is transitive, and the engine mirrors it."""
        same_as = vocabulary.id(owl("sameAs"))
        transitive = {rule.head for rule in axioms.rules if is_transitivity(rule)}
        domains = sorted({(role_of(step), cls) for step, cls in axioms.domains})
        return Program(
            vocabulary,
            roles,
            Hierarchy(np.array(axioms.subclasses, dtype=np.int64).reshape(-1, 2)),
            [rule for rule in axioms.rules if len(rule.body) > 1 and not is_transitivity(rule)],
            sorted((transitive | {same_as}) - {-1}),
            np.array(domains, dtype=np.int64).reshape(-1, 2),
            same_as if same_as >= 0 else None,
        )

    def orders_only(self) -> "Program":
        """The property DAG and the class order, and nothing else."""
        return Program(self.vocabulary, self.roles, self.classes, [], [], self.domains[:0], None)

    @cached_property
    def type(self) -> int:
        """The id of `rdf:type`."""
        return self.vocabulary.id(TYPE)

    @property
    def has_joins(self) -> bool:
        """Whether any rule has more than one premise."""
        return bool(self.chains or self.transitive)

    @cached_property
    def chains_by_relation(self) -> dict[int, list[tuple[Rule, int]]]:
        """For a relation, each chain whose body has it, and where."""
        uses: dict[int, list[tuple[Rule, int]]] = {}
        for rule in self.chains:
            for position, step in enumerate(rule.body):
                uses.setdefault(step.relation, []).append((rule, position))
        return uses

    @cached_property
    def relations(self) -> Ints:
        """The sorted relations that some rule reads or writes."""
        steps = [step for rule in self.chains for step in (Step(rule.head), *rule.body)]
        named = [step.relation for step in steps] + self.transitive
        if len(self.classes.nodes) or len(self.domains):
            named.append(self.type)
        parts = [self.roles.nodes // 2, self.domains[:, 0] // 2, np.array(named, dtype=np.int64)]
        return distinct(np.concatenate(parts))
