"""Nothing that a user has is lost."""

import os
import shutil
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest
from safetensors.numpy import save

from kgcomplete.store.folder import ModelFolder
from tests.cli.running import QUICK, contents, ok, refused


@contextmanager
def full_disk():
    """No file can grow past a few bytes."""
    resource = pytest.importorskip("resource")
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (20, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


@pytest.mark.parametrize("command", [["fit", "graph.tsv", *QUICK], ["complete", "--out", "o.ttl"]])
def test_full_disk_leaves_the_old_files(model, command):
    Path("o.ttl").write_text("old")
    before = contents(Path())
    with full_disk():
        message = refused(*command)
    assert "cannot write" in message
    assert contents(Path()) == before


def test_second_fit_is_refused_and_readers_are_not(model):
    with ModelFolder(model.parent).claimed():
        assert "another fit is writing" in refused("fit", "graph.tsv", *QUICK)
        assert len(ok("complete").rows()) == 5
    ok("fit", "graph.tsv", *QUICK)


def test_draft_left_by_a_kill_is_removed(model):
    (draft := model.with_name(".model.safetensors.0123abcd.part")).touch()
    ok("fit", "graph.tsv", *QUICK)
    assert not draft.exists()


@pytest.mark.parametrize("name", ["notes.txt", "model.safetensors", "checkpoint.safetensors"])
def test_foreign_folder_is_not_written(model, name):
    Path("other").mkdir()
    Path("other", name).write_bytes(save({"weights": np.ones(3)}))
    before = contents(Path())
    for path in ("other", f"other/{name}", "graph.tsv", "."):
        assert "is not a model" in refused("fit", "graph.tsv", "--model", path)
    assert "no model at other" in refused("inspect", "--model", "other")
    assert contents(Path()) == before


def test_empty_folder_and_bare_copy_are_written(model):
    for folder in ("empty", "copy"):
        Path(folder).mkdir()
    shutil.copy(model, "copy")
    for folder in ("empty", "copy"):
        ok("fit", "-", "--model", folder, stdin=b"p\tinverseOf\tq\n")
        assert len(ok("complete", "--model", folder).rows()) == 1


def test_output_replaces_no_input(model):
    Path("rules.txt").write_text("likes(X,Y) <= knows(X,Y)\n")
    for name in ("valid.tsv", "claims.tsv"):
        Path(name).write_text("ada\tknows\tcy\n")
    Path("link.tsv").symlink_to("graph.tsv")
    ok("fit", "graph.tsv", "--rules", "rules.txt", "--valid", "valid.tsv", *QUICK)
    before = contents(Path())
    for out in ("graph.tsv", "link.tsv", "rules.txt", "valid.tsv", model):
        for command in ("complete", "mine-rules"):
            assert "is an input" in refused(command, "--out", out, "--format", "tsv")
    assert "is an input" in refused("score", "claims.tsv", "--out", "claims.tsv")
    assert "is a folder" in refused("complete", "--out", model.parent)
    assert contents(Path()) == before


def test_input_is_known_after_a_move(model):
    Path("moved").mkdir()
    shutil.copytree(model.parent, "elsewhere/model")
    assert "is an input" in refused("complete", "--model", "elsewhere/model", "--out", "graph.tsv")
    for path in (model.parent, "graph.tsv"):
        shutil.move(path, "moved")
    arguments = ["--model", "moved" / model.parent, "--out", "moved/graph.tsv"]
    assert "is an input" in refused("complete", *arguments)


def test_redirected_file_is_an_input():
    Path("graph.tsv").write_text("p\tinverseOf\tq\n")
    before = os.dup(0)
    with Path("graph.tsv").open("rb") as graph:
        os.dup2(graph.fileno(), 0)
        try:
            ok("fit", "-", stdin=graph.read())
        finally:
            os.dup2(before, 0)
            os.close(before)
    assert "is an input" in refused("complete", "--out", "graph.tsv")
