import tracemalloc
from pathlib import Path

import numpy as np
import pytest

from kgcomplete.errors import KgError
from kgcomplete.store import archive
from kgcomplete.store.archive import Archive, write_archive
from tests.cli.running import QUICK, ok, refused

FILE = Path("archive")


def test_values_come_back():
    arrays = {
        "ids": np.arange(6).reshape(2, 3).T,
        "keys": np.array([-1, 1 << 40]),
        "bytes": np.array([1, 255], dtype=np.uint8),
        "none": np.empty((0, 3), dtype=np.int64),
        "flag": np.array(True),
        "weights": np.array([0.5, np.inf], dtype=np.float32),
    }
    write_archive(FILE, arrays | {"plain": {"é": [None, 1.5]}})
    stored = Archive(FILE)
    assert stored["plain"] == {"é": [None, 1.5]}
    for name, array in arrays.items():
        assert np.array_equal(stored[name], array), name


def test_saving_copies_no_weights():
    weights = np.ones(1 << 20, dtype=np.float32)
    tracemalloc.start()
    write_archive(FILE, {"weights": weights})
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < weights.nbytes / 10


def test_nan_is_never_saved():
    with pytest.raises(KgError, match="diverged"):
        write_archive(FILE, {"weights": np.array([1, np.nan])})
    assert not FILE.exists()


def test_open_archive_outlives_its_replacement():
    write_archive(FILE, {"age": "old"})
    opened = Archive(FILE)
    write_archive(FILE, {"age": "new"})
    assert (opened["age"], Archive(FILE)["age"]) == ("old", "new")


def test_any_changed_or_missing_byte_is_noticed():
    write_archive(FILE, {"ids": np.arange(3), "weights": np.ones(2), "plain": "text"})
    whole = FILE.read_bytes()
    version = whole.index(b"format") + len(b'format\\": ')
    for place in set(range(len(whole))) - {version}:
        flipped = whole[:place] + bytes([whole[place] ^ 1]) + whole[place + 1 :]
        for damaged in (flipped, whole[:place]):
            (path := Path(f"{place}-{len(damaged)}")).write_bytes(damaged)
            with pytest.raises(KgError, match="damaged"):
                [Archive(path)[name] for name in ("ids", "weights", "plain")]


@pytest.mark.parametrize("size", [0, 2000])
def test_damaged_model_is_reported_and_can_be_fitted_again(model, size):
    model.write_bytes(model.read_bytes()[:size])
    assert "is damaged; restore it from a copy, or run fit again" in refused("complete")
    ok("fit", "graph.tsv", *QUICK)
    assert len(ok("complete").rows()) == 5


def test_model_from_a_newer_release(model, monkeypatch):
    with monkeypatch.context() as newer:
        newer.setattr(archive, "FORMAT_VERSION", archive.FORMAT_VERSION + 1)
        write_archive(model, {})
    assert "upgrade kgcomplete" in refused("inspect")
