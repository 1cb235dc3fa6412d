from pathlib import Path

import pytest

import kgcomplete
from kgcomplete import Settings, UsageError
from kgcomplete.mining import survey
from tests.cli.running import ok
from tests.graphs import firms, hide, write_tsv

GUILD = Path(__file__).parents[2] / "examples" / "guild.ttl"
QUICK = Settings("simple+", dim=16, epochs=1)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("mining")
    write_tsv(folder / "firms.tsv", hide(firms(count=25))[0])
    kgcomplete.fit(folder / "firms.tsv", model=folder / "model", settings=QUICK)
    return folder


@pytest.fixture(scope="module")
def model(folder):
    return kgcomplete.load(folder / "model")


@pytest.mark.parametrize("backend", ["transint", "simple+"])
def test_the_example_s_undeclared_rule_comes_first(backend):
    first, *_ = kgcomplete.fit(
        GUILD, settings=Settings(backend, dim=32, epochs=1, time_limit=1)
    ).mine_rules()
    names = [first[part].rsplit("/")[-1] for part in ("body", "head", "kind")]
    assert (names, first["inverse"]) == (["leads", "worksIn", "implies"], False)


def test_a_small_graph_s_one_rule(shared):
    (rule,) = kgcomplete.fit(shared / "inputs/small-graph-with-a-rule.tsv").mine_rules()
    assert (rule["body"], rule["head"], rule["support"]) == ("capital_of", "located_in", 11)


@pytest.mark.parametrize("triple", [("a", "p", "b"), ("a", "rdf:type", "C"), ("a", "p", '"b"@en')])
def test_one_triple_gives_no_rule(triple):
    model = kgcomplete.fit([triple], settings=QUICK)
    assert not len(model.mine_rules()) + len(model.mine_rules(declared=True))


@pytest.mark.parametrize("column", ["angle", "imb", "support", "pca_confidence", "new_triples"])
def test_sorting_by_one_column_puts_empty_cells_last(model, column):
    cells = [row[column] for row in model.mine_rules(everything=True, sort=column)]
    figures = sorted((cell for cell in cells if cell is not None), reverse=column != "angle")
    assert len(set(figures)) > 3
    assert cells[: len(figures)] == figures


def test_top_cuts_after_kind_has_chosen(model):
    chains = [row for row in model.mine_rules() if row["kind"] == "chain"]
    assert list(model.mine_rules(top=2, kinds=["chain"])) == chains[:2] != chains


@pytest.mark.parametrize(
    "wrong", [{"sort": "size"}, {"kinds": ["x"]}, {"top": -1}, {"everything": 1, "declared": 1}]
)
def test_a_wrong_call_is_refused(model, wrong):
    with pytest.raises(UsageError):
        model.mine_rules(**wrong)


def test_of_too_many_relations_the_largest_are_mined(model, monkeypatch):
    monkeypatch.setattr(survey, "MAX_RELATIONS", 1)
    assert [(row["head"], row["kind"]) for row in model.mine_rules(top=1)] == [
        ("knows", "symmetric")
    ]
    assert {row["head"] for row in model.mine_rules(everything=True)} == {"knows"}


@pytest.mark.parametrize("options", [["r.ttl", "--assert"], ["r.tsv"], ["r.txt"]])
def test_listed_rules_go_back_into_fit(folder, model, tmp_path, options):
    rules = tmp_path / options[0]
    ok("mine-rules", "--model", folder / "model", "--out", rules, *options[1:])
    again = kgcomplete.fit(folder / "firms.tsv", rules=[rules], settings=QUICK)

    def claims(rows):
        return {(row["body"], row["head"], row["kind"], row["support"]) for row in rows}

    assert claims(again.mine_rules(declared=True)) == claims(model.mine_rules()) != set()
    assert not {claim[:2] for claim in claims(again.mine_rules())} & {
        claim[:2] for claim in claims(model.mine_rules())
    }
