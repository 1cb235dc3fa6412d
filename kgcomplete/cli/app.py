"""The list of commands, and how a failed one ends."""

import os
import re
import sys
from collections.abc import Sequence
from typing import Annotated

import typer

from kgcomplete import __version__
from kgcomplete.cli import asking, building, mining, sharing, updating
from kgcomplete.cli.console import complain
from kgcomplete.errors import KgError, UsageError

# torch reports a failed allocation as a RuntimeError, and the loader as an ImportError.
_NO_MEMORY = re.compile("out of memory|allocate memory|bad_alloc|failed to map segment")

app = typer.Typer(
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"kgcomplete {__version__}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Find the facts a knowledge graph lacks and the rules it follows.

    \b
    kgcomplete fit graph.ttl
    kgcomplete mine-rules
    kgcomplete complete --out completed.ttl
    """


for command in (
    building.fit,
    mining.mine_rules,
    building.complete,
    asking.predict,
    asking.score,
    asking.explain,
    asking.evaluate,
    asking.inspect,
    updating.update,
    sharing.report,
    sharing.export,
):
    app.command()(command)


def run(arguments: Sequence[str]) -> None:
    """Run a command and exit: with 0, with 2 after a wrong call, or with 1 after another error."""
    try:
        app(arguments, prog_name="kgcomplete")
    except Exception as error:
        if os.environ.get("KGCOMPLETE_DEBUG"):
            raise
        complain(_cause(error))
        sys.exit(2 if isinstance(error, UsageError) else 1)


def _cause(error: Exception) -> str:
    if isinstance(error, KgError):
        return str(error)
    if isinstance(error, MemoryError) or _NO_MEMORY.search(str(error)):
        return "out of memory; use a smaller graph or --dim, or a machine with more memory"
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    return f"a fault in kgcomplete ({error!r:.300}); KGCOMPLETE_DEBUG=1 gives details to report"
