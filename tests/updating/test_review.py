"""Tables go out with a verdict column, and come back as people save them."""

import csv
import io
from pathlib import Path

import pytest

import kgcomplete
from tests.cli.running import QUICK, contents, ok, refused

EX = "http://example.org/"
SUGGEST = ["complete", "--new-only", "--top", "20", "--suggest", "--format", "csv"]


def table(*command):
    return list(csv.reader(io.StringIO(ok(*command).out)))


def save(rows, delimiter=",", encoding="utf-8", name="review.csv"):
    with Path(name).open("w", encoding=encoding, newline="") as file:
        csv.writer(file, delimiter=delimiter).writerows(rows)
    return name


def marked(row, mark):
    return [*row[:-1], mark]


def origins(*rows):
    scored = kgcomplete.load().score([tuple(row[:3]) for row in rows])
    return [fact.origin if fact.confidence else "impossible" for fact in scored]


@pytest.fixture
def review(model):
    """The header, an entailed row, and three guesses that do not bear on one another."""
    header, *rows = table(*SUGGEST)
    assert header[-1] == "verdict"
    assert {row[5] for row in rows} == {""}
    guesses = [row for row in rows if row[4] == "predicted" and row[1] == f"{EX}knows"]
    return header, rows[0], *guesses[:3]


@pytest.mark.parametrize(
    ("yes", "no", "delimiter", "encoding", "order"),
    [
        ("TRUE", "FALSE", ";", "utf-8-sig", [0, 4, 3, 2, 1]),
        (" x", "No", ",", "utf-8", [1, 2, 3, 0, 4]),
        ("1", "0", "\t", "utf-16", [4, 3, 2, 1]),
    ],
)
def test_only_marked_rows_count(review, yes, no, delimiter, encoding, order):
    header, entailed, good, bad, undecided = review
    rows = [header, entailed, marked(good, yes), marked(bad, no), undecided]
    ok("update", save([rows[n] for n in order], delimiter, encoding))
    assert origins(*review[1:]) == ["entailed", "stated", "impossible", "predicted"]
    assert "Nothing is new" in ok("update", "review.csv").err
    ok(*SUGGEST, "--out", "review.csv")


def test_a_faulty_review_is_refused_whole(review, model):
    header, _, good, bad, _ = review
    before, first = contents(model), [header, marked(good, "true")]
    for last, cause in [
        (marked(bad, "maybe"), "the verdict 'maybe' is not understood"),
        (marked(good, "false"), "line 2 of review.csv has the opposite verdict"),
        (["7", *marked(bad, "true")[1:]], "the graph has no '7'"),
    ]:
        assert f"review.csv, line 3: {cause}" in refused("update", save([*first, last]))
    assert "without --remove" in refused("update", "--remove", save(first))
    assert "no row has a verdict" in ok("update", save([header, good])).err
    assert contents(model) == before


def test_nothing_that_implies_a_rejected_triple_is_offered(model):
    person, firm = f"{EX}person1a", f"{EX}firm2"
    implying = [(person, f"{EX}leads", firm), (firm, f"{EX}employs", person)]
    assert origins(*implying) == ["predicted"] * 2
    ok("update", "--remove", save([[person, f"{EX}works_for", firm]]))
    assert origins(*implying) == ["impossible"] * 2
    assert firm not in [
        row[2] for row in ok("predict", person, "leads", "?", "--top", "999").rows()
    ]
    report = kgcomplete.load().explain(*implying[0])
    assert (report["confidence"], report["rejected"][::2]) in [
        (0, [person, firm]),
        (0, [firm, person]),
    ]


def test_verdicts_outlast_a_fit_and_can_be_changed(review):
    header, _, good, bad, _ = review
    ok("update", save([header, marked(good, "yes"), marked(bad, "no")]))
    ok("fit", "firms.ttl", *QUICK)
    assert origins(good, bad) == ["stated", "impossible"]
    assert tuple(bad[:3]) not in ok("complete", "--top", "5000").triples("predicted")
    ok("update", save([header, marked(good, "no"), marked(bad, "yes")]))
    assert origins(good, bad) == ["impossible", "stated"]
    assert "--force" in refused("fit", save([["a", "b", "c"]], name="other.csv"), *QUICK)


def test_fit_takes_no_undecided_or_rejected_guess_for_a_fact(review):
    header, _, good, bad, undecided = review
    rows = [header, marked(good, "yes"), marked(bad, "no"), undecided]
    ok("fit", "firms.ttl", save([row[:4] + row[5:] for row in rows]), *QUICK)
    assert origins(good, bad) == ["stated", "impossible"]
    assert origins(undecided) != ["stated"]


def test_a_verdict_column_of_another_meaning_is_no_review():
    rows = [["subject", "predicate", "object", "verdict"], ["ada", "sued", "bo", "guilty"]]
    assert kgcomplete.inspect(save(rows))["facts"] == 1


def test_answers_keep_their_five_columns(model):
    assert len(table("predict", "firm0", "based_in", "?", "--format", "csv")[0]) == 5
    assert len(table("complete", "--top", "1", "--format", "csv")[0]) == 5


def test_rules_are_accepted_and_rejected(model):
    def claims(*options):
        return [row[:4] for row in table("mine-rules", "--format", "csv", *options)[1:]]

    def axioms():
        return kgcomplete.load().summary.axioms

    header, *rows = table("mine-rules", "--format", "csv")
    symmetry = next(row for row in rows if row[3] == "symmetric")
    chain = next(row for row in rows if row[3] == "chain")
    before, others = axioms(), [row for row in rows if row not in (symmetry, chain)]
    ok("update", save([marked(symmetry, "TRUE"), header, marked(chain, "FALSE"), *others], ";"))
    ok("fit", "firms.ttl", *QUICK)
    assert axioms() == before + 1
    assert chain[:4] not in claims() + claims("--all")

    ok("update", save([header, marked(symmetry, "false")]))
    assert axioms() == before
    assert symmetry[:4] not in claims() + claims("--all")


def test_rejecting_an_implication_rules_out_the_equivalence():
    pairs = [(f"a{n}", f"b{n}") for n in range(60)]
    ok("fit", save([(s, p, o) for s, o in pairs for p in ("likes", "loves")], name="g.csv"), *QUICK)
    assert [row[3] for row in ok("mine-rules").rows()] == ["equivalent"]
    ok("update", save([["body", "head", "kind", "verdict"], ["likes", "loves", "implies", "no"]]))
    assert "equivalent" not in [row[3] for row in ok("mine-rules", "--all").rows()]
