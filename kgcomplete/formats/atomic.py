"""Output that is either whole or not there."""

import io
import os
import re
import secrets
import stat
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from importlib import import_module
from pathlib import Path
from typing import BinaryIO, cast

from kgcomplete.errors import KgError
from kgcomplete.formats.files import visible
from kgcomplete.formats.syntaxes import COMPRESSORS

_CELL = re.compile(r"(?:[^\t\r\n]|\r(?!\n))++")


@contextmanager
def open_output(path: Path | None) -> Iterator[BinaryIO]:
    """A stream to standard output, or to a file that replaces `path` once it is complete."""
    is_stdout = path is None or str(path) == "-"
    try:
        if path is None or is_stdout:
            with _terminal() if sys.stdout.isatty() else _pipe() as stream:
                yield stream
        else:
            with _open(path) as raw, _compressed(raw, path.suffix.lower()) as stream:
                yield stream
    except BrokenPipeError:
        raise
    except OSError as error:
        name = "standard output" if is_stdout else path
        raise KgError(f"cannot write {name}: {error.strerror or error}") from error


@contextmanager
def _pipe() -> Iterator[BinaryIO]:
    sys.stdout.flush()
    yield sys.stdout.buffer
    sys.stdout.buffer.flush()


@contextmanager
def _terminal() -> Iterator[BinaryIO]:
    """A terminal would obey the control characters in a name."""
    yield (stream := io.BytesIO())
    sys.stdout.write(_CELL.sub(lambda cell: visible(cell[0]), stream.getvalue().decode()))


def _open(path: Path) -> AbstractContextManager[BinaryIO]:
    # /dev/stdout may lead to a regular file, which the shell has opened and which must stay.
    is_descriptor = str(path).startswith(("/dev/std", "/dev/fd/", "/proc/self/fd/"))
    if is_descriptor or (path.exists() and not path.is_file()):
        return path.open("ab")
    return _replacing(Path(os.path.realpath(path)))


@contextmanager
def _replacing(target: Path) -> Iterator[BinaryIO]:
    draft = target.with_name(f".{target.name[:40]}.{secrets.token_hex(4)}.part")
    try:
        with draft.open("xb") as stream:
            if target.exists():
                target.open("ab").close()  # a file that may not be written may not be replaced
                draft.chmod(stat.S_IMODE(target.stat().st_mode))
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def _compressed(raw: BinaryIO, suffix: str) -> AbstractContextManager[BinaryIO]:
    if suffix not in COMPRESSORS:
        return nullcontext(raw)
    module = import_module(COMPRESSORS[suffix])
    if suffix == ".gz":  # with no name and no time in it, the same content gives the same bytes
        return cast(BinaryIO, module.GzipFile("", "wb", 6, raw, mtime=0))
    return cast(BinaryIO, module.open(raw, "wb"))
