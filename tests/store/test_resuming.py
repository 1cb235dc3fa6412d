from contextlib import contextmanager
from itertools import count
from pathlib import Path
from unittest.mock import patch

import pytest

from kgcomplete.store import checkpoints
from kgcomplete.training.run import Run
from tests.cli.running import call, ok, refused
from tests.graphs import firms, write_tsv

FIT = ["fit", "firms.tsv", "--dim", 8, "--epochs", 60, "--valid", "valid.tsv", "--device", "cpu"]
CHECKPOINT = Path("kgcomplete-model", "checkpoint.safetensors")


class Killed(BaseException):
    """Stands for a signal that allows no clean-up."""


@pytest.fixture(autouse=True)
def graph(empty_folder):
    facts = firms(count=5)
    write_tsv(Path("firms.tsv"), facts[:-5])
    write_tsv(Path("valid.tsv"), facts[-5:])


@contextmanager
def counted_rounds(stop_after=None, stop=KeyboardInterrupt):
    advance, rounds = Run.advance, count()

    def counted(*arguments):
        if next(rounds) == stop_after:
            raise stop
        advance(*arguments)

    with patch.object(Run, "advance", counted):
        yield rounds


def test_resumed_fit_ends_as_an_unbroken_one(model):
    with counted_rounds() as unbroken:
        ok(*FIT, "--model", "unbroken")
    old = model.read_bytes()
    with counted_rounds(stop_after=3):
        stopped = call(*FIT)
    assert (stopped.status, model.read_bytes()) == (130, old)
    assert "--resume" in stopped.err
    with counted_rounds() as resumed:
        ok(*FIT, "--resume")
    assert (next(resumed), CHECKPOINT.exists()) == (next(unbroken) - 3, False)
    assert ok("complete", "--top", 20).out == ok("complete", "--top", 20, "--model", "unbroken").out


def test_killed_fit_leaves_a_checkpoint_for_the_same_command_only(monkeypatch):
    monkeypatch.setattr(checkpoints, "MIN_INTERVAL", 0)
    with counted_rounds(stop_after=1, stop=Killed), pytest.raises(Killed):
        call(*FIT)
    assert "is unfinished; run it again with --resume" in refused("complete")
    assert "other settings" in refused(*FIT, "--resume", "--seed", 1)
    CHECKPOINT.write_bytes(CHECKPOINT.read_bytes()[:-1])
    assert "damaged" in refused(*FIT, "--resume")


def test_nothing_to_resume():
    assert "no checkpoint to resume" in ok(*FIT, "--epochs", 1, "--resume").err
