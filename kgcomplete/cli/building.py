"""The commands that build a model, and from it a completed graph."""

import os
import shlex
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import kgcomplete
from kgcomplete.cli import options
from kgcomplete.cli.console import count, progress_bar, say, warn, wrapped
from kgcomplete.progress import silent
from kgcomplete.settings import BackendName, DeviceName, NonNegativity, RecipeName, Settings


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
    dim: Annotated[
        int | None, Option(help="Numbers per entity. By default, as suits the graph.")
    ] = None,
    epochs: Annotated[
        int | None,
        Option(help="Passes over the facts. By default, set by validation and graph size."),
    ] = None,
    time_limit: Annotated[
        float | None, Option(metavar="SECONDS", help="Aim to be done in this time.")
    ] = None,
    seed: Annotated[int, Option(help="The same seed gives the same model.")] = 0,
    device: Annotated[DeviceName, Option(help="Where to train.")] = "auto",
    tune: Annotated[
        float | None,
        Option(metavar="SECONDS", help="First search this long for better settings, with Optuna."),
    ] = None,
    recipe: Annotated[
        RecipeName, Option(help="How to train: our way, or as the backend's paper does.")
    ] = "fast",
    grounding: Annotated[
        bool, Option(help="With --recipe paper: whether negatives avoid what the rules entail.")
    ] = True,
    non_negativity: Annotated[
        NonNegativity, Option(help="With --recipe paper: what keeps SimplE+'s entities above 0.")
    ] = "relu",
    resume: Annotated[bool, Option("--resume", help="Go on with an interrupted fit.")] = False,
    force: Annotated[
        bool, Option("--force", help="Discard the facts that only update gave the old model.")
    ] = False,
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
    settings = Settings(
        backend,
        dim,
        epochs,
        time_limit,
        seed,
        device,
        recipe,
        grounding,
        non_negativity,
        tune,
        distributed="TORCHELASTIC_RUN_ID" in os.environ and "RANK" in os.environ,
    )
    from kgcomplete.cli.summary import summary_lines

    reading = options.for_reading(format, header, columns, base)
    bar = progress_bar() if settings.is_first_worker else nullcontext(silent)
    with _resumable(model), bar as progress:
        fitted = kgcomplete.fit(
            *graphs,
            rules=rules or (),
            valid=valid,
            model=model,
            settings=settings,
            options=reading,
            resume=resume,
            force=force,
            progress=progress,
        )
    warn(fitted.summary.notes)
    for line in wrapped(summary_lines(fitted.summary), sys.stderr):
        say(line)
    where = "" if model == options.MODEL else f" --model {shlex.quote(str(model))}"
    say(f"Saved the model in {model} after {fitted.summary.seconds:.0f} s. Next:")
    say(f"  kgcomplete mine-rules{where}")
    say(f"  kgcomplete complete{where} --out completed.ttl")
    say(f"  kgcomplete report{where} --out report.html")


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
        bool,
        Option(
            "--suggest",
            help="For review: RDF does not assert the predictions, and CSV gets a verdict column.",
        ),
    ] = False,
    format: options.OutFormat = None,
    model: options.Model = options.MODEL,
) -> None:
    """Write the graph with its entailed and predicted triples.

    \b
    kgcomplete complete --out completed.ttl
    kgcomplete complete --new-only --top 100 --suggest --out review.csv
    """
    from kgcomplete.cli.tables import Output
    from kgcomplete.graph.results import Origin

    output = Output.for_facts(out, format)
    fitted = output.load(model)
    with progress_bar() as progress:
        facts = fitted.complete(min_confidence, top, new_only, output.is_rdf, progress)
    output.show_facts(facts, suggest, whole_graph=True)
    stated, entailed, predicted = map(facts.count, Origin)
    rules = f", and {count(len(facts.rules), 'candidate rule')}" if facts.rules else ""
    triples = f"{stated:,} stated, {entailed:,} entailed and {predicted:,} predicted triples"
    say(
        f"Wrote {triples}{rules} to {output.path}." if output.path else f"In all: {triples}{rules}."
    )
    if not predicted and top != 0:
        say("Nothing more could be predicted with confidence.")
