"""The page itself: what was found, set into the templates."""

import base64
import hashlib
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from importlib.resources import files
from pathlib import PurePath
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from kgcomplete import __version__
from kgcomplete.formats.files import visible
from kgcomplete.formats.names import Names
from kgcomplete.formats.rule_signs import claim_in_signs
from kgcomplete.graph.arrays import Floats
from kgcomplete.graph.results import CandidateRule, RuleKind
from kgcomplete.logic.dag import RuleDag
from kgcomplete.mining.pairs import ACCEPTABLE
from kgcomplete.report import charts, diagrams
from kgcomplete.report.guesses import Guess
from kgcomplete.report.labels import Labels
from kgcomplete.report.rule_map import RuleMap
from kgcomplete.settings import DEFAULT_MIN_CONFIDENCE

MAX_RULE_ROWS = 1000
MAX_POINTS_OF_A_KIND = 500
ROWS_AT_FIRST = 15


@dataclass(frozen=True)
class Contents:
    """What a page is made from."""

    summary: dict[str, Any]
    """The fields of the model's summary."""
    names: Names
    relations: list[int]
    """The relations that have facts."""
    dag: RuleDag
    guesses: list[Guess]
    confidences: Floats
    """Those of the guesses and of all that follows from them."""
    has_more_guesses: bool
    mined: Sequence[CandidateRule]
    """As the miner lists them: the candidates, then the related pairs, then the disjoint ones."""
    declared: Sequence[CandidateRule]


def render(contents: Contents) -> str:
    """The whole page."""
    summary, in_dag = contents.summary, (s.relation for steps in contents.dag.graph for s in steps)
    labels = Labels(contents.names, {*contents.relations, *in_dag})
    groups = _by_group(contents)
    rule_map = RuleMap(contents.dag, labels)
    rule_map.add_declared(set(contents.relations) if _has_links(contents) else None)
    rule_map.add_candidates(groups["Candidate"])
    script, style = (_asset(name) for name in ("page.js", "page.css"))
    template = _environment().get_template("page.html")
    return template.render(
        title=_title(summary["files"]),
        summary=summary,
        test=summary["validation"],
        labels=labels,
        claim=partial(claim_in_signs, name=labels.text),
        guesses=contents.guesses,
        has_more_guesses=contents.has_more_guesses,
        predicted=len(contents.confidences),
        sure=int((contents.confidences >= DEFAULT_MIN_CONFIDENCE).sum()),
        threshold=DEFAULT_MIN_CONFIDENCE,
        rules=groups["Candidate"][:MAX_RULE_ROWS],
        acceptable=ACCEPTABLE,
        rule_count=len(groups["Candidate"]),
        diagrams=diagrams.diagrams(rule_map.graph),
        map_is_cut=rule_map.is_cut,
        line_height=diagrams.LINE_HEIGHT,
        relation_ids={contents.names.full(term): term for term in contents.relations},
        charts=_charts(summary["validation"], groups, labels),
        rows_at_first=ROWS_AT_FIRST,
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        style=style,
        version=__version__,
    )


def _has_links(contents: Contents) -> bool:
    """Whether any relation in the DAG has facts. If none has, the whole DAG is drawn."""
    return not set(contents.relations).isdisjoint((contents.dag.roles.nodes // 2).tolist())


def _by_group(contents: Contents) -> dict[str, Sequence[CandidateRule]]:
    """There can be a million disjoint pairs, so the groups are found without reading them all."""
    mined, places = contents.mined, {RuleKind.RELATED: 1, RuleKind.DISJOINT: 2}
    related, disjoint = (
        bisect_left(mined, place, key=lambda found: places.get(found.kind, 0)) for place in (1, 2)
    )
    return {
        "Candidate": list(mined[:related]),
        "Declared": contents.declared,
        "Merely alike": mined[related:disjoint],
        "Unrelated": mined[disjoint:],
    }


def _charts(
    test: dict[str, Any] | None, groups: dict[str, Sequence[CandidateRule]], labels: Labels
) -> dict[str, Markup]:
    drawn = {}
    points = {
        label: [
            charts.Point(found.angle, found.imb, claim_in_signs(found, labels.text))
            for found in rules[:: len(rules) // MAX_POINTS_OF_A_KIND + 1]
            if found.angle is not None and found.imb is not None
        ]
        for label, rules in groups.items()
    }
    if any(points.values()):
        drawn["angles"] = charts.angle_chart(points)
    if test and test["reliability"]:
        drawn["calibration"] = charts.calibration_chart(test["reliability"])
    if test and test["hits_at_1"] is not None and any(test["curves"].values()):
        drawn["training"] = charts.training_chart(test["curves"])
    return drawn


def _title(paths: list[str]) -> str:
    """Names, not paths: the page is made to be passed on."""
    names = [visible(PurePath(path).name) for path in paths]
    if len(names) > 2:
        shared = set.intersection(*({*PurePath(path).parents} for path in paths))
        folder = max(shared, default=PurePath()).name
        return f"{visible(folder) or names[0]} ({len(names):,} files)"
    return " and ".join(names) or "a knowledge graph"


def _percent(share: float) -> str:
    """Only a rule with no exception holds for 100%."""
    return f"{share if share == 1 else min(share, 0.99):.0%}"


def _asset(name: str) -> Markup:
    return Markup((files("kgcomplete.report") / "templates" / name).read_text("utf-8"))


def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("kgcomplete.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"number": "{:,}".format, "percent": _percent}
    return environment
