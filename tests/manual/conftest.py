import shutil
from pathlib import Path

import pytest

from tests.cli.running import ok

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="session")
def example_model(tmp_path_factory):
    """What the README's `fit` gives."""
    model = tmp_path_factory.mktemp("example") / "model"
    ok("fit", ROOT / "examples" / "guild.ttl", "--model", model)
    return model


@pytest.fixture
def clone(example_model, tmp_path, monkeypatch):
    """A reader's folder: the examples, their model, and a `graph.ttl` of the reader's own."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("KGCOMPLETE_MODEL", raising=False)
    shutil.copytree(ROOT / "examples", "examples")
    shutil.copytree(example_model, "kgcomplete-model")
    shutil.copy("examples/guild.ttl", "graph.ttl")
