"""Reports as lines of text."""

from collections.abc import Iterator
from typing import Any

from kgcomplete.cli.console import count

Report = dict[str, Any]

EXAMPLES_ON_A_TERMINAL = 10
MAX_INDENT = 16


def evaluation_rows(figures: Report) -> list[list[str]]:
    """A header, then a row per figure."""

    def text(value: float | None) -> str:
        if value is None or isinstance(value, int):
            return "" if value is None else str(value)
        return f"{value:.4f}"

    rows = [[k, text(v), text(figures["raw"].get(k))] for k, v in figures.items() if k != "raw"]
    return [["figure", "value", "raw"], *rows]


def explanation_lines(report: Report) -> Iterator[str]:
    """A proof step by step, or each supporting rule with its paths."""
    triple = " ".join(report["triple"])
    if "proof" in report:
        yield f"{triple}: {report['origin']}"
        yield from map(_proof_line, report["proof"])
        return
    yield f"{triple}: not stated or entailed; confidence {report['confidence']:.3f}"
    if report["rejected"]:
        is_itself = report["rejected"] == report["triple"]
        what = "it" if is_itself else f"{' '.join(report['rejected'])}, which it entails"
        yield f"  You removed or rejected {what}."
        return
    if report["breaks_constraint"]:
        yield "  Adding it would break a constraint in the ontology."
        return
    if report["implied_by"]:
        yield f"  It follows from the prediction {' '.join(report['implied_by'])}."
    if not report["evidence"]:
        yield "  No telling path joins the two; the confidence rests on entities like them."
    for support in report["evidence"]:
        yield f"  {support['rule']}"
        pairs, paths = count(support["pairs"], "pair"), count(support["path_count"], "path")
        yield f"    holds for {support['confirmed']:,} of {pairs}; {paths} here:"
        for path in support["paths"]:
            yield "      " + " ; ".join(" ".join(step) for step in path)


def _proof_line(step: Report) -> str:
    premises = " and ".join(map(str, step["premises"]))
    why = f"from {premises} by {step['axiom'] or step['reason']}" if premises else "stated"
    return f"{step['step']:>3}. {' '.join(step['triple'])}  ({why})"


def inspection_lines(report: Report, shorten: bool) -> Iterator[str]:
    """Everything that `inspect` found. With `shorten`, long lists are cut to a few examples."""
    for name, value in report.items():
        if isinstance(value, int):
            yield f"{name.replace('_', ' '):<14}{value:>12,}"
    sections = {
        "Facts by relation": [f"{n:>10,}  {k}" for k, n in report["facts_by_relation"].items()],
        "Axioms in use": [f"{n:>10,}  {k}" for k, n in report["axioms"].items()],
        "Axioms not used": [f"{n:>10,}  {k}" for k, n in report["unused_axioms"].items()],
        "Rule DAG (each relation implies those above it)": _dag_lines(report["dag"]),
        "Violations": [
            f"{found['kind']}: {' ; '.join(map(' '.join, found['triples']))}"
            for found in report["violations"]
        ],
        "Withheld types (from a domain or range, but disjoint with another type)": list(
            map(" ".join, report["withheld"])
        ),
    }
    for title, lines in sections.items():
        is_cut = shorten and not title.startswith(("Axioms", "Rule"))
        shown = lines[:EXAMPLES_ON_A_TERMINAL] if is_cut else lines
        if lines:
            yield f"\n{title}"
            yield from (f"  {line}" for line in shown)
        if len(shown) < len(lines):
            yield f"  and {len(lines) - len(shown):,} more; a pipe or --json gets them all"


def _dag_lines(outline: list[Report]) -> list[str]:
    """The outline as a tree. It is drawn upwards, which shows who has a sibling further down."""
    lines, has_sibling = [], set[int]()
    for line in reversed(outline):
        depth = line["depth"]
        trunk = ("│  " if level in has_sibling else "   " for level in range(1, depth)[:MAX_INDENT])
        branch = ("├─ " if depth in has_sibling else "└─ ") if depth else ""
        lines.append("".join(trunk) + branch + _dag_label(line))
        has_sibling.add(depth)
        has_sibling.discard(depth + 1)
    return lines[::-1]


def _dag_label(line: Report) -> str:
    marks = {
        f"level {line['depth']:,}": line["depth"] > MAX_INDENT + 1,
        "equivalent": len(line["equivalent"]) > 1,
        "symmetric": line["symmetric"],
        "as above": line["repeated"],
    }
    note = ", ".join(mark for mark, applies in marks.items() if applies)
    return " ≡ ".join(line["equivalent"]) + (f"  ({note})" if note else "")
