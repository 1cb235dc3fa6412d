from tests.mining.surveys import Mined, links


def doubtful(rows):
    return [key for key, row in rows.items() if row["doubtful"]]


def test_an_axiom_that_seldom_holds_comes_first_and_is_counted_on_stated_facts():
    facts = links("good", range(40)) + links("bad", range(95, 145)) + links("head", range(100))
    axioms = [("good", "subPropertyOf", "head"), ("bad", "subPropertyOf", "head")]
    rows = Mined(facts + axioms).declared()
    assert [(row["body"], row["support"], row["confidence"]) for row in rows.values()] == [
        ("bad", 5, 0.1),
        ("good", 40, 1),
    ]
    assert doubtful(rows) == [("bad", "head", False)]
    assert all(row["angle"] is not None for row in rows.values())


def test_stating_only_the_most_specific_fact_raises_no_doubt():
    facts = links("child", range(40)) + links("parent", range(40, 100))
    facts += links("to", range(30), "c", "d") + links("fro", range(30), "d", "c")
    axioms = [("child", "subPropertyOf", "parent"), ("parent", "subPropertyOf", "unused")]
    rows = Mined([*facts, *axioms, ("to", "inverseOf", "fro")]).declared()
    assert sorted(row["kind"] for row in rows.values()) == ["implies", "implies", "inverse"]
    assert not doubtful(rows)
    assert rows["parent", "unused", False]["angle"] is None


def test_another_answer_under_a_single_valued_head_raises_doubt():
    facts = links("born_in", range(40)) + links("works_for", range(40), "a", "firm")
    rows = Mined([*facts, ("born_in", "subPropertyOf", "works_for")]).declared()
    assert doubtful(rows) == [("born_in", "works_for", False)]


def test_the_one_axiom_that_never_holds_stands_out_where_the_others_do():
    facts = [(f"a{n // 2}", "head", f"b{n}") for n in range(200)]
    for name, part in ("p", facts[:30]), ("q", facts[50:90]):
        facts += [(s, name, o) for s, _, o in part]
    axioms = [(name, "subPropertyOf", "head") for name in ("p", "q", "stray")]
    rows = Mined(facts + links("stray", range(30), "c", "d") + axioms).declared()
    assert doubtful(rows) == [("stray", "head", False)]


def test_a_long_chain_is_counted(tmp_path):
    (tmp_path / "rules.txt").write_text("far(X,Y) <= next(X,A), next(A,B), next(B,Y)\n")
    facts = [(f"n{n}", "next", f"n{n + 1}") for n in range(22)]
    facts += [(f"n{n}", "far", f"n{n + 3}") for n in range(15)]
    (row,) = Mined(facts, [tmp_path / "rules.txt"]).declared().values()
    assert (row["kind"], row["support"], row["new_triples"]) == ("chain", 15, 5)


def test_a_graph_with_no_axioms_has_nothing_to_audit():
    assert not Mined(links("p", range(5))).declared()
