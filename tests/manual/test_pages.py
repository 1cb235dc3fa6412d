"""The manual's `sh` and `python` blocks run. A `console` block is one that cannot."""

import re
import shlex
import shutil
import subprocess

import pytest

from tests.cli.running import ok
from tests.test_docs import PAGES

BLOCK = re.compile(r"^```(sh|python)\n(.*?)^```", re.MULTILINE | re.DOTALL)
# These install things or run benchmarks.
NOT_RUN = re.compile(r"(bash|source|pip|python3?|torchrun) |#|$")
# The model is there already.
SAME_FIT = (["fit", "examples/guild.ttl"], ["fit", "graph.ttl"])


def steps(page):
    for language, code in BLOCK.findall(page.read_text(encoding="utf-8")):
        if language == "python":
            yield language, code
        else:
            lines = code.replace("\\\n", "").splitlines()
            yield from ((language, line) for line in lines if not NOT_RUN.match(line))


def run_line(line):
    """kgcomplete runs in this process, so that torch is imported only once."""
    data = b""
    for stage in re.sub(r"(kgcomplete [^|]*) > ", r"\1 | cat > ", line).split(" | "):
        if not stage.startswith("kgcomplete "):
            assert data or stage == line.split(" | ")[0], f"nothing reaches {stage}"
            data = subprocess.check_output(stage, input=data, shell=True)
            continue
        arguments = shlex.split(stage, comments=True)[1:]
        if arguments not in SAME_FIT:
            quick = ["--time-limit", "0.5", "--dim", "8"] if arguments[0] == "fit" else []
            data = ok(*arguments, *quick, stdin=data).out.encode()
    assert data or " | " not in line or " > " in line or "| kgcomplete update" in line, (
        f"nothing comes of {line}"
    )


@pytest.mark.skipif(not shutil.which("awk"), reason="needs Unix tools")
@pytest.mark.parametrize("page", [page for page in PAGES if any(steps(page))], ids=lambda p: p.name)
def test_page_runs(clone, page):
    variables = {}
    for language, code in steps(page):
        if language == "python":
            exec(code, variables)
        else:
            run_line(code)


def test_tutorial_finds_what_it_says(clone):
    guild = "http://example.org/guild/"
    assert ok("predict", "master3", "builds", "?").rows()[0][2] == f"{guild}bell"
    assert "holds for" in ok("explain", "master3", "builds", "bell").out
    assert ": entailed" in ok("explain", "master1", "knows", "apprentice1a").out
    assert ok("mine-rules").rows()[0][:3] == (f"{guild}leads", f"{guild}worksIn", "false")
