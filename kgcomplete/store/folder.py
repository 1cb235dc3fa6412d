"""The model's folder, and the guards on what may be written there."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from kgcomplete.errors import KgError
from kgcomplete.store.archive import Archive

_DRAFTS = ".*.safetensors.*.part"


class ModelFolder:
    """Holds the model as one file, and beside it the checkpoint of an unfinished fit."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = Path(path)
        self.model = self.path / "model.safetensors"
        self.checkpoint = self.path / "checkpoint.safetensors"
        self._lock = self.path / ".lock"

    def open(self) -> Archive:
        """The stored model."""
        if self.model.is_file():
            return Archive(self.model)
        if self.checkpoint.is_file():
            raise KgError(f"the fit into {self.path} is unfinished; run it again with --resume")
        raise KgError(f"no model at {self.path}; run `kgcomplete fit GRAPH` first, or give --model")

    def check_writable(self) -> None:
        """Refuse a path that holds anything but a model."""
        if not self.path.exists() or self.model.is_file():
            return
        ours = {self.checkpoint, self._lock, *self.path.glob(_DRAFTS)}
        if not self.path.is_dir() or not ours.issuperset(self.path.iterdir()):
            raise KgError(f"{self.path} exists and is not a model; give another --model")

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
                f"another fit is writing {self.path}; wait for it, or give another --model"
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
