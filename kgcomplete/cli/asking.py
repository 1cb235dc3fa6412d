"""The commands that ask a model, or a graph, one thing."""

import json
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

import kgcomplete
from kgcomplete.cli import options, reports
from kgcomplete.cli.console import count, warn, wrapped
from kgcomplete.errors import KgError, UsageError


def predict(
    terms: Annotated[
        list[str],
        Argument(metavar="S P O", help="Three terms, one of them ?; or - for a TSV of queries."),
    ],
    top: Annotated[int, Option(min=1, metavar="N", help="Answers per query.")] = 10,
    stated: Annotated[bool, Option("--all", help="List stated answers too.")] = False,
    out: options.Out = None,
    format: options.OutFormat = None,
    model: options.Model = options.MODEL,
) -> None:
    """Rank the answers to a query.

    \b
    kgcomplete predict ada worksFor '?'
    kgcomplete predict - --top 3 < queries.tsv
    """
    if terms != ["-"] and (len(terms) != 3 or terms.count("?") != 1):
        raise UsageError("give three terms of which exactly one is '?' (in quotes), or -")
    from kgcomplete.cli.tables import Output
    from kgcomplete.formats.reading import read_queries

    output = Output.for_facts(out, format)
    fitted = output.load(model)
    if terms != ["-"]:
        queries = [fitted.query(*terms)]
    else:
        fitted.inputs.append("-")
        queries = []
        for line, *query in read_queries("-"):
            try:
                queries.append(fitted.query(*query))
            except KgError as error:
                raise KgError(f"standard input, line {line}: {error}") from error
    # Most of the ten best answers are false, so RDF must not assert them.
    output.show_facts(fitted.predict_many(queries, top, stated), suggest=True)


def score(
    file: Annotated[Path, Argument(metavar="FILE", help="Triples in any input format, or -.")],
    out: options.Out = None,
    format: options.OutFormat = None,
    header: options.Header = None,
    columns: options.Columns = None,
    model: options.Model = options.MODEL,
) -> None:
    """Give the confidence of each triple in a file.

    \b
    kgcomplete score claims.tsv
    """
    from kgcomplete.cli.tables import Output

    output = Output.for_facts(out, format)
    facts = output.load(model).score(file, kgcomplete.ReadOptions(None, header, columns))
    warn(facts.notes)
    if facts.unknown:
        names, example = count(len(facts.unknown), "name"), facts.first_unknown()
        warn([f"the graph lacks {names} in {file}, such as '{example}'; their triples get 0"])
    # A scored triple may well be false, so RDF must not assert it.
    output.show_facts(facts, suggest=True)


def explain(
    subject: Annotated[str, Argument(metavar="S", help="The subject.")],
    predicate: Annotated[str, Argument(metavar="P", help="The predicate.")],
    object: Annotated[str, Argument(metavar="O", help="The object.")],
    as_json: options.Json = False,
    model: options.Model = options.MODEL,
) -> None:
    """Show the proof of a triple, or the evidence for it.

    \b
    kgcomplete explain ada knows bo
    """
    report = kgcomplete.load(model).explain(subject, predicate, object, _for_people(as_json))
    _print(report, as_json, reports.explanation_lines)


def evaluate(
    test: Annotated[Path, Argument(metavar="TEST", help="True triples that fit did not see.")],
    more_filters: Annotated[list[Path] | None, Argument(hidden=True, metavar="")] = None,
    filters: Annotated[
        list[Path] | None,
        Option("--filter", metavar="FILE...", help="More true triples, not counted as mistakes."),
    ] = None,
    negatives: Annotated[
        Path | None, Option(metavar="FILE", help="False triples: adds accuracy, MAP, calibration.")
    ] = None,
    embedding_only: Annotated[
        bool, Option("--embedding-only", help="Rank by the backend's score alone.")
    ] = False,
    as_json: options.Json = False,
    header: options.Header = None,
    columns: options.Columns = None,
    model: options.Model = options.MODEL,
) -> None:
    """Measure how high the model ranks true triples.

    \b
    kgcomplete evaluate test.tsv --filter valid.tsv
    """
    if more_filters and not filters:
        raise UsageError("evaluate takes one TEST file; put --filter before any others")
    figures = kgcomplete.load(model).evaluate(
        test,
        [*(filters or ()), *(more_filters or ())],
        negatives,
        embedding_only,
        kgcomplete.ReadOptions(None, header, columns),
    )
    warn(figures.pop("notes"))
    if _for_people(as_json):
        from kgcomplete.cli.tables import draw_table

        heading, *rows = reports.evaluation_rows(figures)
        draw_table(heading, rows)
    else:
        _print(figures, as_json, lambda _: map("\t".join, reports.evaluation_rows(figures)))


def inspect(
    graphs: Annotated[
        list[Path] | None, Argument(metavar="[GRAPH]...", help="By default, the model's graph.")
    ] = None,
    rules: options.RuleFiles = None,
    as_json: options.Json = False,
    format: options.InFormat = None,
    header: options.Header = None,
    columns: options.Columns = None,
    base: options.Base = None,
    model: options.Model = options.MODEL,
) -> None:
    """Show counts, the rule DAG, unused axioms and violations.

    \b
    kgcomplete inspect graph.ttl
    kgcomplete inspect --json
    """
    short = _for_people(as_json)
    if graphs:
        reading = options.for_reading(format, header, columns, base)
        report = kgcomplete.inspect(*graphs, rules=rules or (), options=reading, short=short)
        warn(report["notes"])
    elif rules:
        raise UsageError("--rules needs a GRAPH to apply to")
    else:
        report = kgcomplete.load(model).inspect(short)
    _print(report, as_json, lambda _: reports.inspection_lines(report, shorten=short))


def _for_people(as_json: bool) -> bool:
    return not as_json and sys.stdout.isatty()


def _print(
    report: dict[str, Any], as_json: bool, lines: Callable[[dict[str, Any]], Iterable[str]]
) -> None:
    from kgcomplete.formats.atomic import open_output

    text = (
        json.dumps(report, indent=2) if as_json else "\n".join(wrapped(lines(report), sys.stdout))
    )
    with open_output(None) as stream:
        stream.write(f"{text}\n".encode())
