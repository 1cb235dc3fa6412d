"""What a program gets from the API."""

import networkx as nx
import pandas as pd
import rdflib

import kgcomplete
from kgcomplete.store.archive import Archive


def test_results_are_records(model, capsys):
    fitted = kgcomplete.load()
    facts, rules = fitted.predict("firm0", "employs", "?", top=6), fitted.mine_rules()
    assert pd.DataFrame(facts).to_dict("records") == [fact._asdict() for fact in facts]
    assert list(pd.DataFrame(rules)["head"]) == [rule["head"] for rule in rules]
    assert [facts[0], *facts[1:-1], facts[-1]] == list(facts)
    assert [rules[0], *rules[1:]] == list(rules)
    assert len(repr([fitted, facts, rules])) < 200
    symmetry = fitted.mine_rules(kinds="symmetric")
    assert rdflib.OWL.SymmetricProperty in symmetry.to_rdflib(asserted=True).objects()
    assert rdflib.OWL.SymmetricProperty not in symmetry.to_rdflib().objects()
    assert capsys.readouterr() == ("", "")


def test_the_dag_has_names(model):
    dag = kgcomplete.load().dag(short=True)
    assert nx.is_directed_acyclic_graph(dag)
    assert list(dag.edges) == [(":leads", ":works_for ≡ inverse of :employs")]


def test_one_graph_may_stand_for_a_list_of_them():
    facts, axiom = [("ada", "leads", "lab")], ("leads", "subPropertyOf", "in")
    for rules in [axiom], [[axiom]], iter([axiom]):
        assert kgcomplete.inspect(facts, rules=rules)["entailed"] == 1


def test_a_query_reads_no_literals_and_no_named_graphs(model, monkeypatch):
    read, original = [], Archive.__getitem__
    monkeypatch.setattr(
        Archive, "__getitem__", lambda a, name: read.append(name) or original(a, name)
    )
    fitted = kgcomplete.load()
    assert len(list(fitted.predict(":firm0", ":employs", "?"))) == 10
    assert not {"graph.literals", "graph.quads"} & set(read)
    assert fitted.query("First firm", "employs", "?") == fitted.query(":firm0", ":employs", "?")
    assert "graph.literals" in read
