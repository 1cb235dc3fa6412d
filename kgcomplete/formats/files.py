"""From paths to bytes and text."""

import io
import lzma
import os
import re
import sys
import zlib
from collections.abc import Iterable
from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path

from kgcomplete.errors import KgError
from kgcomplete.formats import limits
from kgcomplete.formats.syntaxes import COMPRESSORS, INPUT_FORMATS, format_of_name

_MAGIC = {"gzip": rb"\x1f\x8b", "bz2": rb"BZh\d1AY&SY", "lzma": rb"\xfd7zXZ"}
_ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
_START = 1 << 13
_PAPERWORK = re.compile(r"readme|source|licen[cs]e|copying|notice|change|catalog", re.IGNORECASE)
_RDF_MARK = re.compile(r'22-rdf-syntax-ns#|2002/07/owl#|"@(context|id|graph)"')
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def visible(text: str) -> str:
    """The text with its control characters spelled out, so that a terminal only shows it."""
    return _CONTROLS.sub(lambda control: ascii(control[0])[1:-1], text)


def excerpt(text: str, length: int = 100) -> str:
    """Enough of a user's text for a one-line message."""
    return visible(text if len(text) <= length else text[:length] + "…")


@dataclass
class File:
    """The unpacked content of one input, and the warnings that reading it gives."""

    name: str
    data: bytes
    notes: list[str] = field(default_factory=list)

    def error(self, cause: str, line: int | None = None) -> KgError:
        """The error for a fault in this file."""
        return KgError(visible(self.name + (f", line {line}" if line else "") + f": {cause}"))

    def note(self, warning: str) -> None:
        """Keep a warning about this file."""
        self.notes.append(visible(f"{self.name}: {warning}"))

    def start(self) -> str:
        """The first few lines, only good enough to tell a format by."""
        return self.data[:_START].translate(None, b"\0").decode("ascii", "ignore")

    def text(self) -> str:
        """The content as text, with line feeds for line ends."""
        import chardet

        encoding = chardet.detect(
            self.data,
            max_bytes=len(self.data) + 1,
            include_encodings=_ENCODINGS,
            no_match_encoding="utf-8",
            compat_names=False,
        )["encoding"]
        if encoding == "cp1252":
            self.note("not UTF-8, so read as Windows-1252; if names look wrong, save it as UTF-8")
        try:
            text = io.TextIOWrapper(io.BytesIO(self.data), encoding or "utf-8").read()
        except UnicodeError as error:
            raise self.error("not text in a known encoding; save it as UTF-8 CSV or RDF") from error
        if (place := text.find("\0")) >= 0:
            line = text.count("\n", 0, place) + 1
            raise self.error("a NUL character is not text; save the file as UTF-8 CSV or RDF", line)
        return text

    def lines(self) -> list[str]:
        """The lines of `text()`, without their ends."""
        lines = self.text().split("\n")
        if len(longest := max(lines, key=len)) > limits.LINE_LENGTH:
            cause = f"the line is longer than the limit of {limits.LINE_LENGTH:,} characters"
            raise self.error(cause, lines.index(longest) + 1)
        return lines


def load(path: Path) -> File:
    """Read and unpack a file; `-` is standard input."""
    is_stdin = str(path) == "-"
    file = File("standard input" if is_stdin else str(path), b"")
    try:
        file.data = sys.stdin.buffer.read() if is_stdin else path.read_bytes()
        for module in COMPRESSORS.values():
            if re.match(_MAGIC[module], file.data):
                file.data = _unpacked(file, module)
                break
    except FileNotFoundError:
        raise file.error("no such file; check the path") from None
    except (OSError, EOFError, zlib.error, lzma.LZMAError) as error:
        cause = getattr(error, "strerror", None) or f"the compressed data is damaged ({error})"
        raise file.error(f"cannot be read: {cause}") from error
    return file


def files_behind(sources: Iterable[object]) -> list[Path]:
    """The real paths of the sources that are files. `-` is one after `< FILE`."""
    named = (source for source in sources if isinstance(source, str | os.PathLike))
    paths = (os.path.realpath("/dev/stdin" if str(path) == "-" else path) for path in named)
    return [Path(path) for path in paths if os.path.isfile(path)]  # noqa: PTH113 (never raises)


def _unpacked(file: File, module: str) -> bytes:
    limit = max(limits.UNPACKED_SIZE, limits.UNPACKED_RATIO * len(file.data))
    unpacked = io.BytesIO()
    with import_module(module).open(io.BytesIO(file.data)) as stream:
        while unpacked.write(stream.read(limits.MIB)):
            if unpacked.tell() > limit:
                cause = f"unpacks to more than the limit of {limit // limits.MIB} MiB"
                raise file.error(f"{cause}; if that is right, unpack it first")
    return unpacked.getvalue()


def graph_files(folder: Path, notes: list[str]) -> list[Path]:
    """The graph files at any depth of a folder, in sorted order."""

    def refuse(error: OSError) -> None:
        raise KgError(visible(f"{error.filename}: cannot be read: {error.strerror}"))

    found, skipped = [], []
    for parent, children, names in os.walk(folder, onerror=refuse):
        if "model.safetensors" in names or "checkpoint.safetensors" in names:  # not data
            children.clear()
            continue
        children[:] = [name for name in children if not name.startswith(".")]
        for path in (Path(parent, name) for name in names if not name.startswith((".", "~$"))):
            if _is_graph_file(path):
                found.append(path)
            elif not _PAPERWORK.match(path.name):
                skipped.append(path)
    if not found:
        advice = "name the files themselves, or give them an extension such as .ttl or .tsv"
        raise KgError(visible(f"{folder}: the folder holds no graph files; {advice}"))
    if skipped:
        notes.append(
            visible(f"{folder}: skipped {len(skipped)} other file(s), such as {min(skipped).name}")
        )
    return sorted(found)


def _is_graph_file(path: Path) -> bool:
    if re.search(r"\.(xml|json)(\.(gz|bz2|xz))?$", path.name, re.IGNORECASE):
        return bool(_RDF_MARK.search(load(path).start()))
    return format_of_name(path.name) in INPUT_FORMATS
