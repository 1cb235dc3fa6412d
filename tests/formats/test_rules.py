import csv
import io
import json

import pytest

from kgcomplete.errors import KgError
from kgcomplete.formats.names import Names
from kgcomplete.formats.reading import read_graph
from kgcomplete.formats.writing import RULE_FORMATS, write_rules
from kgcomplete.graph.results import CandidateRule, Rule, RuleKind, Step
from tests.formats.helpers import EX, PREFIXES, rows

FACTS = [("a", EX + name, "b") for name in "pqr"]


def axioms(folder, name, content, facts=FACTS):
    graph = read_graph([facts], [folder.save(name, content)]).graph
    assert rows(graph) == set(facts)
    return rows(graph, graph.rules)


def mined(graph, kind, head, *body):
    resolve = Names(graph).resolve
    rule = Rule(resolve(head), tuple(Step(resolve(n.lstrip("~")), n[0] == "~") for n in body))
    return CandidateRule(rule, RuleKind(kind), 5.0, None, 1, 2, 0.5, 1.0, 1, (0, 1), 0.7)


def saved(format, graph, rules, asserted=True):
    stream = io.BytesIO()
    write_rules(stream, format, graph, rules, asserted)
    return stream.getvalue()


@pytest.mark.parametrize(
    ("text", "turtle"),
    [
        ("~p(X,Y) <= ~q(X,Y)", ":q rdfs:subPropertyOf :p"),
        ("# a, b\n\n12\t9\t0.75\t~p(X,Y) <= ~q(Y,X)", ":q rdfs:subPropertyOf [ owl:inverseOf :p ]"),
        ("~p(Y, X) <= ~p(X, Y).", ":p a owl:SymmetricProperty"),
        ("~p(X,Y) <= ~r(Y,A), ~q(X,A)", ":p owl:propertyChainAxiom ( :q [ owl:inverseOf :r ] )"),
    ],
)
def test_text_rules_are_owl(folder, text, turtle):
    expected = axioms(folder, "rules.ttl", f"{PREFIXES}{turtle} .")
    assert axioms(folder, "rules.txt", text.replace("~", EX)) == expected


@pytest.mark.parametrize(
    "line",
    [
        "p(X,Y)",
        "p(X,Y) <=",
        "p(X,Y) <= q(X,oslo), r(X,Y)",
        "p(X,Y) <= q(X,A)",
        "p(X,X) <= q(X,X)",
        "p(X,Y) <= q(X,Y), r(X,Y)",
        "p(X,Y) <= "
        + ", ".join(
            f"q({a},{b})" for a, b in zip("XABCDEFGHIJKLMNOP", "ABCDEFGHIJKLMNOPY", strict=True)
        ),
    ],
)
def test_wrong_rules_name_their_line(folder, line):
    with pytest.raises(KgError, match=r"rules\.txt, line 2"):
        axioms(folder, "rules.txt", f"p(X,Y) <= q(X,Y)\n{line}\n")


def test_rules_that_match_nothing_show_both_spellings(folder):
    with pytest.raises(KgError, match=f"'p' where the graph has '{EX}p'"):
        axioms(folder, "rules.txt", "p(X,Y) <= q(X,Y)")


def test_a_misspelled_relation_is_reported(folder):
    rules = folder.save("rules.txt", f"{EX}p(X,Y) <= {EX}qq(X,Y)")
    assert [f"such as '{EX}qq'" in note for note in read_graph([FACTS], [rules]).notes] == [True]


def test_rules_may_use_the_graphs_prefixes(folder):
    files = (
        [folder.save("g.ttl", PREFIXES + ":a :q :b .")],
        [folder.save("r.txt", ":p(X,Y) <= :q(X,Y)")],
    )
    graph = read_graph(*files).graph
    assert [(s, o) for s, _, o in rows(graph, graph.rules)] == [(f"{EX}q", f"{EX}p")]


@pytest.mark.parametrize("format", [format for format in RULE_FORMATS if format != "anyburl"])
def test_mined_rules_come_back_as_axioms(folder, format):
    graph = read_graph([FACTS]).graph
    claims = [
        "implies p ~q",
        "equivalent p r",
        "inverse q ~r",
        "symmetric r ~r",
        "chain p q ~r",
        "related q p",
        "disjoint q r",
    ]
    rules = [mined(graph, *claim.split()) for claim in claims]
    turtle = """:q rdfs:subPropertyOf [ owl:inverseOf :p ] ; owl:propertyDisjointWith :r .
        :r owl:equivalentProperty :p ; owl:inverseOf :q ; a owl:SymmetricProperty .
        :p owl:propertyChainAxiom ( :q [ owl:inverseOf :r ] ) ."""
    expected = axioms(folder, "expected.ttl", PREFIXES + turtle)
    assert axioms(folder, f"rules.{format}", saved(format, graph, rules)) == expected


@pytest.mark.parametrize("format", ["tsv", "csv", "json", "anyburl"])
@pytest.mark.parametrize("name", ["born in (city)", "q(X,A), r", "# of", '"q"', "=q", "1 2 3 q"])
def test_awkward_relation_names(folder, format, name):
    facts = [("a", name, "b"), ("a", "p", "b")]
    graph = read_graph([facts]).graph
    rules = [mined(graph, "chain", name, name, "~p"), mined(graph, "implies", "p", name)]
    expected = axioms(folder, "expected.ttl", saved("ttl", graph, rules), facts)
    assert axioms(folder, "rules.txt", saved(format, graph, rules), facts) == expected


def test_table_edited_in_a_spreadsheet(folder):
    graph = read_graph([FACTS]).graph
    rules = [mined(graph, "implies", "p", "q"), mined(graph, "chain", "p", "q", "r")]
    header, _, kept = saved("tsv", graph, rules).decode().replace("false", "FALSE").splitlines()
    edited = io.StringIO()
    csv.writer(edited, delimiter="\t", quoting=csv.QUOTE_ALL).writerows(
        [header.split("\t"), kept.split("\t")]
    )
    expected = axioms(folder, "expected.ttl", saved("ttl", graph, rules[1:]))
    assert axioms(folder, "rules.tsv", edited.getvalue()) == expected


def test_rows_and_lines():
    graph = read_graph([[("a", "p", "b"), ("a", "q", "b")]]).graph
    rules = [mined(graph, "inverse", "p", "~q")]
    header, row = saved("tsv", graph, rules).decode().splitlines()
    assert header.startswith("body\thead\tinverse\tkind\tangle\timb\tsupport\tconfidence\t")
    assert row.startswith("q\tp\ttrue\tinverse\t5.0\t\t1\t0.5\t")
    assert list(json.loads(saved("json", graph, rules))[0]) == header.split("\t")
    assert (
        saved("anyburl", graph, rules)
        == b"2\t1\t0.5\tp(X,Y) <= q(Y,X)\n1\t1\t1.0\tq(X,Y) <= p(Y,X)\n"
    )


def test_suggestions_are_neither_facts_nor_axioms(folder):
    graph = read_graph([FACTS]).graph
    rules = [mined(graph, "implies", "p", "q")]
    for format in ("ttl", "tsv", "json"):
        file = folder.save(f"mined.{format}", saved(format, graph, rules, asserted=False))
        assert rows(read_graph([FACTS, file]).graph) == set(FACTS)
    with pytest.raises(KgError, match="--assert"):
        read_graph([FACTS], [folder.path / "mined.ttl"])
