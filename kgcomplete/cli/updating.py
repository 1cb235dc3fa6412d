"""The command that changes a model's graph."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import kgcomplete
from kgcomplete.cli import options
from kgcomplete.cli.console import progress_bar, say, warn, wrapped
from kgcomplete.settings import DeviceName


def update(
    graphs: Annotated[
        list[Path] | None,
        Argument(metavar="GRAPH...", help="New facts and axioms, or tables with verdicts."),
    ] = None,
    rules: options.RuleFiles = None,
    remove: Annotated[
        list[Path] | None,
        Option(metavar="FILE", help="Facts or axioms that are wrong. They are never predicted."),
    ] = None,
    device: Annotated[DeviceName, Option(help="Where to train.")] = "auto",
    format: options.InFormat = None,
    header: options.Header = None,
    columns: options.Columns = None,
    model: options.Model = options.MODEL,
) -> None:
    """Add or remove facts and axioms, without training from scratch.

    \b
    kgcomplete update new-facts.ttl
    kgcomplete update --rules rules.txt --remove wrong.tsv
    kgcomplete update review.csv
    """
    from kgcomplete.cli.summary import change_lines

    with progress_bar() as progress:
        updated = kgcomplete.update(
            *graphs or (),
            rules=rules or (),
            remove=remove or (),
            model=model,
            options=kgcomplete.ReadOptions(format, header, columns),
            device=device,
            progress=progress,
        )
    warn(updated.summary.notes)
    if not updated.changes:
        say(f"Nothing is new to the model in {model}, so it stays as it is.")
        return
    for line in wrapped(change_lines(updated.changes, updated.summary), sys.stderr):
        say(line)
    say(f"Saved the model in {model} after {updated.summary.seconds:.0f} s.")
