"""Rules in signs, as people read them: `p⁻¹ ⇒ q`, `p ∘ q ⇒ r`."""

from collections.abc import Callable, Iterable

from kgcomplete.graph.results import CandidateRule, Step

_SIGNS = {"equivalent": "⇔", "inverse": "⇔", "related": "~", "disjoint": "⊥"}


def path_in_signs(steps: Iterable[Step], name: Callable[[int], str]) -> str:
    """The steps, one after the other."""
    return " ∘ ".join(name(step.relation) + "⁻¹" * step.inverted for step in steps)


def claim_in_signs(found: CandidateRule, name: Callable[[int], str]) -> str:
    """What a rule claims."""
    head, body = found.rule
    return f"{path_in_signs(body, name)} {_SIGNS.get(found.kind, '⇒')} {name(head)}"
