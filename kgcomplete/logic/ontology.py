"""A graph's axioms, and everything that can be asked of them."""

from functools import cached_property

from scipy.sparse import csr_array

from kgcomplete.graph.arrays import Bools, Ints, distinct
from kgcomplete.graph.source import Graph
from kgcomplete.logic.axioms import Axioms
from kgcomplete.logic.claims import Constraints
from kgcomplete.logic.closure import Closure, close
from kgcomplete.logic.dag import RuleDag
from kgcomplete.logic.parsing import parse_axioms
from kgcomplete.logic.program import Program
from kgcomplete.logic.schema import Schema
from kgcomplete.logic.statements import Statements
from kgcomplete.logic.steps import both_roles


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

    def relations_above(self, relations: Ints) -> Ints:
        """These relations and all that they imply in either direction: sorted, none built in."""
        above = distinct(self.dag.roles.all_above(2 * relations) // 2)
        return above[self._schema.is_named(above)]

    def classes_above(self, classes: Ints) -> Ints:
        """These classes and their superclasses: sorted, none blank or built in."""
        above = self._program.classes.all_above(classes)
        return above[self._schema.is_named(above)]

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

    @cached_property
    def _program(self) -> Program:
        return Program.of(self._statements.vocabulary, self.axioms, self.dag.roles)

    @cached_property
    def _constraints(self) -> Constraints:
        return Constraints(self._program, self.axioms.constraints)
