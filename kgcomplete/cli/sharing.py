"""The commands that hand a model's contents to other people and other tools."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Option

import kgcomplete
from kgcomplete.cli import options
from kgcomplete.cli.console import progress_bar, say
from kgcomplete.errors import UsageError
from kgcomplete.settings import DEFAULT_REPORT_ROWS


def report(
    out: Annotated[Path | None, Option(metavar="FILE", help="The page to write.")] = None,
    top: Annotated[
        int, Option(min=0, metavar="N", help="List the N best predictions.")
    ] = DEFAULT_REPORT_ROWS,
    model: options.Model = options.MODEL,
) -> None:
    """Write one HTML page of predictions, rules and quality.

    \b
    kgcomplete report --out report.html
    """
    if out is None and sys.stdout.isatty():
        raise UsageError("say where the page goes, such as --out report.html")
    from kgcomplete.api.reporting import check_report

    check_report(out or "-", top)
    fitted = kgcomplete.load(model)
    with progress_bar() as progress:
        fitted.report(out or "-", top, progress)
    if out and str(out) != "-":
        say(f"Wrote {out}. It opens in any browser, with no network.")


def export(
    out: options.Out = None,
    format: Annotated[
        str | None,
        Option(
            "--format",
            metavar="NAME",
            help="Vectors as npz, word2vec (.txt, .vec) or projector (.tsv); "
            "the rule DAG as graphml or dot.",
        ),
    ] = None,
    relations: Annotated[
        bool, Option("--relations", help="In word2vec and projector: relations, not entities.")
    ] = False,
    model: options.Model = options.MODEL,
) -> None:
    """Write the vectors or the rule DAG for other tools.

    \b
    kgcomplete export --out vectors.npz
    kgcomplete export --relations --out relations.vec
    kgcomplete export --out dag.graphml
    """
    from kgcomplete.api.exporting import choose_export

    choose_export(out or "-", format, relations)
    if written := kgcomplete.load(model).export(out or "-", format, relations):
        say(f"Wrote {' and '.join(map(str, written))}.")
