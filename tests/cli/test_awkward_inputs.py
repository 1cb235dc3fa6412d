"""Each file of the shared folder of awkward inputs, through `fit` and `complete`."""

import csv
import io
from pathlib import Path

import pytest
import rdflib

from tests.cli.running import ok, refused

# The files of one graph, how many triples they state, and what those entail.
CASES = {
    "names-like-missing-values.tsv": (10, ""),
    "quotes-and-spaces.tsv": (5, ""),
    "spreadsheet.csv": (3, ""),
    "every-entity-once.tsv": (40, ""),
    "bom.ttl": (2, ""),
    "latin1.rdf": (2, ""),
    "turtle-named-owl.owl": (2, "ada parentOf bo"),
    "one-untidy-iri.nt": (3, ""),
    "predicate-ends-in-digits.nt": (1, ""),
    "literal-spellings.ttl": (7, ""),
    "literal-subproperty.ttl": (5, 'ada name "Addie", boat ownedBy ada'),
    "cycle.ttl": (6, "ada authored notes, ada penned notes, ada made notes"),
    "diamond.ttl": (
        9,
        "ada parentOf bo, ada carerOf bo, ada knows bo, bo knows ada, bo childOf ada, "
        "bo reliesOn ada",
    ),
    "axioms-in-a-table.tsv": (3, "ada parent_of bo, bo child_of ada"),
    "blank-a.ttl blank-b.ttl": (2, ""),
    "markup-in-labels.ttl": (6, ""),
    "imports.ttl": (3, ""),
}


@pytest.fixture(scope="module")
def fit_once(shared, tmp_path_factory):
    done = {}

    def fit(names):
        if names not in done:
            model = tmp_path_factory.mktemp("model")
            files = [shared / "inputs" / name for name in names.split()]
            done[names] = model, ok("fit", *files, "--model", model).err
        return done[names]

    return fit


@pytest.fixture
def fit(fit_once, monkeypatch):
    """Makes the model of some files the default one, and returns what `fit` said."""

    def choose(names):
        model, said = fit_once(names)
        monkeypatch.setenv("KGCOMPLETE_MODEL", str(model))
        return said

    return choose


def local(triples):
    return {" ".join(triple).replace("http://example.org/", "") for triple in triples}


@pytest.mark.parametrize("names", CASES)
def test_stated_and_entailed_triples_and_no_others(fit, names):
    fit(names)
    stated, entailed = CASES[names]
    result = ok("complete")
    assert len(result.triples("stated")) == stated
    assert local(result.triples("entailed")) == set(filter(None, entailed.split(", ")))
    assert not result.triples("predicted")
    turtle = rdflib.Graph().parse(data=ok("complete", "--format", "ttl").out)
    assert len(turtle) == len(result.rows()) - (names == "literal-spellings.ttl")  # 01 is 1 there


@pytest.mark.parametrize("name", ["names-like-missing-values.tsv", "quotes-and-spaces.tsv"])
def test_names_survive_turtle(shared, fit, name):
    fit(name)
    ok("complete", "--out", "out.ttl")
    ok("fit", "out.ttl", "--model", "again")
    lines = (shared / "inputs" / name).read_text().splitlines()
    expected = {tuple(line.split("\t")) for line in lines}
    assert ok("complete", "--model", "again").triples("stated") == expected


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("spreadsheet.csv", ["\nDun, Bly; Co\tsupplies\tAcme\t"]),
        ("latin1.rdf", ['"Café Señor"']),
        ("literal-spellings.ttl", ['"01"^^', '"1"^^', '"1.0E0"^^', '"1.50"^^', '"2020-02-30"^^']),
    ],
)
def test_spellings(fit, name, expected):
    fit(name)
    output = ok("complete").out
    assert [text for text in expected if text not in output] == []


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("every-entity-once.tsv", "too little to learn from"),
        ("one-untidy-iri.nt", "warning:"),
        ("imports.ttl", "not among the files"),
        ("axioms-in-a-table.tsv", "3 triples: 1 fact "),
    ],
)
def test_one_message(fit, name, message):
    assert fit(name).count(message) == 1


def test_short_row(shared):
    assert "short-row.tsv, line 4" in refused("fit", shared / "inputs" / "short-row.tsv")
    assert not list(Path().iterdir())


def test_small_graph_with_a_rule(fit):
    fit("small-graph-with-a-rule.tsv")
    body, head, inverse, _, _, _, support, confidence, *_ = ok("mine-rules").rows()[0]
    assert (body, head, inverse, support) == ("capital_of", "located_in", "false", "11")
    assert float(confidence) == pytest.approx(11 / 12, abs=1e-3)
    assert ok("complete").triples("predicted") <= {("city5", "located_in", "land5")}


def test_predicate_that_xml_cannot_express(fit):
    fit("predicate-ends-in-digits.nt")
    assert "http://example.org/property/42" in refused("complete", "--out", "out.rdf")
    assert not list(Path().iterdir())


def test_cycle_is_shown_as_equivalent(fit):
    fit("cycle.ttl")
    assert ":authored ≡ :penned ≡ :wrote" in ok("inspect", terminal=True).out


def test_blank_nodes_stay_apart(fit):
    fit("blank-a.ttl blank-b.ttl")
    assert len({subject for subject, _, _ in ok("complete").triples("stated")}) == 2


def test_markup_in_labels(fit):
    fit("markup-in-labels.ttl")
    shown = ok("predict", "cy", "knows", "?", "--all", terminal=True).out
    assert all(label in shown for label in ("[bold]Ada[/red]", "</script><b>Bo</b>", "=1+1"))
    cells = [
        c for row in csv.reader(io.StringIO(ok("complete", "--format", "csv").out)) for c in row
    ]
    assert [cell for cell in cells if "=1+1" in cell] == ['"=1+1"']
