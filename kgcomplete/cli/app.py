"""The list of commands."""

from typing import Annotated

import typer

from kgcomplete import __version__
from kgcomplete.cli import asking, building, mining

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
):
    app.command()(command)
