"""The state of an unfinished training. Each worker of a team keeps its own part."""

import time
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from kgcomplete.errors import KgError
from kgcomplete.store.archive import Archive, write_archive
from kgcomplete.store.weights import pack_module, unpack_module
from kgcomplete.training.recipes import Recipe
from kgcomplete.training.run import Round, Run
from kgcomplete.training.workers import Workers

MIN_INTERVAL = 10.0
# Saving may take this share of the training time.
OVERHEAD = 0.02


class Checkpoints:
    """Saves runs now and then. `fingerprint` names the graph and settings that they fit."""

    def __init__(self, path: Path, fingerprint: str, workers: Workers) -> None:
        self._path = path.with_stem(f"{path.stem}-{workers.rank}") if workers.rank else path
        self._next = self._path.with_stem(f"{self._path.stem}-next")
        self._fingerprint, self._workers = fingerprint, workers
        self._due = workers.now() + MIN_INTERVAL

    def save_if_due(self, runs: Sequence[Run]) -> None:
        """Save, unless the last checkpoint is recent."""
        if self._workers.now() >= self._due:
            self.save(runs)

    def save(self, runs: Sequence[Run]) -> None:
        """Write the checkpoint."""
        started = self._workers.now()
        contents: dict[str, Any] = {
            "fingerprint": self._fingerprint,
            "recipes": [asdict(run.trainer.recipe) for run in runs],
            "written": self._workers.agree(time.time()),
        }
        for run in runs:
            contents[f"{run.name}.curve"] = run.curve
            contents |= pack_module(f"{run.name}.trainer", run.trainer)
            contents |= pack_module(f"{run.name}.kept", run.kept)
        self._path.parent.mkdir(parents=True, exist_ok=True)
        write_archive(self._next, contents)
        # Reading the shared clock waits for all, so no old part goes before all new ones are whole.
        now = self._workers.now()
        self._next.replace(self._path)
        self._due = now + max(MIN_INTERVAL, (now - started) / OVERHEAD)

    def recipes(self) -> list[Recipe]:
        """The recipes of the saved runs; none if there is no checkpoint."""
        newest = max(self._workers.gather(self._written(self._path)))
        if not newest:
            return []
        if self._written(self._path) != newest and self._written(self._next) == newest:
            self._next.replace(self._path)
        if set(self._workers.gather(self._written(self._path))) != {newest}:
            raise KgError(
                f"some workers lack their part of {self._path}; "
                "start them as before, or leave --resume out"
            )
        return [Recipe(**fields) for fields in Archive(self._path)["recipes"]]

    def restore(self, runs: Sequence[Run]) -> None:
        """Put runs with those recipes where the checkpoint has them."""
        archive = Archive(self._path)
        for run in runs:
            run.curve = [Round(*point) for point in archive[f"{run.name}.curve"]]
            unpack_module(archive, f"{run.name}.trainer", run.trainer)
            unpack_module(archive, f"{run.name}.kept", run.kept)

    def _written(self, path: Path) -> float:
        if not path.is_file():
            return 0.0
        archive = Archive(path)
        if archive["fingerprint"] != self._fingerprint:
            raise KgError(
                f"{path} is from another graph or other settings; "
                "repeat the interrupted command with --resume, or leave --resume out"
            )
        return float(archive["written"])
