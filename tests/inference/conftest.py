import pytest

import kgcomplete
from tests.graphs import firms, hide

AXIOMS = [
    ("leads", "subPropertyOf", "works_for"),
    ("works_for", "subPropertyOf", "tied_to"),
    ("lives_in", "subPropertyOf", "tied_to"),
    ("employs", "inverseOf", "works_for"),
    ("lives_in", "rdf:type", "owl:FunctionalProperty"),
]


@pytest.fixture(scope="session")
def split():
    """Stated facts, and true ones that the model does not see."""
    return hide(firms(count=80))


@pytest.fixture(scope="session", params=["transint", "simple+"])
def model(request, split):
    return kgcomplete.fit(split[0] + AXIOMS, settings=kgcomplete.Settings(request.param, dim=32))
