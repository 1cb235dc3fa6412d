"""The axioms that a graph declares, in term ids."""

from collections import Counter
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from kgcomplete.graph.results import Rule, Step


class ConstraintKind(StrEnum):
    """What a constraint forbids, as a phrase for people."""

    FUNCTIONAL = "functional property"
    INVERSE_FUNCTIONAL = "inverse-functional property"
    IRREFLEXIVE = "irreflexive property"
    ASYMMETRIC = "asymmetric property"
    DISJOINT_PROPERTIES = "disjoint properties"
    DISJOINT_CLASSES = "disjoint classes"
    NEGATIVE_ASSERTION = "negative property assertion"


class Constraint(NamedTuple):
    """A constraint over steps or over classes.

    An inverse-functional property is its functional inverse; an asymmetric or irreflexive one is
    a step and its inverse, which exclude each other for all pairs or for loops.
    """

    kind: ConstraintKind
    steps: tuple[Step, ...] = ()
    classes: tuple[int, ...] = ()
    denied: tuple[tuple[int, int], ...] = ()
    """For negative assertions: the pairs that the one step must not link."""


@dataclass
class Axioms:
    """What the product reasons with, and a count of what it leaves aside."""

    rules: list[Rule] = field(default_factory=list)
    """Implications, chains and transitivity. An inverse or an equivalence gives two rules."""
    subclasses: list[tuple[int, int]] = field(default_factory=list)
    """(child, parent). An equivalence gives both orders."""
    domains: list[tuple[Step, int]] = field(default_factory=list)
    """Whatever the step starts from has the class. A range is the domain of the inverse."""
    constraints: list[Constraint] = field(default_factory=list)
    counts: Counter[str] = field(default_factory=Counter)
    """How many axioms of each kind are in use, by name, such as `rdfs:subClassOf`."""
    unused: dict[str, int] = field(default_factory=dict)
    """How often each construct occurs that has no effect here, by name."""
