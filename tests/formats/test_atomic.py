import bz2
import errno
import gzip
import lzma
import os

import pytest

from kgcomplete.errors import KgError
from kgcomplete.formats.atomic import open_output


def write(path, content=b"new"):
    with open_output(path) as stream:
        stream.write(content)


@pytest.mark.parametrize(
    ("fault", "seen"),
    [(KeyboardInterrupt(), KeyboardInterrupt), (OSError(errno.ENOSPC, "No space left"), KgError)],
)
def test_old_file_stays_until_the_new_one_is_whole(tmp_path, fault, seen):
    path = tmp_path / "out.ttl"
    path.write_bytes(b"old")
    with pytest.raises(seen), open_output(path) as stream:
        stream.write(b"half")
        stream.flush()
        assert path.read_bytes() == b"old"
        raise fault
    assert (list(tmp_path.iterdir()), path.read_bytes()) == ([path], b"old")


def test_links_and_permissions_stay(tmp_path):
    target, link = tmp_path / "target", tmp_path / "link"
    target.touch(0o600)
    link.symlink_to(target)
    write(link)
    assert (link.is_symlink(), target.read_bytes(), target.stat().st_mode & 0o777) == (
        True,
        b"new",
        0o600,
    )


def test_named_pipe(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    reader = os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)
    write(pipe)
    assert (os.read(reader, 10), pipe.is_fifo()) == (b"new", True)
    os.close(reader)


def test_standard_output(capfdbinary):
    write(None)
    assert capfdbinary.readouterr().out == b"new"


@pytest.mark.parametrize(("suffix", "module"), [("gz", gzip), ("BZ2", bz2), ("xz", lzma)])
def test_compression(tmp_path, suffix, module):
    write(path := tmp_path / f"out.nt.{suffix}")
    assert module.decompress(path.read_bytes()) == b"new"


@pytest.mark.parametrize("name", ["no/such/folder.ttl", "."])
def test_impossible_path(tmp_path, name):
    with pytest.raises(KgError, match="cannot write"):
        write(tmp_path / name)
