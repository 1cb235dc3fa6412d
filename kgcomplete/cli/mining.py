"""The command that lists rules."""

from typing import TYPE_CHECKING, Annotated

from typer import Option

from kgcomplete.cli import options
from kgcomplete.cli.console import count, say, warn
from kgcomplete.errors import UsageError

if TYPE_CHECKING:
    from kgcomplete.api.results import Rules
    from kgcomplete.formats.names import Names
    from kgcomplete.graph.results import CandidateRule

_HEADINGS = ("kind", "angle", "imb", "support", "conf", "pca", "new", "score")
_KEY = "p ⇒ q: whatever p links, q links too.  p⁻¹: p backwards.  p ∘ q: p, then q."
_EXAMPLE_LENGTH = 70
_DOUBT = ("  (doubtful)", "red")


def mine_rules(
    out: options.Out = None,
    format: Annotated[
        str | None, Option("--format", metavar="NAME", help="tsv, csv, json, ttl or anyburl.")
    ] = None,
    top: Annotated[int | None, Option(min=0, metavar="N", help="Only the first N rules.")] = None,
    asserted: Annotated[
        bool, Option("--assert", help="In RDF, state the rules as axioms, not as suggestions.")
    ] = False,
    everything: Annotated[
        bool, Option("--all", help="The whole ranking: every pair of relations, nothing pruned.")
    ] = False,
    kinds: Annotated[
        list[str] | None,
        Option(
            "--kind",
            metavar="KIND",
            help="Only implies, equivalent, inverse, symmetric, chain, related or disjoint. "
            "Can be repeated.",
        ),
    ] = None,
    sort: Annotated[
        str | None,
        Option(
            metavar="COLUMN",
            help="Order by angle, imb, support, confidence, pca_confidence, new_triples or score.",
        ),
    ] = None,
    declared: Annotated[
        bool, Option("--declared", help="Check your own axioms against the stated facts.")
    ] = False,
    model: options.Model = options.MODEL,
) -> None:
    """List the rules that the graph follows and its axioms do not state.

    \b
    kgcomplete mine-rules
    kgcomplete mine-rules --kind chain --sort support --top 20
    kgcomplete mine-rules --assert --out rules.ttl
    kgcomplete mine-rules --declared
    """
    from kgcomplete.api import mining
    from kgcomplete.cli.tables import Output
    from kgcomplete.mining.survey import MAX_RELATIONS

    request = top, kinds or (), sort, everything, declared
    mining.check_request(*request)
    if asserted and format is None and (out is None or str(out) == "-"):
        format = "ttl"
    output = Output.for_rules(out, format)
    if asserted and not output.is_rdf:
        raise UsageError("--assert writes RDF; use --out rules.ttl, or leave --assert out")
    fitted = output.load(model)
    rules = fitted.mine_rules(*request)
    if output.format:
        rules.write(output.path, output.format, asserted)
    elif len(rules):
        _draw(rules, fitted.names)
        if not declared:
            say("To accept rules, save them with --out rules.tsv and give that to fit --rules.")

    if not len(rules) and top != 0:
        say(_nothing_found(bool(kinds), everything, declared))
    elif out:
        say(f"Wrote {count(len(rules), 'rule')} to {out}.")
    if declared and len(rules):
        doubtful = sum(rule.doubtful for rule in rules.rules)
        say(f"The stated facts speak against {doubtful:,} of {count(len(rules), 'axiom')}.")
    if not declared and fitted.summary.relations > MAX_RELATIONS:
        warn([f"only the {MAX_RELATIONS:,} relations with the most facts were mined"])
    if not (declared or everything) and (guesses := _count_guesses(rules)):
        say(
            f"For {count(guesses, 'rule')} the facts give little or no support: "
            "the two relations look alike. Read such a rule before you accept it."
        )


def _count_guesses(rules: "Rules") -> int:
    from kgcomplete.mining.pairs import ACCEPTABLE

    claims = (rule for rule in rules.rules if rule.kind not in ("related", "disjoint"))
    return sum(rule.confidence < ACCEPTABLE for rule in claims)


def _nothing_found(by_kind: bool, everything: bool, declared: bool) -> str:
    which = " of that kind" if by_kind else ""
    if declared:
        return f"The graph declares no rule{which} between relations that have facts."
    advice = "" if everything else " --all shows the weaker candidates."
    return f"Found no rule{which} that the axioms do not already give.{advice}"


def _draw(rules: "Rules", names: "Names") -> None:
    """Each rule on a line of its own, since names are long, and its figures in columns below."""
    from rich.console import Console
    from rich.text import Text

    from kgcomplete.cli.tables import MAX_ROWS, mention_rest
    from kgcomplete.formats.files import excerpt
    from kgcomplete.formats.rule_signs import claim_in_signs

    shown = list(rules.rules[:MAX_ROWS])
    rows = [_HEADINGS, *map(_figures, shown)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    heading, *lines = (
        "  " + "  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])])
        for row in rows
    )
    console = Console()
    console.print(Text(f"{heading}  example", "underline"))
    for found, line in zip(shown, lines, strict=True):
        claim = claim_in_signs(found, names.short)
        console.print(Text.assemble((claim, "bold"), _DOUBT if found.doubtful else ""))
        ends = (names.label(end) or names.short(end) for end in found.example or ())
        example = " → ".join(excerpt(end, _EXAMPLE_LENGTH) for end in ends)
        gap = "  " if len(line) + len(example) + 2 <= console.width else "\n    e.g. "
        console.print(Text.assemble(line, (gap + example if example else "", "dim")))
    mention_rest(len(rules))
    say(_KEY)


def _figures(found: "CandidateRule") -> tuple[str, ...]:
    return (
        found.kind,
        "-" if found.angle is None else f"{found.angle:.0f}°",
        "-" if found.imb is None else f"{found.imb:.2f}",
        f"{found.support:,}",
        f"{found.confidence:.2f}",
        f"{found.pca_confidence:.2f}",
        f"{found.new_triples:,}",
        f"{found.score:.2f}",
    )
