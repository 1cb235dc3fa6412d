from dataclasses import replace

import numpy as np
import pytest

from benchmarks.reasoning import our_entailments, owlrl_entailments, read_folder, supported_part
from kgcomplete.graph.terms import TYPE, owl
from kgcomplete.logic.ontology import Ontology
from tests.logic.graphs import random_case


def agreed_entailments(graph):
    graph = supported_part(graph)
    (ours, _), (theirs, _) = our_entailments(graph), owlrl_entailments(graph)
    assert ours == theirs
    return ours


@pytest.mark.parametrize("seed", range(30))
def test_random_graphs(seed):
    agreed_entailments(random_case(seed).graph)


@pytest.mark.parametrize("name", ["lubm", "wine"])
def test_published_graphs(shared, name):
    assert len(agreed_entailments(read_folder(shared / "data" / "rdf" / name))) > 500


def test_a_few_relatives_of_fhkb(shared):
    graph = read_folder(shared / "data" / "rdf" / "fhkb")
    subjects, predicates, objects = graph.triples.T
    is_fact = Ontology(graph).is_fact(graph.triples)
    is_link = is_fact & (predicates != graph.vocabulary.id(TYPE))
    relatives = [np.bincount(objects[is_link]).argmax()]
    for _ in range(2):
        near = is_link & (np.isin(subjects, relatives) | np.isin(objects, relatives))
        relatives = list(dict.fromkeys([*relatives, *subjects[near], *objects[near]]))[:12]
    individuals = subjects[is_fact | (objects == graph.vocabulary.id(owl("NamedIndividual")))]
    others = np.setdiff1d(individuals, relatives)
    sample = graph.triples[~np.isin(subjects, others) & ~np.isin(objects, others)]
    assert len(agreed_entailments(replace(graph, triples=sample))) > 500
