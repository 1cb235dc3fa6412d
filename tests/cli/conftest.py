import pytest

from tests.cli.running import ok
from tests.graphs import firms, hide

AXIOMS = """
@prefix : <http://example.org/> .
@prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
:leads rdfs:subPropertyOf :works_for .
:works_for owl:inverseOf :employs ; rdfs:range :Firm .
:firm0 rdfs:label "First firm"@en ; :owned_by [ :lives_in :town0 ] .
"""


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "100")
    for name in ("KGCOMPLETE_MODEL", "KGCOMPLETE_DEBUG", "NO_COLOR"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture(scope="session")
def firms_folder(tmp_path_factory):
    """Holds `firms.ttl`, the facts that it lacks as `hidden.ttl`, and a `model` of it."""
    folder = tmp_path_factory.mktemp("firms")
    stated, hidden = (
        "".join(f":{s} :{p} :{o} .\n" for s, p, o in part) for part in hide(firms(count=25))
    )
    (folder / "firms.ttl").write_text(AXIOMS + stated)
    (folder / "hidden.ttl").write_text("@prefix : <http://example.org/> .\n" + hidden)
    settings = ["--backend", "simple+", "--dim", "16", "--epochs", "5"]
    ok("fit", folder / "firms.ttl", "--model", folder / "model", *settings)
    return folder


@pytest.fixture
def fitted(firms_folder, empty_folder, monkeypatch):
    """Makes that model the default one."""
    monkeypatch.setenv("KGCOMPLETE_MODEL", str(firms_folder / "model"))
    return firms_folder
