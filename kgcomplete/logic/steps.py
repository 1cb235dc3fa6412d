"""Steps turned round, and steps as integers that arrays can hold."""

import numpy as np

from kgcomplete.graph.arrays import Bools, Ints
from kgcomplete.graph.results import Rule, Step


def inverse(step: Step) -> Step:
    """The same relation, read the other way."""
    return Step(step.relation, not step.inverted)


def backwards(path: tuple[Step, ...]) -> tuple[Step, ...]:
    """The same path, walked from its end."""
    return tuple(inverse(step) for step in reversed(path))


def rule_for(head: Step, body: tuple[Step, ...]) -> Rule:
    """`body` implies `head`, written with the head forwards."""
    return Rule(head.relation, backwards(body) if head.inverted else body)


def is_transitivity(rule: Rule) -> bool:
    """Whether the rule is `r(X, Y) <= r(X, A), r(A, Y)`."""
    return rule.body == (Step(rule.head), Step(rule.head))


def role_of(step: Step) -> int:
    """A step's number: twice its relation, plus one if inverted. `role ^ 1` is the inverse."""
    return 2 * step.relation + step.inverted


def step_of(role: int) -> Step:
    """The step with this number."""
    return Step(int(role) // 2, bool(role % 2))


def both_roles(relations: Ints) -> Ints:
    """Each relation forwards, then backwards."""
    return (2 * relations[:, None] + np.arange(2)).ravel()


def oriented(subjects: Ints, objects: Ints, inverted: Bools | bool) -> tuple[Ints, Ints]:
    """The two ends, swapped where `inverted`."""
    return np.where(inverted, objects, subjects), np.where(inverted, subjects, objects)
