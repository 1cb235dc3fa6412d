"""What a reviewer has rejected is never guessed, and neither is anything that entails it."""

import numpy as np

import kgcomplete
from kgcomplete.graph.terms import TYPE
from kgcomplete.graph.triples import TripleSet
from kgcomplete.inference.completion import confidences, predictions
from kgcomplete.inference.predictor import Predictor
from kgcomplete.progress import silent


def rejecting(model, triples):
    type_id = model.graph.vocabulary.id(TYPE)
    return Predictor(model.predictor.learned, model.ontology, model.closed, type_id, triples)


def guessed(predictor, model, relation):
    triples = predictions(predictor, 0.5, None, silent).triples
    return triples[triples[:, 1] == model.names.resolve(relation)]


def test_a_rejected_parent_rules_out_its_children_and_nothing_else(model):
    jobs = guessed(model.predictor, model, "works_for")
    ties = jobs.copy()
    ties[:, 1] = model.names.resolve("tied_to")
    predictor = rejecting(model, ties[:1])
    assert confidences(predictor, np.stack([jobs[0], ties[0]])).tolist() == [0, 0]
    assert sorted(guessed(predictor, model, "works_for").tolist()) == sorted(jobs[1:].tolist())


def test_no_guess_completes_a_chain_to_a_rejected_triple(split, tmp_path):
    rules = tmp_path / "rules.txt"
    rules.write_text("works_in(X,Y) <= works_for(X,A), based_in(A,Y)\n")
    settings = kgcomplete.Settings("simple+", dim=16, epochs=10)
    model = kgcomplete.fit(split[0], rules=[rules], settings=settings)
    places = guessed(model.predictor, model, "works_in")
    assert len(places) > 3
    found = predictions(rejecting(model, places[:3]), 0.5, None, silent).triples
    is_kept = TripleSet(found).contains(places)
    assert not is_kept[:3].any()
    assert is_kept[3:].mean() > 0.7  # One guess at a firm's town places all of its staff.
    closed = np.concatenate([model.closed, found])
    assert len(model.ontology.close(closed).triples) == len(closed)
