"""The model's folder, and the guards on what may be written there."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from kgcomplete.errors import KgError
from kgcomplete.store.archive import Archive, is_archive, section

_DRAFTS = ".*.safetensors.*.part"


class ModelFolder:
    """Holds the model as one file, and beside it the checkpoint of an unfinished fit."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = Path(path)
        self.model = self.path / "model.safetensors"
        self.checkpoint = self.path / "checkpoint.safetensors"
        self._lock = self.path / ".kgcomplete.lock"

    def open(self) -> Archive:
        """The stored model."""
        if self.model.is_file() and self._is_ours():
            return Archive(self.model)
        if is_archive(self.checkpoint):
            raise KgError(f"the fit into {self.path} is unfinished; run it again with --resume")
        raise KgError(f"no model at {self.path}; run `kgcomplete fit GRAPH` first, or give --model")

    def check_writable(self) -> None:
        """Refuse a path that holds anything but a model."""
        is_taken = any(self.path.iterdir()) if self.path.is_dir() else self.path.exists()
        if is_taken and not self._is_ours():
            raise KgError(f"{self.path} exists and is not a model; give another --model")

    def remember(self, inputs: Iterable[Path]) -> dict[str, Any]:
        """The entry by which inputs are still known after they move along with the model."""
        here = self.path.resolve()
        relative = [os.path.relpath(path, here) for path in inputs if path.drive == here.drive]
        return section("inputs", {"relative": relative})

    def inputs(self, archive: Archive) -> list[Path]:
        """The files that no output may replace: the model, and those it was made from."""
        remembered = archive.section("inputs").get("relative", [])
        return [self.model, *(self.path / path for path in remembered)]

    def drop_checkpoints(self) -> None:
        """Delete the checkpoint, with every worker's part of it."""
        for part in [self.checkpoint, *self.path.glob("checkpoint-*.safetensors")]:
            part.unlink(missing_ok=True)

    def _is_ours(self) -> bool:
        # The lock vouches for a folder whose files are damaged past recognition.
        return is_archive(self.model) or is_archive(self.checkpoint) or self._lock.exists()

    @contextmanager
    def claimed(self) -> Iterator[None]:
        """Keep other writers out. A folder that ends up with nothing to keep is removed again."""
        from filelock import FileLock, Timeout  # Slow to import, and readers have no use for it.

        self.check_writable()
        is_new = not self.path.exists()
        try:
            self.path.mkdir(parents=True, exist_ok=True)
            lock = FileLock(self._lock).acquire(timeout=0)
        except Timeout:
            raise KgError(
                f"another fit is writing {self.path}, or an update; "
                "wait for it, or give another --model"
            ) from None
        except OSError as error:
            raise KgError(f"cannot write {self.path}: {error.strerror}") from error
        with lock:
            for left_by_a_kill in self.path.glob(_DRAFTS):
                left_by_a_kill.unlink()
            try:
                yield
            finally:
                if is_new and not self.model.exists() and not self.checkpoint.exists():
                    with suppress(OSError):
                        self._lock.unlink()
                        self.path.rmdir()
