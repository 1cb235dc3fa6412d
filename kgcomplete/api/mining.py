"""The rules that a model's graph follows."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from kgcomplete.api.results import Rules
from kgcomplete.errors import UsageError
from kgcomplete.formats.rule_records import rule_in_ids
from kgcomplete.graph.numbering import Numbering
from kgcomplete.graph.results import RuleKind
from kgcomplete.graph.terms import TYPE
from kgcomplete.mining.audit import audit
from kgcomplete.mining.miner import listing, whole_ranking
from kgcomplete.mining.survey import Survey, largest
from kgcomplete.mining.table import SORTABLE, RuleTable, has_kind, sorted_by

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
    kinds = [kinds] if isinstance(kinds, str) else kinds
    check_request(top, kinds, sort, everything, declared)
    wanted = list(map(RuleKind, kinds))
    survey = _survey(model, every_relation=declared)
    if survey is None:
        return Rules(model.graph, [], model.inputs)
    if declared:
        rows = audit(survey)
    else:
        rows = whole_ranking(survey) if everything else listing(survey, wanted)
    if wanted:
        rows = rows[has_kind(rows, wanted)]
    if sort:
        rows = sorted_by(rows, sort)
    return Rules(model.graph, RuleTable(rows[:top], survey.numbering), model.inputs)


def check_request(
    top: int | None, kinds: Sequence[str], sort: str | None, everything: bool, declared: bool
) -> None:
    """Refuse options that no model could answer."""
    if top is not None and top < 0:
        raise UsageError("--top must be at least 0")
    if not set(kinds) <= set(RuleKind):
        raise UsageError(f"--kind must be one of {', '.join(RuleKind)}")
    if sort not in (None, *SORTABLE):
        raise UsageError(f"--sort must be one of {', '.join(SORTABLE)}")
    if everything and declared:
        raise UsageError("--declared lists every axiom already; leave --all out")


def _survey(model: Model, every_relation: bool) -> Survey | None:
    """The model's links between entities, or None if it has none. Class membership is left out."""
    vectors, stated = model.vectors, model.graph.triples
    if vectors is None:
        return None
    relations = vectors.numbering.relations
    relations = relations[relations != model.graph.vocabulary.id(TYPE)]
    if not len(relations):
        return None
    if not every_relation:
        relations = largest(relations, stated)
    numbering = Numbering(vectors.numbering.entities, relations)
    rejected = [
        (rule, named.kind)
        for named in model.history.verdicts.rules_found(False)
        if (rule := rule_in_ids(named, model.graph.vocabulary))
    ]
    return Survey(stated, model.closed, numbering, vectors.entities, model.ontology, rejected)
