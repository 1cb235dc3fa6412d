"""A parent's confidence is never below its child's, whatever the hierarchy."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import kgcomplete
from tests.graphs import firms, hide

FACTS = hide(firms(count=15))[0]
PEOPLE = sorted({s for s, p, _ in FACTS if p == "plays"})
TYPED = [(name, "rdf:type", "Boss" if name.endswith("a") else "Clerk") for name in PEOPLE[::2]]
CLASSES = [("Boss", "subClassOf", "Staff"), ("Clerk", "subClassOf", "Staff")]
TERMS = [*PEOPLE[:6], "firm0", "firm1", "town1"]

relations = st.sampled_from(["works_for", "leads", "knows", "lives_in", "near", "tied_to"])
links = st.sampled_from(["subPropertyOf", "subPropertyOf", "inverseOf", "equivalentProperty"])


def implications(axioms):
    """Pairs of triples, of which the first implies the second."""
    for p, link, q in axioms:
        for s in TERMS:
            for o in TERMS:
                parent = (o, q, s) if link == "inverseOf" else (s, q, o)
                yield (s, p, o), parent
                if link != "subPropertyOf":
                    yield parent, (s, p, o)
    for child, _, parent in CLASSES:
        yield from (((s, "rdf:type", child), (s, "rdf:type", parent)) for s in PEOPLE)


@pytest.mark.parametrize("backend", ["transint", "simple+"])
@settings(max_examples=4)
@given(axioms=st.lists(st.tuples(relations, links, relations), min_size=3, max_size=6, unique=True))
def test_in_score_predict_and_complete(backend, axioms):
    chosen = kgcomplete.Settings(backend, dim=16, epochs=8)
    model = kgcomplete.fit(FACTS + TYPED + CLASSES + axioms, settings=chosen)
    pairs = list(implications(axioms))
    scored = {fact[:3]: fact.confidence for fact in model.score([t for p in pairs for t in p])}
    assert any(0 < confidence < 1 for confidence in scored.values())
    completed = {fact[:3]: fact.confidence for fact in model.complete(top=300, with_rules=False)}
    queries = [model.query(s, "?", o) for s in TERMS for o in TERMS]
    answered = {fact[:3]: fact.confidence for fact in model.predict_many(queries, 99, stated=True)}
    for child, parent in pairs:
        assert scored[parent] >= scored[child] - 1e-5
        assert completed.get(parent, 0) >= completed.get(child, 0)
        assert answered.get(parent, 0) >= answered.get(child, 0) - 1e-5
