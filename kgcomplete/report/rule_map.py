"""The rule DAG and the candidate rules as boxes and arrows, before they are laid out."""

from collections import deque
from collections.abc import Container, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import networkx as nx

from kgcomplete.formats.rule_signs import claim_in_signs, path_in_signs
from kgcomplete.graph.results import CandidateRule, RuleKind, Step
from kgcomplete.logic.dag import RuleDag, StepClass
from kgcomplete.logic.steps import inverse
from kgcomplete.report.labels import Labels

# Nobody can read more, and the layout would take long.
MAX_DECLARED, MAX_PAIRS, MAX_CHAINS = 400, 60, 12
MAX_NAMES = 5


class Box(NamedTuple):
    """Relations that are equivalent or inverse, or the body of a chain."""

    names: list[str]
    remarks: list[str]
    tooltip: str
    is_chain: bool = False


class Arrow(NamedTuple):
    """An implication."""

    tooltip: str
    is_candidate: bool = False
    is_inverted: bool = False
    is_two_way: bool = False


class RuleMap:
    """The DAG holds each relation twice, once for each direction. Here the two are one box."""

    def __init__(self, dag: RuleDag, labels: Labels) -> None:
        self._dag, self._labels = dag, labels
        self.graph = nx.MultiDiGraph()
        """Each node has a `box`, and each edge an `arrow`."""
        self.is_cut = False
        self._classes = {step: steps for steps in dag.graph for step in steps}
        self._nodes: dict[int, int] = {}
        self._as_drawn: set[Step] = set()

    def add_declared(self, used: Container[int] | None) -> None:
        """The DAG from the top down: all of it, or the part about the `used` relations."""

        def is_shown(steps: StepClass) -> bool:
            return used is None or any(step.relation in used for step in steps)

        links = ((child, parent) for child, parent in self._top_down() if is_shown(child))
        for child, parent in islice(links, MAX_DECLARED):
            if parent and is_shown(parent):
                ends = (path_in_signs(steps[:1], self._labels.text) for steps in (child, parent))
                self._link(child[0], parent[0], Arrow(" ⇒ ".join(ends)))
            elif len(child) > 1:
                self._node(child[0])
        self.is_cut |= any(links)

    def add_candidates(self, rules: Sequence[CandidateRule]) -> None:
        """The best rules between two relations, and the best chains."""
        pairs = [found for found in rules if found.kind != RuleKind.CHAIN][:MAX_PAIRS]
        chains = [found for found in rules if found.kind == RuleKind.CHAIN][:MAX_CHAINS]
        self.is_cut |= len(pairs) + len(chains) < len(rules)
        for found in pairs + chains:
            head, body = found.rule
            claim = claim_in_signs(found, self._labels.text)
            arrow = Arrow(
                f"{claim}\nholds for {found.support:,} of {found.body_size:,} pairs",
                is_candidate=True,
                is_two_way=found.kind in (RuleKind.EQUIVALENT, RuleKind.INVERSE),
            )
            if len(body) == 1:
                self._link(body[0], Step(head), arrow)
                continue
            target = self._node(Step(head))
            first, *rest = (path_in_signs([step], self._labels.text) for step in body)
            box = Box([first, *(f"then {name}" for name in rest)], [], claim, is_chain=True)
            self.graph.add_node(source := len(self.graph), box=box)
            arrow = arrow._replace(is_inverted=Step(head) not in self._as_drawn)
            self.graph.add_edge(source, target, arrow=arrow)

    def _top_down(self) -> Iterator[tuple[StepClass, StepClass]]:
        """Each edge as (child, parent), but not its mirror image. A root's parent is empty."""
        pending = deque[tuple[StepClass, StepClass]]((root, ()) for root in self._dag.roots())
        seen = set[int]()
        while pending:
            steps, parent = pending.popleft()
            yield steps, parent
            if steps[0].relation not in seen:
                seen.update(step.relation for step in steps)
                pending += ((child, steps) for child in self._dag.children(steps))

    def _link(self, body: Step, head: Step, arrow: Arrow) -> None:
        target, source = self._node(head), self._node(body)
        is_straight = any({*ends} <= self._as_drawn for ends in _both_ways(body, head))
        self.graph.add_edge(source, target, arrow=arrow._replace(is_inverted=not is_straight))

    def _node(self, step: Step) -> int:
        if step.relation not in self._nodes:
            steps = self._classes.get(step, (step,))
            if steps[0].inverted:
                steps = tuple(map(inverse, steps))
            self._as_drawn.update(steps)
            self._nodes |= dict.fromkeys((member.relation for member in steps), len(self.graph))
            self.graph.add_node(len(self.graph), box=self._box(steps))
        return self._nodes[step.relation]

    def _box(self, steps: StepClass) -> Box:
        is_symmetric = inverse(steps[0]) in steps
        members = [step for step in steps if not (is_symmetric and step.inverted)]
        shown, text = members[:MAX_NAMES], self._labels.text
        first, *same = (text(step.relation) for step in shown if not step.inverted)
        remarks = [f"inverse: {text(step.relation)}" for step in shown if step.inverted]
        remarks += [f"and {len(members) - MAX_NAMES:,} more"] * (len(members) > MAX_NAMES)
        return Box(
            [first, *(f"= {name}" for name in same)],
            remarks + ["symmetric"] * is_symmetric,
            "\n".join(self._labels.full(step.relation) for step in shown),
        )


def _both_ways(body: Step, head: Step) -> list[tuple[Step, Step]]:
    return [(body, head), (inverse(body), inverse(head))]
