"""One safetensors file of named arrays and JSON values, each with a checksum."""

import json
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from safetensors import SafetensorError, safe_open

from kgcomplete.errors import KgError
from kgcomplete.formats.atomic import open_output

FORMAT_VERSION = 2


def write_archive(path: Path, contents: Mapping[str, Any]) -> None:
    """Replace the file in one step. Whatever is not an array is stored as JSON."""
    arrays = {name: _stored(value) for name, value in contents.items()}
    for name, array in arrays.items():
        if array.dtype.kind == "f" and np.isnan(array.min(initial=0)):
            raise KgError(f"training diverged ({name} holds NaN); try another --backend or --seed")
    checksums = {name: _checksum(array) for name, array in arrays.items()}
    manifest = json.dumps({"format": FORMAT_VERSION, "checksums": checksums})
    with open_output(path) as stream:
        _write_safetensors(stream, arrays, {"kgcomplete": manifest})


def _write_safetensors(
    stream: BinaryIO, arrays: Mapping[str, np.ndarray], metadata: dict[str, str]
) -> None:
    """The library would first copy the whole file in memory, and a checkpoint can be gigabytes."""
    names = sorted(arrays, key=lambda name: -arrays[name].itemsize)  # Keeps each array aligned.
    header: dict[str, Any] = {"__metadata__": metadata}
    end = 0
    for name in names:
        array, start = arrays[name], end
        end += array.nbytes
        dtype = "BOOL" if array.dtype == bool else f"{array.dtype.kind.upper()}{8 * array.itemsize}"
        header[name] = {"dtype": dtype, "shape": array.shape, "data_offsets": [start, end]}
    text = json.dumps(header, separators=(",", ":")).encode()
    text += b" " * (-len(text) % 8)
    stream.write(len(text).to_bytes(8, "little") + text)
    for name in names:
        stream.write(_bytes(arrays[name]))


def is_archive(path: Path) -> bool:
    """Whether the file starts as ours do. Other programs write safetensors files too."""
    if not path.is_file():
        return False
    with path.open("rb") as stream:
        return b'"__metadata__":{"kgcomplete"' in stream.read(64)


class Archive:
    """An open file. Entries are read when asked for, and outlive the file's replacement."""

    def __init__(self, path: Path) -> None:
        self._path = path
        try:
            self._file = safe_open(path, framework="numpy")
            manifest = json.loads(self._file.metadata()["kgcomplete"])
            self.format, self._checksums = int(manifest["format"]), dict(manifest["checksums"])
        except (SafetensorError, ValueError, KeyError, TypeError) as error:
            raise self._damaged() from error
        if self.format > FORMAT_VERSION:
            raise KgError(
                f"{path} has format version {self.format}, and this release reads up to "
                f"{FORMAT_VERSION}; upgrade kgcomplete"
            )
        if set(self._file.keys()) != set(self._checksums):
            raise self._damaged()

    def __contains__(self, name: str) -> bool:
        return name in self._checksums

    def __getitem__(self, name: str) -> Any:
        array = self._file.get_tensor(name)
        if _checksum(array) != self._checksums[name]:
            raise self._damaged()
        if array.dtype == np.uint8:
            return json.loads(array.tobytes())
        return array.astype(np.int64) if array.dtype == np.int32 else array

    def section(self, prefix: str) -> dict[str, Any]:
        """The entries whose names start with `prefix.`, under the rest of their names."""
        start = f"{prefix}."
        return {n.removeprefix(start): self[n] for n in self._checksums if n.startswith(start)}

    def _damaged(self) -> KgError:
        return KgError(f"{self._path} is damaged; restore it from a copy, or run fit again")


def section(prefix: str, contents: Mapping[str, Any]) -> dict[str, Any]:
    """The inverse of `Archive.section`."""
    return {f"{prefix}.{name}": value for name, value in contents.items()}


def _stored(value: Any) -> np.ndarray:
    if not isinstance(value, np.ndarray):
        return np.frombuffer(json.dumps(value).encode(), dtype=np.uint8)
    if value.dtype.kind not in "iu":
        return np.asarray(value, order="C")
    # Ids, offsets and counts nearly always fit in 32 bits, which halves the file.
    narrow = np.asarray(value, dtype=np.int32, order="C")
    return narrow if np.array_equal(narrow, value) else np.asarray(value, np.int64, order="C")


def _checksum(array: np.ndarray) -> int:
    return zlib.crc32(_bytes(array), zlib.crc32(f"{array.dtype}{array.shape}".encode()))


def _bytes(array: np.ndarray) -> memoryview:
    return array.reshape(-1).view(np.uint8).data
