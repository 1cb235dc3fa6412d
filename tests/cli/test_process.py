"""What only a real process shows: signals, closed streams and imports."""

import os
import shlex
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from tests.cli.running import COMMAND, spawn

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs signals and /dev/full")


def shell(line, **environment):
    line = line.replace("kgcomplete", shlex.join(COMMAND), 1)
    Path("g.tsv").write_text("東\tinverseOf\t西\n")
    return subprocess.run(
        line, shell=True, capture_output=True, text=True, env=os.environ | environment
    )


def test_closed_pipe_ends_quietly(fitted):
    reader, writer = os.pipe()
    os.close(reader)
    process = spawn("inspect", stdout=writer)
    os.close(writer)
    assert (process.communicate()[1], process.returncode) == ("", -signal.SIGPIPE)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_signal_ends_quietly(number):
    os.mkfifo("graph.nt")
    # A shell's `&` makes its children ignore Ctrl-C.
    process = spawn("fit", "graph.nt", preexec_fn=lambda: signal.signal(number, signal.SIG_DFL))
    with Path("graph.nt").open("w"):  # Returns once `fit` is reading.
        process.send_signal(number)
    assert (process.communicate(), process.returncode) == (("", ""), -number)


def test_full_output():
    result = shell("kgcomplete inspect g.tsv > /dev/full")
    message = "error: cannot write standard output: No space left on device\n"
    assert (result.returncode, result.stderr) == (1, message)


def test_closed_streams_put_no_message_among_the_results():
    result = shell("kgcomplete inspect - <&- 2>&-")
    assert (result.returncode, result.stdout) == (1, "")


def test_pipes_get_utf8_in_any_locale():
    assert "東" in shell("kgcomplete inspect g.tsv", PYTHONIOENCODING="ascii").stdout


@pytest.mark.parametrize("arguments", ["--help", "inspect", "fit absent.ttl", "complete --out a.b"])
def test_starts_without_torch(fitted, arguments):
    imports = shell(f"kgcomplete {arguments}", PYTHONPROFILEIMPORTTIME="1").stderr
    assert " typer\n" in imports
    assert "torch" not in imports
