"""From OWL triples to `Axioms`."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from kgcomplete.graph.arrays import distinct
from kgcomplete.graph.results import Step
from kgcomplete.graph.terms import OWL, RDFS, owl, rdfs
from kgcomplete.logic.axioms import Axioms, Constraint, ConstraintKind
from kgcomplete.logic.schema import ANNOTATIONS, DECLARATIONS, STRUCTURE
from kgcomplete.logic.statements import Statements
from kgcomplete.logic.steps import inverse, rule_for

_UNIVERSAL = (owl("topObjectProperty"), owl("topDataProperty"))


def parse_axioms(statements: Statements) -> Axioms:
    """Every supported axiom. A malformed one is counted as unused."""
    parser = _Parser(statements)
    parser.read_property_order()
    parser.read_chains()
    parser.read_classes()
    parser.read_characteristics()
    parser.read_disjointness()
    parser.read_negative_assertions()
    parser.read_same_as()
    return parser.finish()


def _name(term: str) -> str:
    return term[1:-1].replace(OWL, "owl:").replace(RDFS, "rdfs:")


class _Parser:
    def __init__(self, statements: Statements) -> None:
        self._source = statements
        self._vocabulary = statements.vocabulary
        self._axioms = Axioms()
        self._unused: Counter[str] = Counter()
        self._understood = {*ANNOTATIONS, *DECLARATIONS, *STRUCTURE}

    def read_property_order(self) -> None:
        for child, parent in self._step_pairs(rdfs("subPropertyOf")):
            self._imply(parent, child)
        for one, other in self._step_pairs(owl("equivalentProperty")):
            self._equate(one, other)
        for one, other in self._step_pairs(owl("inverseOf")):
            self._equate(one, inverse(other))
        for step in self._steps_of_type(owl("SymmetricProperty")):
            self._imply(step, inverse(step))

    def read_chains(self) -> None:
        for step in self._steps_of_type(owl("TransitiveProperty")):
            self._imply(step, step, step)
        construct = owl("propertyChainAxiom")
        for head, node in self._pairs(construct):
            body = self._source.members(node)
            if steps := self._accept_steps(construct, [head, *body] if body else []):
                self._imply(*steps)

    def read_classes(self) -> None:
        for construct in (rdfs("subClassOf"), owl("equivalentClass")):
            for child, parent in self._pairs(construct):
                if self._accept(construct, [child, parent]):
                    self._axioms.subclasses.append((child, parent))
                    if construct == owl("equivalentClass"):
                        self._axioms.subclasses.append((parent, child))
        for construct in (rdfs("domain"), rdfs("range")):
            for node, cls in self._pairs(construct):
                if self._accept(construct, [node, cls]):
                    step = self._source.step(node)
                    start = step if construct == rdfs("domain") else inverse(step)
                    self._axioms.domains.append((start, cls))

    def read_characteristics(self) -> None:
        for step in self._steps_of_type(owl("FunctionalProperty")):
            self._constrain(ConstraintKind.FUNCTIONAL, step)
        for step in self._steps_of_type(owl("InverseFunctionalProperty")):
            self._constrain(ConstraintKind.INVERSE_FUNCTIONAL, inverse(step))
        for step in self._steps_of_type(owl("IrreflexiveProperty")):
            self._constrain(ConstraintKind.IRREFLEXIVE, step, inverse(step))
        for step in self._steps_of_type(owl("AsymmetricProperty")):
            self._constrain(ConstraintKind.ASYMMETRIC, step, inverse(step))

    def read_disjointness(self) -> None:
        for construct, nodes in self._groups("propertyDisjointWith", "AllDisjointProperties"):
            if steps := self._accept_steps(construct, nodes):
                self._constrain(ConstraintKind.DISJOINT_PROPERTIES, *sorted(steps))
        for construct, nodes in self._groups("disjointWith", "AllDisjointClasses"):
            if self._accept(construct, nodes):
                self._separate(*sorted(nodes))
        if (nothing := self._vocabulary.id(owl("Nothing"))) >= 0:
            self._separate(nothing, nothing)

    def read_negative_assertions(self) -> None:
        denied: dict[Step, list[tuple[int, int]]] = {}
        objects, construct = self._source.objects, owl("NegativePropertyAssertion")
        self._understood.add(construct)
        for node, source in self._pairs(owl("sourceIndividual")):
            properties = objects(node, owl("assertionProperty"))
            targets = objects(node, owl("targetIndividual")) + objects(node, owl("targetValue"))
            for step in self._accept_steps(construct, properties if targets else []):
                denied.setdefault(step, []).extend((source, target) for target in targets)
        for step, pairs in denied.items():
            kind = ConstraintKind.NEGATIVE_ASSERTION
            self._axioms.constraints.append(Constraint(kind, (step,), denied=tuple(pairs)))

    def read_same_as(self) -> None:
        """Two names for one property, or for one class, are equivalent too."""
        self._understood.add(owl("sameAs"))
        pairs = self._source.pairs(owl("sameAs"))
        if not len(pairs):
            return
        self._axioms.counts["owl:sameAs"] = len(pairs)
        pairs = pairs[~self._vocabulary.is_literal(pairs[:, 1])]
        properties, classes = self._properties_and_classes()
        if not np.isin(distinct(pairs), [*properties, *classes]).any():
            return
        import networkx as nx

        for names in nx.connected_components(nx.from_edgelist(pairs.tolist())):
            first, *others = sorted(names)
            for other in others if names & properties else []:
                self._equate(Step(first), Step(other))
            for other in others if names & classes else []:
                self._axioms.subclasses += [(first, other), (other, first)]

    def finish(self) -> Axioms:
        for namespace in (OWL, RDFS):
            ids = self._vocabulary.starting_with(f"<{namespace}")
            for term_id in ids:
                if (term := self._vocabulary[term_id]) not in self._understood:
                    uses = len(self._source.pairs(term)) + len(self._source.instances(term))
                    self._unused[_name(term)] += uses
        axioms = self._axioms
        axioms.unused = dict(sorted((+self._unused).items()))
        axioms.rules = sorted(set(axioms.rules))
        axioms.constraints = sorted(set(axioms.constraints))
        return axioms

    def _properties_and_classes(self) -> tuple[set[int], set[int]]:
        axioms = self._axioms
        steps = [step for rule in axioms.rules for step in (Step(rule.head), *rule.body)]
        steps += [step for step, _ in axioms.domains]
        steps += [step for constraint in axioms.constraints for step in constraint.steps]
        classes = {cls for pair in axioms.subclasses for cls in pair}
        classes.update(cls for _, cls in axioms.domains)
        classes.update(cls for constraint in axioms.constraints for cls in constraint.classes)
        return {*self._source.predicates(), *(step.relation for step in steps)}, classes

    def _pairs(self, construct: str) -> list[list[int]]:
        self._understood.add(construct)
        return self._source.pairs(construct).tolist()

    def _instances(self, construct: str) -> list[int]:
        self._understood.add(construct)
        return self._source.instances(construct).tolist()

    def _groups(self, pairwise: str, listed: str) -> Iterator[tuple[str, list[int]]]:
        for pair in self._pairs(owl(pairwise)):
            yield owl(pairwise), pair
        for node in self._instances(owl(listed)):
            for members in self._source.objects(node, owl("members")):
                yield owl(listed), list(dict.fromkeys(self._source.members(members)))

    def _step_pairs(self, construct: str) -> Iterator[list[Step]]:
        for one, other in self._pairs(construct):
            # Neither `p subPropertyOf top` nor the triple inside `[inverseOf p]` says anything.
            is_expression = construct == owl("inverseOf") and (
                self._source.step(one) == inverse(self._source.step(other))
            )
            if self._vocabulary[other] in _UNIVERSAL or is_expression:
                continue
            if steps := self._accept_steps(construct, [one, other]):
                yield steps

    def _steps_of_type(self, construct: str) -> Iterator[Step]:
        for node in self._instances(construct):
            yield from self._accept_steps(construct, [node])

    def _accept_steps(self, construct: str, nodes: list[int]) -> list[Step]:
        steps = [self._source.step(node) for node in nodes]
        return steps if self._accept(construct, [step.relation for step in steps]) else []

    def _accept(self, construct: str, nodes: list[int]) -> bool:
        """Count one axiom, as used if it has terms and none is a literal or a top property."""
        terms = [self._vocabulary[node] for node in nodes]
        usable = bool(terms) and not any(term[0] == '"' or term in _UNIVERSAL for term in terms)
        (self._axioms.counts if usable else self._unused)[_name(construct)] += 1
        return usable

    def _imply(self, head: Step, *body: Step) -> None:
        if body != (head,):
            self._axioms.rules.append(rule_for(head, body))

    def _equate(self, one: Step, other: Step) -> None:
        self._imply(one, other)
        self._imply(other, one)

    def _constrain(self, kind: ConstraintKind, *steps: Step) -> None:
        self._axioms.constraints.append(Constraint(kind, steps))

    def _separate(self, *classes: int) -> None:
        self._axioms.constraints.append(Constraint(ConstraintKind.DISJOINT_CLASSES, (), classes))
