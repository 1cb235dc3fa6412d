"""Rules as text, `head(X,Y) <= p(X,A), q(A,Y)`, which is also what AnyBURL reads and writes."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from kgcomplete.formats import limits
from kgcomplete.graph.results import RuleKind

Path = Sequence[tuple[str, bool]]
"""Relation names, each with whether it is read backwards."""

# The look-ahead passes over what only looks like arguments, inside an IRI in angle brackets.
_ARGUMENTS = re.compile(r"\( ?([A-Z]) ?, ?([A-Z]) ?\)(?![^\s<>]{0,500}+>)\s*+(<=|,|\.?$)")
_COUNTS = re.compile(r"\d+\s+\d+\s+[\d.]+(?:[eE]-?\d+)?\s")
_INNER_VARIABLES = "ABCDEFGHIJKLMNOPQRSTUVW"


class NamedRule(NamedTuple):
    """A rule whose relations are text."""

    head: str
    body: Path
    kind: RuleKind = RuleKind.IMPLIES

    @property
    def relations(self) -> list[str]:
        """The head and the body's relations."""
        return [self.head, *(name for name, _ in self.body)]

    def renamed(self, name: Callable[[str], str]) -> "NamedRule":
        """The same rule with each relation in another spelling. It can be hashed."""
        body = tuple((name(relation), inverted) for relation, inverted in self.body)
        return NamedRule(name(self.head), body, self.kind)


def spell_body(body: Path) -> str:
    """The atoms that lead from X to Y."""
    variables = ["X", *_INNER_VARIABLES[: len(body) - 1], "Y"]
    return ", ".join(
        f"{name}({end},{start})" if inverted else f"{name}({start},{end})"
        for (name, inverted), start, end in zip(body, variables, variables[1:], strict=False)
    )


def parse_rule(line: str) -> NamedRule:
    """Read one rule, with or without AnyBURL's three numbers before it; else `ValueError`."""
    counts = _COUNTS.match(line)
    atoms, joints = _atoms(line[counts.end() if counts else 0 :])
    if joints[:1] != ["<="] or "<=" in joints[1:] or len(atoms) < 2:
        raise ValueError("expected a rule such as head(X,Y) <= body(Y,X), with no constants")
    head, start, end = atoms[0]
    return NamedRule(head, _path(atoms[1:], start, end))


def parse_body(text: str) -> Path:
    """Undo `spell_body`; else `ValueError`."""
    return _path(_atoms(text)[0], "X", "Y")


def _atoms(text: str) -> tuple[list[tuple[str, str, str]], list[str]]:
    *parts, rest = _ARGUMENTS.split(text.strip())
    names = [name.strip() for name in parts[0::4]]
    # What is left of an atom with a constant would otherwise pass for part of the next name.
    if rest or not all(names) or any(re.search(r"\)\s*(<=|, )", name) for name in names):
        raise ValueError("expected atoms such as knows(X,Y), with variables and no constants")
    return list(zip(names, parts[1::4], parts[2::4], strict=True)), parts[3::4]


def _path(atoms: list[tuple[str, str, str]], start: str, end: str) -> Path:
    if len(atoms) > limits.CHAIN_LENGTH:
        raise ValueError(f"the body has more atoms than the limit of {limits.CHAIN_LENGTH}")
    path, visited = [], [start]
    while following := [atom for atom in atoms if visited[-1] in atom[1:]]:
        name, first, second = following[0]
        atoms.remove(following[0])
        path.append((name, first != visited[-1]))
        visited.append(second if first == visited[-1] else first)
    if atoms or visited[-1] != end or len(set(visited)) < max(len(visited), 2):
        raise ValueError(f"the body must be one path from {start} to {end}")
    return path
