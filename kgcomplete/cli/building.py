"""The commands that build a model, and from it a completed graph."""

import shlex
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import kgcomplete
from kgcomplete.cli import options
from kgcomplete.cli.console import count, progress_bar, say, warn, wrapped
from kgcomplete.settings import BackendName, DeviceName, Settings


def fit(
    graphs: Annotated[
        list[Path],
        Argument(metavar="GRAPH...", help="RDF or table files, folders, or - for stdin."),
    ],
    rules: options.RuleFiles = None,
    valid: Annotated[
        Path | None,
        Option(metavar="FILE", help="True facts to validate on, kept out of the graph."),
    ] = None,
    backend: Annotated[
        BackendName | None, Option(help="By default, whichever validates better.")
    ] = None,
    dim: Annotated[int, Option(help="Numbers per entity.")] = Settings.dim,
    epochs: Annotated[
        int | None, Option(help="Passes over the facts. By default, until validation levels off.")
    ] = None,
    time_limit: Annotated[
        float | None, Option(metavar="SECONDS", help="Aim to be done in this time.")
    ] = None,
    seed: Annotated[int, Option(help="The same seed gives the same model.")] = 0,
    device: Annotated[DeviceName, Option(help="Where to train.")] = "auto",
    resume: Annotated[bool, Option("--resume", help="Go on with an interrupted fit.")] = False,
    format: options.InFormat = None,
    header: options.Header = None,
    columns: options.Columns = None,
    base: options.Base = None,
    model: options.Model = options.MODEL,
) -> None:
    """Read a graph, learn from it, and save a model.

    \b
    kgcomplete fit graph.ttl ontology.owl
    kgcomplete fit facts.tsv --rules rules.txt --time-limit 60
    zcat graph.nt.gz | kgcomplete fit - --format nt
    """
    settings = Settings(backend, dim, epochs, time_limit, seed, device)
    from kgcomplete.cli.summary import summary_lines

    reading = options.for_reading(format, header, columns, base)
    with _resumable(model), progress_bar() as progress:
        fitted = kgcomplete.fit(
            *graphs,
            rules=rules or (),
            valid=valid,
            model=model,
            settings=settings,
            options=reading,
            resume=resume,
            progress=progress,
        )
    warn(fitted.summary.notes)
    for line in wrapped(summary_lines(fitted.summary), sys.stderr):
        say(line)
    where = "" if model == options.MODEL else f" --model {shlex.quote(str(model))}"
    say(f"Saved the model in {model} after {fitted.summary.seconds:.0f} s. Next:")
    say(f"  kgcomplete mine-rules{where}")
    say(f"  kgcomplete complete{where} --out completed.ttl")


@contextmanager
def _resumable(model: Path) -> Iterator[None]:
    from kgcomplete.store.folder import ModelFolder

    try:
        yield
    except KeyboardInterrupt:
        if ModelFolder(model).checkpoint.is_file():
            say("Stopped, with a checkpoint. To go on, run the same command with --resume.")
        raise


def complete(
    out: options.Out = None,
    min_confidence: Annotated[
        float | None,
        Option(min=0, max=1, help="Predict only what is at least this sure.  [default: 0.8]"),
    ] = None,
    top: Annotated[
        int | None,
        Option(min=0, metavar="N", help="The N best predictions, whatever their confidence."),
    ] = None,
    new_only: Annotated[bool, Option("--new-only", help="Leave out stated triples.")] = False,
    suggest: Annotated[
        bool, Option("--suggest", help="In RDF, describe predictions without asserting them.")
    ] = False,
    format: options.OutFormat = None,
    model: options.Model = options.MODEL,
) -> None:
    """Write the graph with its entailed and predicted triples.

    \b
    kgcomplete complete --out completed.ttl
    kgcomplete complete --new-only --top 100 --out to-review.csv
    """
    from kgcomplete.cli.tables import Output
    from kgcomplete.graph.results import Origin

    output = Output.for_facts(out, format)
    fitted = output.load(model)
    with progress_bar() as progress:
        facts = fitted.complete(min_confidence, top, new_only, output.is_rdf, progress)
    output.show_facts(facts, suggest, new_first=True)
    stated, entailed, predicted = map(facts.count, Origin)
    rules = f", and {count(len(facts.rules), 'candidate rule')}" if facts.rules else ""
    triples = f"{stated:,} stated, {entailed:,} entailed and {predicted:,} predicted triples"
    say(
        f"Wrote {triples}{rules} to {output.path}." if output.path else f"In all: {triples}{rules}."
    )
    if not predicted and top != 0:
        say("Nothing more could be predicted with confidence.")
