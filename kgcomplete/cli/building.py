"""The commands that build a model, and from it a completed graph."""

import shlex
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import kgcomplete
from kgcomplete.cli import options
from kgcomplete.cli.console import count, progress_bar, say, warn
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
    base: Annotated[
        str | None, Option(metavar="IRI", help="The IRI under which names in tables live.")
    ] = None,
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

    reading = kgcomplete.ReadOptions(format, header, columns, base or kgcomplete.ReadOptions.base)
    with progress_bar() as progress:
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
    for line in summary_lines(fitted.summary):
        say(line)
    where = "" if model == options.MODEL else f" --model {shlex.quote(str(model))}"
    say(f"Saved the model in {model} after {fitted.summary.seconds:.0f} s. Next:")
    say(f"  kgcomplete mine-rules{where}")
    say(f"  kgcomplete complete{where} --out completed.ttl")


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
    where = f" to {out}" if out else ""
    say(
        f"Wrote {stated:,} stated, {entailed:,} entailed and {predicted:,} predicted{rules}{where}."
    )
    if not predicted and top != 0:
        say("Nothing more could be predicted with confidence.")
