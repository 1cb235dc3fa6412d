"""The command line, run in this process or in one of its own."""

import io
import subprocess
import sys
from contextlib import redirect_stderr, redirect_stdout
from typing import NamedTuple
from unittest.mock import patch

import pytest

from kgcomplete.cli.app import run

COMMAND = [sys.executable, "-m", "kgcomplete"]
QUICK = ["--backend", "simple+", "--dim", "8", "--epochs", "1"]


class Result(NamedTuple):
    status: int
    out: str
    err: str

    def rows(self):
        """The cells of a TSV, without its header."""
        return [tuple(line.split("\t")) for line in self.out.split("\n")[1:-1]]

    def triples(self, origin):
        return {row[:3] for row in self.rows() if row[4] == origin}


class Terminal(io.BytesIO):
    def isatty(self):
        return True


def call(*arguments, stdin=b"", terminal=False):
    out, err = (
        io.TextIOWrapper(Terminal() if terminal else io.BytesIO(), "utf-8", write_through=True)
        for _ in range(2)
    )
    with (
        redirect_stdout(out),
        redirect_stderr(err),
        patch("sys.stdin", io.TextIOWrapper(io.BytesIO(stdin))),
        pytest.raises(SystemExit) as end,
    ):
        run(list(map(str, arguments)))
    return Result(end.value.code, out.buffer.getvalue().decode(), err.buffer.getvalue().decode())


def ok(*arguments, **streams):
    result = call(*arguments, **streams)
    assert result.status == 0, result.err
    return result


def refused(*arguments, status=1, **streams):
    """The one line of a command that fails."""
    result = call(*arguments, **streams)
    assert (result.status, result.out, result.err.count("\n")) == (status, "", 1), result
    assert result.err.startswith("error: ")
    assert "a fault in kgcomplete" not in result.err
    return result.err


def spawn(*arguments, **options):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen([*COMMAND, *map(str, arguments)], **pipes | options)


def contents(folder):
    """Every file below a folder, with its bytes."""
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}
