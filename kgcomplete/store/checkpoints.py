"""The state of an unfinished training."""

import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from kgcomplete.errors import KgError
from kgcomplete.store.archive import Archive, write_archive
from kgcomplete.store.weights import pack_module, unpack_module
from kgcomplete.training.run import Round, Run

MIN_INTERVAL = 10.0
# Saving may take this share of the training time.
OVERHEAD = 0.02


class Checkpoints:
    """Saves the runs now and then. `fingerprint` names the graph and settings that they fit."""

    def __init__(self, path: Path, fingerprint: str, runs: Sequence[Run]) -> None:
        self._path, self._fingerprint, self._runs = path, fingerprint, runs
        self._due = time.monotonic() + MIN_INTERVAL

    def save_if_due(self) -> None:
        """Save, unless the last checkpoint is recent."""
        if time.monotonic() >= self._due:
            self.save()

    def save(self) -> None:
        """Write the checkpoint."""
        started = time.monotonic()
        contents: dict[str, Any] = {"fingerprint": self._fingerprint}
        for run in self._runs:
            contents[f"{run.name}.curve"] = run.curve
            contents |= pack_module(f"{run.name}.trainer", run.trainer)
            contents |= pack_module(f"{run.name}.kept", run.kept)
        write_archive(self._path, contents)
        now = time.monotonic()
        self._due = now + max(MIN_INTERVAL, (now - started) / OVERHEAD)

    def restore(self) -> bool:
        """Put the runs where the checkpoint has them. False if there is none."""
        if not self._path.is_file():
            return False
        archive = Archive(self._path)
        if archive["fingerprint"] != self._fingerprint:
            raise KgError(
                f"{self._path} is from another graph or other settings; "
                "repeat the interrupted command with --resume, or leave --resume out"
            )
        for run in self._runs:
            run.curve = [Round(*point) for point in archive[f"{run.name}.curve"]]
            unpack_module(archive, f"{run.name}.trainer", run.trainer)
            unpack_module(archive, f"{run.name}.kept", run.kept)
        return True
