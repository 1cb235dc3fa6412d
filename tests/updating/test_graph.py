"""An updated graph is the one that a fit would have read."""

from pathlib import Path

import pytest
import rdflib
from rdflib.compare import isomorphic

import kgcomplete
from kgcomplete.store.folder import ModelFolder
from tests.cli.running import QUICK, contents, ok, refused

EX = "http://example.org/"
HEAD = f"""@prefix : <{EX}> . @prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .\n"""
SMALL = kgcomplete.Settings("simple+", 8, 1)


def write(name, text):
    Path(name).write_text(HEAD + text if name.endswith((".ttl", ".trig")) else text)
    return name


def known(model):
    return {(*fact[:3], fact.origin) for fact in model.complete(top=0, with_rules=False)}


def as_rdf(model):
    return model.complete(top=0, with_rules=False).to_rdflib()


def test_gives_the_graph_and_entailments_of_a_fit_on_all_files():
    first = write("a.ttl", ':ada :leads :lab ; :has [ :age 3 ] ; :nick "A"@en . :bo :in :lab .')
    second = write(
        "b.ttl",
        ":leads rdfs:subPropertyOf :in . :nick rdfs:subPropertyOf :name . :in rdfs:range :Place ."
        ":cy :leads :shop ; :has [ :age 4 ] ."
        ":meets owl:propertyChainAxiom (:in [owl:inverseOf :in]) .",
    )
    updated = kgcomplete.update(second, model=kgcomplete.fit(first, settings=SMALL))
    whole = kgcomplete.fit(first, second, settings=SMALL)
    assert isomorphic(as_rdf(updated), as_rdf(whole))
    assert (f"{EX}ada", f"{EX}meets", f"{EX}bo", "entailed") in known(updated)


def test_files_read_again_change_nothing(model):
    write("rules.txt", ":knows(X,Y) <= :works_for(X,A), :works_for(Y,A)\n")
    write("more.ttl", ":firm1 :owned_by [ :lives_in :town1 ], [ :lives_in :town1 ] .")
    assert "Added" in ok("update", "more.ttl", "--rules", "rules.txt").err
    ok("complete", "--top", "0", "--out", "all.ttl")
    before = contents(model)
    result = ok("update", "firms.ttl", "more.ttl", "--rules", "rules.txt")
    assert "Nothing is new" in result.err
    assert contents(model) == before
    assert sum(row[1] == f"{EX}owned_by" for row in ok("complete", "--top", "0").rows()) == 3


def test_a_blank_node_keeps_its_label_and_can_be_named_by_it(model):
    (owner,) = (
        fact.object for fact in kgcomplete.load().predict("firm0", "owned_by", "?", 1, True)
    )
    ok("update", write("more.ttl", ":firm1 :owned_by [ :a [ :b [ :c :d ] ] ] ."))
    ok("update", write("more.tsv", f"{owner}\t:plays\t:game1\n"))
    stated = ok("complete", "--top", "0").triples("stated")
    assert {row[1] for row in stated if row[0] == owner} == {f"{EX}lives_in", f"{EX}plays"}


def test_prefixes_named_graphs_and_spellings_stay():
    first = write("a.trig", ":g { :ada :knows :bo . :bo :knows :cy } :h { :ada :knows :bo }")
    ok("fit", first, write("a.tsv", "x\tsubPropertyOf\ty\n"), *QUICK)
    Path("b.trig").write_text("@prefix : <http://a.org/> . :g { :di :knows :ed }")
    more = write("b.tsv", "y\tinverseOf\tz z\nx\trdfs:subPropertyOf\tw\n")
    ok("update", "b.trig", more, "--remove", write("wrong.ttl", ":ada :knows :bo ."))
    text = ok("complete", "--format", "trig").out
    assert f"@prefix : <{EX}>" in text
    assert "@prefix ns2: <http://a.org/>" in text
    quads = rdflib.Dataset().parse(data=text, format="trig").quads()
    assert {(str(s), str(g)) for s, p, _, g in quads if p.endswith("knows")} == {
        (f"{EX}bo", f"{EX}g"),
        ("http://a.org/di", "http://a.org/g"),
    }
    rows = ok("complete").triples("stated")
    assert {("y", "inverseOf", "z z"), ("x", "subPropertyOf", "w")} <= rows
    assert "Added 1 triple" in ok("update", write("c.trig", ":h { :bo :knows :cy }")).err


def test_removal_takes_consequences_along_and_tells_what_is_still_entailed():
    rules = [("leads", "subPropertyOf", "in"), ("in", "subPropertyOf", "near")]
    facts = [("ada", "leads", "lab"), ("ada", "in", "lab"), ("bo", "leads", "shop")]
    model = kgcomplete.fit(facts, rules=rules, settings=SMALL)
    model = kgcomplete.update(remove=facts[1:], model=model)
    assert known(model) == {
        ("ada", "leads", "lab", "stated"),
        ("ada", "in", "lab", "entailed"),
        ("ada", "near", "lab", "entailed"),
    }
    assert "still entailed, such as 'ada in lab'" in model.summary.notes[0]
    assert not kgcomplete.update(remove=facts[1:], model=model).changes
    model = kgcomplete.update(remove=write("r.txt", "in(X,Y) <= leads(X,Y)\n"), model=model)
    assert (known(model), model.summary.notes) == ({("ada", "leads", "lab", "stated")}, [])


def test_a_model_without_facts_gets_some_and_loses_them():
    ok("fit", write("axioms.tsv", "leads\tsubPropertyOf\tin\n"))
    ok("update", write("facts.tsv", "ada\tleads\tlab\nbo\tin\tlab\n"))
    assert ok("predict", "ada", "in", "?").rows()[0][2:] == ("lab", "1.0", "entailed")
    ok("update", "--remove", "facts.tsv")
    assert ok("complete").rows() == [("leads", "subPropertyOf", "in", "1.0", "stated")]
    assert "empty" in refused("update", "--remove", "axioms.tsv")


def test_bad_calls_leave_the_model_alone(model):
    before = contents(model)
    assert "give update a GRAPH" in refused("update", status=2)
    assert "no model at" in refused("update", "firms.ttl", "--model", "other")
    assert "bad.ttl, line 3" in refused("update", write("bad.ttl", ":a :b ."))
    assert f"<{EX}firm1>" in refused("update", write("bare.tsv", "firm1\t:knows\t:firm2\n"))
    assert "could not remove 1" in ok("update", "--remove", write("x.ttl", ":a :b :c .")).err
    with ModelFolder(model).claimed():
        assert "or an update" in refused("update", "firms.ttl")
    assert contents(model) == before
    assert not Path("other").exists()


@pytest.mark.parametrize(
    ("name", "text", "option"),
    [
        ("more.ttl", ":firm1 :owned_by [ :lives_in :town1 ] .", []),
        ("rules.txt", ":knows(X,Y) <= :leads(Y,X)\n", ["--rules"]),
    ],
)
def test_fit_does_not_discard_what_only_update_gave(model, name, text, option):
    ok("update", *option, write(name, text))
    before = contents(model)
    assert "--force" in refused("fit", "firms.ttl", *QUICK)
    assert contents(model) == before
    ok("fit", "firms.ttl", *option, name, *QUICK)
    ok("update", write("last.ttl", ":firm1 :sells :game1 ."))
    ok("fit", "firms.ttl", "--force", *QUICK)
    assert "sells" not in ok("complete", "--top", "0").out
