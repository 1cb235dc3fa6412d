"""The rules that a model's graph follows."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from kgcomplete.api.results import Rules
from kgcomplete.graph.terms import TYPE
from kgcomplete.mining.miner import mine

if TYPE_CHECKING:
    from kgcomplete.api.model import Model


def mine_rules(
    model: Model,
    top: int | None = None,
    kinds: Sequence[str] = (),
    sort: str | None = None,
    everything: bool = False,
    declared: bool = False,
) -> Rules:
    """The rules that a user could accept, best first."""
    if model.predictor is None:
        return Rules(model.graph, [], model.inputs)
    learned = model.predictor.learned
    links = model.closed[model.closed[:, 1] != model.graph.vocabulary.id(TYPE)]
    facts, vectors = learned.numbering.encode_known(links), learned.backend.entities.numpy()
    rules = mine(facts, vectors, learned.numbering, model.ontology, everything)
    rules = [rule for rule in rules if not kinds or rule.kind in kinds]
    return Rules(model.graph, rules[:top], model.inputs)
