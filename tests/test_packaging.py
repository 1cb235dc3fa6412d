"""What an installed copy has: all its files, help with examples, and completion."""

import os
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from typer.main import get_command

import kgcomplete
from kgcomplete.cli.app import app
from tests.cli.running import ok

ROOT = Path(__file__).parents[1]
COMMANDS = get_command(app).commands


def test_wheel_holds_every_file_of_the_package(tmp_path):
    package = tmp_path / "kgcomplete"
    shutil.copytree(
        ROOT / "kgcomplete", package, ignore=shutil.ignore_patterns("__pycache__", ".*")
    )
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, tmp_path)
    files = {path.relative_to(tmp_path).as_posix() for path in package.rglob("*.*")}
    build = "from setuptools.build_meta import build_wheel; build_wheel('dist')"
    subprocess.run([sys.executable, "-c", build], cwd=tmp_path, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("dist/*.whl"))) as wheel:
        assert {name for name in wheel.namelist() if name.startswith("kgcomplete/")} == files
    assert "kgcomplete/py.typed" in files


def test_version():
    assert ok("--version").out == f"kgcomplete {kgcomplete.__version__}\n"


@pytest.mark.parametrize("name", COMMANDS)
def test_help_has_examples_with_real_options(name):
    examples = re.findall(rf"kgcomplete {name}(?: (?!\[OPTIONS).*)?$", ok(name, "-h").out, re.M)
    assert examples
    known = {flag for p in COMMANDS[name].params for flag in (*p.opts, *p.secondary_opts)}
    assert set(re.findall(r"--[\w-]+", " ".join(examples))) <= known


@pytest.mark.skipif(not shutil.which("bash"), reason="needs bash")
def test_bash_completes_commands_and_options():
    script = """
        eval "$(_KGCOMPLETE_COMPLETE=source_bash kgcomplete)"
        try() {
            COMP_WORDS=(kgcomplete "$@"); COMP_CWORD=$#
            _kgcomplete_completion kgcomplete; echo "${COMPREPLY[@]}"
        }
        try mi; try complete --min; try fit --backend t
    """
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    output = subprocess.check_output(
        ["bash", "-c", script], text=True, env=os.environ | {"PATH": path}
    )
    assert output.split("\n") == ["mine-rules", "--min-confidence", "transint", ""]
