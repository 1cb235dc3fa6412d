import shutil
from pathlib import Path

import pytest
import torch

import kgcomplete
from tests.cli.running import call, contents, refused

READERS = [
    "mine-rules",
    "complete",
    "predict a b ?",
    "score claims.tsv",
    "explain a b c",
    "evaluate test.tsv",
    "inspect",
]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("absent.ttl", "absent.ttl: no such file; check the path"),
        ("broken.ttl", "broken.ttl, line 2: "),
        ("empty.ttl", "the graph is empty; give a file"),
        ("good.tsv broken.ttl", "broken.ttl, line 2: "),
        ("good.tsv --rules other.txt", "the rules match no relation"),
        ("good.tsv --valid absent.tsv", "absent.tsv: no such file"),
        ("good.tsv --valid good.tsv", "--valid has no new fact"),
        ("good.tsv --device cuda", "use --device cpu"),
    ],
)
def test_failed_fit_leaves_the_model_alone(firms_folder, monkeypatch, arguments, message):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    shutil.copytree(firms_folder / "model", "kgcomplete-model")
    Path("broken.ttl").write_text("<x:a> <x:p> <x:b> .\n<x:a> <x:p> .\n")
    Path("empty.ttl").touch()
    Path("good.tsv").write_text("a\tp\tb\n")
    Path("other.txt").write_text("q(X,Y) <= r(X,Y)\n")
    before = contents(Path())
    assert message in refused("fit", *arguments.split())
    assert contents(Path()) == before


@pytest.mark.parametrize("command", READERS)
def test_missing_model(command):
    assert "no model at kgcomplete-model; run `kgcomplete fit" in refused(*command.split())


@pytest.mark.parametrize(
    "command",
    [
        "",
        "fitt",
        "fit",
        "fit g.tsv --dim 3",
        "fit g.tsv --backend transe",
        "fit g.tsv --format xlsx",
        "complete --out completed.xlsx",
        "complete --min-confidence 2",
        "complete --top -1",
        "predict firm0 based_in town0",
        "predict ? based_in ?",
        "explain firm0 based_in ?",
        "evaluate one.tsv two.tsv",
        "inspect --rules rules.txt",
    ],
)
def test_wrong_call(fitted, command):
    result = call(*command.split())
    assert (result.status, result.out) == (2, "")


def test_unknown_name_offers_the_nearest(fitted):
    assert "the nearest names are :based_in" in refused("predict", "firm0", "basedin", "?")
    queries = b"firm0\tbased_in\t?\nfrim1\tbased_in\t?\n"
    assert "line 2: the graph has no 'frim1'" in refused("predict", "-", stdin=queries)


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        (MemoryError(), "error: out of memory"),
        (RuntimeError("DefaultCPUAllocator: can't allocate memory"), "error: out of memory"),
        (PermissionError(13, "Permission denied", "m"), "error: m: Permission denied"),
        (ValueError("two\nlines"), "error: a fault in kgcomplete (ValueError"),
    ],
)
def test_any_exception_ends_in_one_line(monkeypatch, fault, message):
    def load(path):
        raise fault

    monkeypatch.setattr(kgcomplete, "load", load)
    result = call("inspect")
    assert (result.status, result.err.count("\n")) == (1, 1)
    assert result.err.startswith(message)
    monkeypatch.setenv("KGCOMPLETE_DEBUG", "1")
    with pytest.raises(type(fault)):
        call("inspect")
