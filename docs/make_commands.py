"""Writes the command reference, `commands.md`, from the command line's own definitions."""

from collections.abc import Iterator
from inspect import cleandoc
from pathlib import Path
from typing import Any, Literal, get_args, get_origin, get_type_hints

from typer.main import get_command

from kgcomplete.cli.app import app

PAGE = Path(__file__).with_name("commands.md")
OPENING = """\
# Commands

<!-- Written by `python docs/make_commands.py`. Change the commands' help, not this page. -->

Results go to standard output or `--out`, and messages to standard error. A terminal gets tables
with short names, and a pipe gets TSV with full ones. A term may be typed as a full IRI, a prefixed
name, or an unambiguous local name or label. Every command takes `--help`, and `--model PATH` for
the [model's folder](model.md): by default `$KGCOMPLETE_MODEL`, or else `kgcomplete-model`.

`kgcomplete --version` shows the version. `kgcomplete --install-completion` makes Tab complete
commands and options in each new bash, zsh, fish or PowerShell; `--show-completion` only prints the
script.
"""


def reference() -> str:
    """The whole page."""
    commands = get_command(app).commands
    lines = [OPENING, "| Command | Does |", "|---|---|"]
    lines += (
        f"| [`{name}`](#{name}) | {_help(c)[0].partition('.')[0]} |" for name, c in commands.items()
    )
    for name, command in commands.items():
        text, examples = _help(command)
        lines += ["", f"## {name}", "", text, "", "```console", examples, "```", ""]
        lines += ["| Argument or option | Meaning |", "|---|---|", *_rows(command)]
    return "\n".join(lines) + "\n"


def _help(command: Any) -> tuple[str, str]:
    text, _, examples = cleandoc(command.help).partition("\b")
    return " ".join(text.split()), examples.strip()


def _rows(command: Any) -> Iterator[str]:
    types = get_type_hints(command.callback)
    for parameter in command.params:
        if parameter.hidden or parameter.name == "model":
            continue
        choices = "\\|".join(_choices(types[parameter.name]))
        spelled = [choices or parameter.metavar]
        if parameter.param_type_name == "option":
            flags = " / ".join([*parameter.opts, *parameter.secondary_opts])
            is_flag = types[parameter.name] in (bool, bool | None)
            spelled = [flags] if is_flag else [flags, spelled[0] or "N"]
        meaning = " ".join((parameter.help or "").split())
        if type(parameter.default) in (int, float, str):
            meaning += f" [default: {parameter.default}]"
        yield f"| `{' '.join(spelled)}` | {meaning} |"


def _choices(annotation: Any) -> list[str]:
    if get_origin(annotation) is Literal:
        return list(get_args(annotation))
    return [choice for part in get_args(annotation) for choice in _choices(part)]


if __name__ == "__main__":
    PAGE.write_text(reference(), encoding="utf-8")
