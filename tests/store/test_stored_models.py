import json

import pytest

import kgcomplete
from kgcomplete.store.archive import FORMAT_VERSION
from tests.store.stored_models import FOLDER, answers, fleet


def test_the_current_format_has_stored_models():
    assert list(FOLDER.glob(f"format-{FORMAT_VERSION}/*/model.safetensors"))


@pytest.mark.parametrize("name", sorted(str(f.relative_to(FOLDER)) for f in FOLDER.glob("*/*")))
def test_stored_model_answers_as_it_did(name):
    model = kgcomplete.load(FOLDER / name)
    stated, entailed, left_out = fleet()
    completed = list(model.complete())
    for origin, triples in {"stated": stated, "entailed": entailed}.items():
        assert {fact[:3] for fact in completed if fact.origin == origin} == set(triples)
    for sailor, relation, port in left_out:
        assert [fact.object for fact in model.predict(sailor, relation, "?", top=1)] == [port]
    recorded = json.loads((FOLDER / name / "answers.json").read_text())
    for figure, value in answers(model).items():
        assert value == pytest.approx(recorded[figure], rel=1e-3), figure
