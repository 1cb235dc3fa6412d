import pytest
import rdflib

from tests.formats.helpers import Folder


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return Folder(tmp_path_factory.mktemp("files"))


@pytest.fixture
def exact_rdflib(monkeypatch):
    monkeypatch.setattr(rdflib, "NORMALIZE_LITERALS", False)
