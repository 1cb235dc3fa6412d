from pathlib import Path

import pytest

from tests.cli.conftest import empty_folder  # noqa: F401 (applies to every test)
from tests.cli.running import QUICK, ok


@pytest.fixture
def model():
    """The file of a default model, fitted to `graph.tsv`."""
    Path("graph.tsv").write_text("ada\tknows\tbo\nbo\tknows\tcy\nknows\tinverseOf\tknown_by\n")
    ok("fit", "graph.tsv", *QUICK)
    return Path("kgcomplete-model", "model.safetensors")
