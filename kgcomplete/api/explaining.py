"""Proofs and evidence as plain values."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from kgcomplete.api.model import Model
from kgcomplete.errors import UsageError
from kgcomplete.formats.rule_text import spell_body
from kgcomplete.graph.results import Origin, Rule, Step
from kgcomplete.graph.triples import TripleSet
from kgcomplete.logic.proofs import Proof, Reason

Namer = Callable[[int], str]


def explain(model: Model, terms: tuple[int, int, int], name: Namer) -> dict[str, Any]:
    """See `Model.explain`."""
    if min(terms) < 0:
        raise UsageError("explain needs a whole triple; predict answers one with a ?")
    triple = np.array(terms)
    rated = model.rate(triple[None])
    report: dict[str, Any] = {
        "triple": _named(terms, name),
        "origin": Origin(rated.origin[0]).name.lower(),
        "confidence": round(float(rated.confidence[0]), 4),
    }
    if rated.origin[0] != Origin.PREDICTED:
        proof = model.ontology.prove(model.graph.triples, terms)
        return report | {"proof": proof and _proof(proof, name)}
    report |= {"breaks_constraint": False, "rejected": None, "implied_by": None, "evidence": []}
    if len(model.rejected):
        follows = model.ontology.admit(model.closed, triple[None], np.ones(1)).triples
        follows = np.concatenate([triple[None], follows])
        for rejected in follows[TripleSet(model.rejected).contains(follows)]:
            return report | {"confidence": 0.0, "rejected": _named(rejected, name)}
    predictor = model.predictor
    if not predictor or not len(predictor.numbering.encode_known(triple[None])):
        return report
    if predictor.guard.breaks(triple[None])[0]:
        return report | {"breaks_constraint": True}
    from kgcomplete.inference.explanation import strongest_premises, supports

    premise = strongest_premises(predictor, triple[None])[0]
    report["implied_by"] = None if (premise == triple).all() else _named(premise, name)
    report["evidence"] = [
        {
            "rule": rule_text(support.rule, name),
            "pairs": support.pairs,
            "confirmed": support.confirmed,
            "path_count": support.path_count,
            "paths": [[_named(step, name) for step in path] for path in support.paths],
        }
        for support in supports(predictor, premise)
    ]
    return report


def rule_text(rule: Rule, name: Namer) -> str:
    """`head(X,Y) <= body(X,Y)`."""
    body = spell_body([(name(step.relation), step.inverted) for step in rule.body])
    return f"{name(rule.head)}(X,Y) <= {body}"


def step_text(step: Step, name: Namer) -> str:
    """A relation, or its inverse."""
    return f"inverse of {name(step.relation)}" if step.inverted else name(step.relation)


def _named(terms: Iterable[int], name: Namer) -> list[str]:
    return [name(int(term)) for term in terms]


def _proof(proof: Proof, name: Namer) -> list[dict[str, Any]]:
    """The steps in order, each after its premises. A list, since a tree can be very deep."""
    steps: list[dict[str, Any]] = []
    numbers: dict[tuple[int, int, int], int] = {}
    pending = [proof]
    while pending:
        step = pending[-1]
        if unproved := [premise for premise in step.premises if premise.triple not in numbers]:
            pending += reversed(unproved)
        elif pending.pop().triple not in numbers:
            numbers[step.triple] = len(steps) + 1
            steps.append(
                {
                    "step": len(steps) + 1,
                    "triple": _named(step.triple, name),
                    "reason": str(step.kind),
                    "axiom": _axiom(step, name),
                    "premises": [numbers[premise.triple] for premise in step.premises],
                }
            )
    return steps


def _axiom(proof: Proof, name: Namer) -> str | None:
    if proof.rule:
        through = ", ".join(step_text(step, name) for step in proof.via)
        return rule_text(proof.rule, name) + (f", through {through}" if through else "")
    link = " subClassOf " if proof.kind == Reason.SUBCLASS else f" {proof.kind} "
    return link.join(_named(proof.terms, name)) or None
