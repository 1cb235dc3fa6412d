import pytest

from kgcomplete.errors import KgError
from kgcomplete.formats.names import Names
from tests.formats.helpers import EX


@pytest.fixture(scope="module")
def graph(folder):
    return folder.turtle(r"""@prefix other: <http://other.example/> .
        :q1 rdfs:label "Ada Lovelace"@en , "Ada King"@de ; :knows other:knows , :Knows ; :age 36 .
        :q2 rdfs:label "Twin" . :q3 rdfs:label "Twin" . :q4 rdfs:label "\u001b[31mred\n" .""")


@pytest.mark.parametrize("text", [f"{EX}q1", f"<{EX}q1>", ":q1", "q1", "Ada King", "ada lovelace"])
def test_ways_to_type_a_term(graph, text):
    assert graph.vocabulary[Names(graph).resolve(text)] == f"<{EX}q1>"


def test_shown_names_lead_back_to_their_terms(graph):
    names = Names(graph)
    for term in range(len(graph.vocabulary)):
        assert names.resolve(names.full(term)) == term


def test_short_names(graph):
    names = Names(graph)
    short = [names.short(names.resolve(text)) for text in ("q1", "q2", "q4", "Knows")]
    assert short == ["Ada Lovelace", ":q2", r"\x1b[31mred\n", ":Knows"]
    assert (
        names.short(names.resolve('"36"^^<http://www.w3.org/2001/XMLSchema#integer>'))
        == '"36"^^xsd:integer'
    )


def test_ambiguous_names(graph):
    names = Names(graph)
    with pytest.raises(KgError, match="could be :knows, other:knows"):
        names.resolve("knows")
    assert names.full(names.resolve("knows", among=graph.triples[:, 1])) == f"{EX}knows"


def test_unknown_name_offers_the_nearest(graph):
    with pytest.raises(KgError, match="nearest names are :q1"):
        Names(graph).resolve("Ada Lovlace")
    with pytest.raises(KgError, match="check the spelling"):
        Names(graph).resolve("")


def test_terms_beyond_the_graph(graph):
    assert Names(graph, [f"<{graph.base}new%20one>"]).full(len(graph.vocabulary)) == "new one"
