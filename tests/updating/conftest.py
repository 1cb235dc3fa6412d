import shutil

import pytest

from tests.cli.conftest import empty_folder, firms_folder  # noqa: F401


@pytest.fixture
def model(firms_folder, empty_folder, tmp_path):  # noqa: F811
    """A copy of the firms' model as the default one, with its graph as `firms.ttl`."""
    shutil.copy(firms_folder / "firms.ttl", tmp_path)
    return shutil.copytree(firms_folder / "model", tmp_path / "kgcomplete-model")
