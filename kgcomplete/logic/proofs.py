"""Why a triple follows, found by walking the engine's derivation backwards."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from enum import StrEnum

import numpy as np

from kgcomplete.graph.arrays import Ints, find, run_starts
from kgcomplete.graph.results import Rule, Step
from kgcomplete.logic.closure import Derivation
from kgcomplete.logic.joins import Index
from kgcomplete.logic.ledger import ABSENT, Entries
from kgcomplete.logic.program import Program
from kgcomplete.logic.steps import inverse, step_of

Triple = tuple[int, int, int]


class Reason(StrEnum):
    """The kind of axiom behind one step of a proof."""

    STATED = "stated"
    IMPLICATION = "implication"
    CHAIN = "chain"
    TRANSITIVITY = "transitivity"
    SUBCLASS = "subclass"
    DOMAIN = "domain"
    RANGE = "range"
    SAME_AS = "sameAs"


@dataclass(frozen=True)
class Proof:
    """A triple, the axiom that gives it and the proofs of its premises."""

    triple: Triple
    kind: Reason
    rule: Rule | None = None
    """For an implication, a chain or transitivity."""
    via: tuple[Step, ...] = ()
    """For an implication that takes several axioms: the steps between its body and its head."""
    terms: tuple[int, ...] = ()
    """For a subclass, the classes from child to parent; for domain or range, (relation, class)."""
    premises: tuple["Proof", ...] = field(default=(), repr=False)


_Option = tuple[Proof, list[Triple]]
"""A step that still lacks its premises' proofs, and those premises."""


class Prover:
    """Proofs over one derivation. A triple's level is when the engine found it."""

    def __init__(self, program: Program, derivation: Derivation) -> None:
        self._program = program
        self._keys = derivation.engine.keys
        steps = (Entries.alike(step.keys, level) for level, step in enumerate(derivation.steps))
        every_relation = np.ones(len(self._keys.relations), dtype=bool)
        self._levels = Index(self._keys, every_relation).plus(Entries.merge(steps))

    def prove(self, goal: Triple) -> Proof | None:
        """A proof that rests on the earliest premises, or None if the triple does not follow."""
        if goal[1] not in self._keys.relations or self._level([goal]) == ABSENT:
            return None
        chosen: dict[Triple, _Option] = {}
        pending = [goal]
        while pending:
            if (triple := pending.pop()) not in chosen:
                chosen[triple] = self._best_option(triple)
                pending += chosen[triple][1]
        proofs: dict[Triple, Proof] = {}
        for triple in sorted(chosen, key=lambda triple: self._level([triple])):
            step, premises = chosen[triple]
            proofs[triple] = replace(step, premises=tuple(proofs[each] for each in premises))
        return proofs[goal]

    def _levels_of(self, triples: list[Triple]) -> Ints:
        rows = np.array(triples, dtype=np.int64).reshape(-1, 3)
        return self._levels.forward.get(self._keys.encode(*rows.T))

    def _level(self, triples: list[Triple]) -> int:
        return int(self._levels_of(triples).max())

    def _best_option(self, goal: Triple) -> _Option:
        """The earliest premises come before the goal, since those that the engine used do."""
        if self._level([goal]) == 0:
            return Proof(goal, Reason.STATED), []
        options = [*self._by_implication(goal), *self._by_chain(goal), *self._by_same_as(goal)]
        if goal[1] == self._program.type:
            options += [*self._by_subclass(goal), *self._by_domain(goal)]
        return min(options, key=lambda option: (self._level(option[1]), len(option[1])))

    def _earliest(self, triples: list[Triple]) -> Iterator[int]:
        """The position of the triple that was found first, if any was."""
        levels = self._levels_of(triples)
        if levels.min(initial=ABSENT) < ABSENT:
            yield int(levels.argmin())

    def _by_implication(self, goal: Triple) -> Iterator[_Option]:
        subject, predicate, target = goal
        roles = self._program.roles.strictly_below(2 * predicate).tolist()
        premises = [_along(step_of(role), subject, target) for role in roles]
        for best in self._earliest(premises):
            body, *via, _ = map(step_of, self._program.roles.path(roles[best], 2 * predicate))
            rule = Rule(predicate, (body,))
            yield Proof(goal, Reason.IMPLICATION, rule, tuple(via)), [premises[best]]

    def _by_subclass(self, goal: Triple) -> Iterator[_Option]:
        subject, predicate, parent = goal
        children = self._program.classes.strictly_below(parent).tolist()
        premises = [(subject, predicate, child) for child in children]
        for best in self._earliest(premises):
            path = tuple(self._program.classes.path(children[best], parent))
            yield Proof(goal, Reason.SUBCLASS, terms=path), [premises[best]]

    def _by_domain(self, goal: Triple) -> Iterator[_Option]:
        subject, _, cls = goal
        domains = self._program.domains
        for step in map(step_of, domains[domains[:, 1] == cls, 0]):
            _, others, levels = self._levels.follow(step, np.array([subject]))
            if len(others):
                kind = Reason.RANGE if step.inverted else Reason.DOMAIN
                premise = _along(step, subject, int(others[levels.argmin()]))
                yield Proof(goal, kind, terms=(step.relation, cls)), [premise]

    def _by_chain(self, goal: Triple) -> Iterator[_Option]:
        subject, predicate, target = goal
        rules = [(Reason.CHAIN, rule) for rule in self._program.chains if rule.head == predicate]
        if predicate in self._program.transitive:
            rules.append((Reason.TRANSITIVITY, Rule(predicate, (Step(predicate),) * 2)))
        for kind, rule in rules:
            if premises := self._earliest_path(rule.body, subject, target):
                yield Proof(goal, kind, rule), premises

    def _by_same_as(self, goal: Triple) -> Iterator[_Option]:
        if (same_as := self._program.same_as) is None:
            return
        subject, predicate, target = goal
        renaming, step = Step(same_as, inverted=True), Step(predicate)
        if predicate == same_as:
            yield Proof(goal, Reason.SAME_AS), [(target, same_as, subject)]
        for path in ((renaming, step), (step, Step(same_as))):
            if premises := self._earliest_path(path, subject, target):
                yield Proof(goal, Reason.SAME_AS), premises

    def _earliest_path(self, steps: tuple[Step, ...], start: int, end: int) -> list[Triple]:
        """The triples of the path whose latest triple is earliest; none if there is no path."""
        nodes, levels = np.array([start]), np.array([0])
        layers = []
        for step in steps[:-1]:
            owners, reached, step_levels = self._levels.follow(step, nodes)
            path_levels = np.maximum(levels[owners], step_levels)
            order = np.lexsort((path_levels, reached))
            best = order[run_starts(reached[order])]
            layers.append((step, reached[best], nodes[owners[best]]))
            nodes, levels = reached[best], path_levels[best]
        # The last step is taken from the end, which has far fewer neighbours than a whole layer.
        _, lasts, last_levels = self._levels.follow(inverse(steps[-1]), np.array([end]))
        meetings = np.maximum(np.append(levels, ABSENT)[find(nodes, lasts)], last_levels)
        if meetings.min(initial=ABSENT) == ABSENT:
            return []
        node = int(lasts[meetings.argmin()])
        path = [_along(steps[-1], node, end)]
        for step, reached, sources in reversed(layers):
            source = int(sources[reached.searchsorted(node)])
            path.append(_along(step, source, node))
            node = source
        return path[::-1]


def _along(step: Step, start: int, end: int) -> Triple:
    """The triple by which the step leads from `start` to `end`."""
    return (end, step.relation, start) if step.inverted else (start, step.relation, end)
