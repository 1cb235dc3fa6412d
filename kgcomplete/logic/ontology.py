"""A graph's axioms, and everything that can be asked of them."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from kgcomplete.graph.arrays import Bools, Floats, Ints
from kgcomplete.graph.results import Findings, Origin, Rule
from kgcomplete.graph.source import Graph
from kgcomplete.logic.admission import admit
from kgcomplete.logic.axioms import Axioms
from kgcomplete.logic.claims import Constraints
from kgcomplete.logic.closure import Closure, Derivation, close
from kgcomplete.logic.dag import RuleDag
from kgcomplete.logic.guard import Guard, among
from kgcomplete.logic.parsing import parse_axioms
from kgcomplete.logic.program import Program
from kgcomplete.logic.proofs import Proof, Prover, Reason
from kgcomplete.logic.rule_checks import RuleChecks
from kgcomplete.logic.schema import Schema
from kgcomplete.logic.statements import Statements
from kgcomplete.logic.steps import both_roles
from kgcomplete.logic.violations import Violation, find_violations


class Ontology:
    """The axioms in a graph's triples and rule files. Each part is built when first needed."""

    def __init__(self, graph: Graph) -> None:
        self._statements = Statements(graph)
        self._schema = Schema(self._statements)

    @cached_property
    def axioms(self) -> Axioms:
        """The parsed axioms, with counts of those in use and those left aside."""
        return parse_axioms(self._statements)

    @cached_property
    def dag(self) -> RuleDag:
        """Which relations imply which."""
        return RuleDag(self.axioms.rules)

    def is_fact(self, triples: Ints) -> Bools:
        """Which triples to learn from: links between resources, and class membership."""
        return self._schema.is_fact(triples)

    def role_order(self, relations: Ints) -> csr_array:
        """Entry [a, b] says that a implies b; `2i` is `relations[i]` and `2i + 1` its inverse."""
        return self.dag.roles.order(both_roles(relations))

    def class_order(self, terms: Ints) -> csr_array:
        """Entry [a, b] says that `terms[a]` is `terms[b]` or a subclass of it."""
        return self._program.classes.order(terms)

    def close_under_dag(self, triples: Ints) -> Ints:
        """The triples and what the property DAG and the class order alone give, sorted."""
        return close(self._program.orders_only(), None, self._schema, triples).triples

    def close(self, triples: Ints) -> Closure:
        """The triples and all their consequences about individuals."""
        return close(self._program, self._constraints, self._schema, triples)

    def violations(self, closed: Ints) -> list[Violation]:
        """The constraints that a closed graph breaks, by kind."""
        return find_violations(self._constraints, closed)

    def guard(self, closed: Ints) -> Guard:
        """An index of a closed graph, to test batch after batch of candidates against."""
        return Guard(self._constraints, closed)

    def admit(self, closed: Ints, predictions: Ints, confidence: Floats) -> Findings:
        """The predictions that add no violation, taken best first, and their new consequences.

        Each has the confidence of the weakest premise of its best proof. The surest come first.
        """
        predicted = Findings.of(predictions, Origin.PREDICTED, confidence)
        return admit(self._program, self._constraints, self._schema, closed, predicted)

    def prove(self, stated: Ints, triple: Sequence[int] | Ints) -> Proof | None:
        """How the triple follows from the stated ones, or None if it is not in their closure."""
        row = np.array([triple], dtype=np.int64)
        subject, predicate, target = row[0].tolist()
        if row.min() < 0 or row.max() >= len(self._statements.vocabulary):
            return None
        if among(stated, row)[0]:
            return Proof((subject, predicate, target), Reason.STATED)
        if not len(self._program.relations) or not self._schema.is_derivable(row)[0]:
            return None
        derivation = Derivation(self._program, self._constraints, stated)
        return Prover(self._program, derivation).prove((subject, predicate, target))

    def entails_rule(self, rule: Rule) -> bool:
        """Whether the DAG gives the rule, alone or with declared chains and transitivity."""
        return self._rule_checks.entails(rule)

    def contradicts_rule(self, rule: Rule) -> bool:
        """Whether a one-step rule would turn each fact of its body into a violation."""
        return self._rule_checks.contradicts(rule)

    @cached_property
    def _rule_checks(self) -> RuleChecks:
        return RuleChecks(self._program, self.dag, self._constraints)

    @cached_property
    def _program(self) -> Program:
        return Program.of(self._statements.vocabulary, self.axioms, self.dag.roles)

    @cached_property
    def _constraints(self) -> Constraints:
        return Constraints(self._program, self.axioms.constraints)
