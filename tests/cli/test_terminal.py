"""What a person sees."""

import re
from pathlib import Path

import pytest

from tests.cli.running import ok, refused

ODD = "[red]a\x1b]0;title\x07\x9b:smile:[/b]"
SHOWN = r"[red]a\x1b]0;title\x07\x9b:smile:[/b]"
STYLE = re.compile("\x1b\\[[0-9;]*m")


def test_names_stay_text(monkeypatch):
    monkeypatch.setenv("COLUMNS", "200")
    Path("odd.tsv").write_text(f"{ODD}\t{ODD}\tb\n{ODD}\tsubPropertyOf\tq\n")
    assert SHOWN in ok("fit", "odd.tsv").err
    commands = [
        ["complete"],
        ["complete", "--format", "tsv"],
        ["complete", "--format", "csv"],
        ["predict", "?", "q", "b"],
        ["score", "odd.tsv"],
        ["explain", ODD, "q", "b"],
        ["inspect"],
    ]
    for command in commands:
        shown = STYLE.sub("", ok(*command, terminal=True).out)
        assert SHOWN in shown, command
        assert not re.search("[\x07\x1b\x9b]", shown), command
    assert SHOWN in refused("explain", ODD + "x", "q", "b")
    assert (ODD, "q", "b") in ok("complete").triples("entailed")


def test_table_has_labels_and_prefixed_names(fitted):
    shown = ok("predict", "firm0", "a", "?", "--top", 1, terminal=True).out
    assert re.search("First firm +rdf:type +:Firm +1.000 +entailed", shown)


def test_long_table_starts_with_what_is_new(fitted):
    result = ok("complete", "--top", 1, terminal=True)
    assert "predicted" in result.out.splitlines()[2]
    assert "Use --out or a pipe" in result.err


@pytest.mark.parametrize("no_color", ["", "1"])
def test_no_color(monkeypatch, no_color):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("NO_COLOR", no_color)
    shown = ok("fit", "-", stdin=b"p\tsubPropertyOf\tq\n", terminal=True).err
    assert bool(re.search("\x1b\\[(\\d+;)*[39]\\d", shown)) == (not no_color)


def test_dag_is_a_tree():
    axioms = "".join(f"{low}\tsubPropertyOf\t{high}\n" for low, high in ["ba", "cb", "db", "ea"])
    shown = ok("inspect", "-", stdin=axioms.encode(), terminal=True).out
    assert shown.endswith("  a\n  ├─ b\n  │  ├─ c\n  │  └─ d\n  └─ e\n")


def test_lines_break_between_words(fitted, monkeypatch):
    wide = ok("explain", "firm0", "a", "Firm", terminal=True).out
    monkeypatch.setenv("COLUMNS", "30")
    narrow = ok("explain", "firm0", "a", "Firm", terminal=True).out
    assert narrow.split() == wide.split()
    assert max(map(len, narrow.splitlines())) <= 30 < max(map(len, wide.splitlines()))
