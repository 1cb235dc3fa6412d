"""The rule DAG: which steps imply which."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from kgcomplete.graph.results import Rule, Step
from kgcomplete.logic.hierarchy import Hierarchy
from kgcomplete.logic.steps import inverse, role_of, step_of

if TYPE_CHECKING:
    import networkx as nx

StepClass = tuple[Step, ...]
"""Steps that imply one another, forward ones first."""


class RuleDag:
    """Two nodes for each relation, so that sub-properties, inverses and symmetry are all edges."""

    def __init__(self, rules: list[Rule]) -> None:
        pairs = [(role_of(rule.body[0]), 2 * rule.head) for rule in rules if len(rule.body) == 1]
        edges = np.array(pairs, dtype=np.int64).reshape(-1, 2)
        self.roles = Hierarchy(np.concatenate([edges, edges ^ 1]))

    def implies(self, body: Step, head: Step) -> bool:
        """Whether every pair that `body` links is linked by `head`."""
        return self.roles.implies(role_of(body), role_of(head))

    @cached_property
    def graph(self) -> nx.DiGraph:
        """A node for each `StepClass`, and an edge from each to its direct parents."""
        import networkx as nx

        condensed = self.roles.condensed
        classes = {
            group: _step_class([step_of(role) for role in members])
            for group, members in condensed.nodes(data="members")
        }
        graph = nx.DiGraph()
        graph.add_nodes_from(classes.values())
        for group, child in classes.items():
            parents = [classes[parent] for parent in condensed[group]]
            graph.add_edges_from((child, parent) for parent in self._lowest(parents))
        return graph

    def roots(self) -> list[StepClass]:
        """The classes with no parent. Of two mirror images, the one that reads more forwards."""
        tops = [steps for steps, parents in self.graph.out_degree if not parents]
        return self._one_of_each_mirror_pair(tops)

    def children(self, parent: StepClass) -> list[StepClass]:
        """The classes directly below. Under a symmetric parent, one of two mirror images."""
        return self._one_of_each_mirror_pair(list(self.graph.predecessors(parent)))

    def _lowest(self, classes: list[StepClass]) -> list[StepClass]:
        """The classes that are above none of the others."""
        if len(classes) < 2:
            return classes
        roles = np.array([role_of(steps[0]) for steps in classes])
        owner, higher = self.roles.above(roles)
        implied = np.isin(roles, higher[higher != roles[owner]])
        return [steps for steps, skip in zip(classes, implied, strict=True) if not skip]

    def _one_of_each_mirror_pair(self, classes: list[StepClass]) -> list[StepClass]:
        kept: set[StepClass] = set()
        for steps in sorted(classes, key=lambda steps: (self._backwardness(steps), steps)):
            if _step_class([inverse(step) for step in steps]) not in kept:
                kept.add(steps)
        return sorted(kept)

    def _backwardness(self, steps: StepClass) -> tuple[bool, int]:
        below = sum(child[0].inverted for child in self.graph.predecessors(steps))
        return steps[0].inverted, below


def _step_class(steps: list[Step]) -> StepClass:
    return tuple(sorted(steps, key=lambda step: (step.inverted, step.relation)))
