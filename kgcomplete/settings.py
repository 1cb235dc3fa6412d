"""What a user can set for training. This module is cheap to import."""

import os
from dataclasses import dataclass
from importlib.util import find_spec
from typing import Literal, get_args

from kgcomplete.errors import KgError, UsageError

BackendName = Literal["transint", "simple+"]
DeviceName = Literal["auto", "cpu", "cuda", "mps"]
RecipeName = Literal["fast", "paper"]
NonNegativity = Literal["relu", "exp", "logistic"]

DEFAULT_MODEL = "kgcomplete-model"
DEFAULT_MIN_CONFIDENCE = 0.8
DEFAULT_REPORT_ROWS = 2000
MAX_DIM = 4096


@dataclass(frozen=True)
class Settings:
    """With the defaults, everything is derived from the graph."""

    backend: BackendName | None = None
    """By default, whichever validates better."""
    dim: int | None = None
    """Numbers per entity."""
    epochs: int | None = None
    """By default, training stops when validation levels off, or sooner on a large graph."""
    time_limit: float | None = None
    """Seconds for the whole fit."""
    seed: int = 0
    device: DeviceName = "auto"
    recipe: RecipeName = "fast"
    grounding: bool = True
    """For the paper recipe: whether negatives avoid what the rules entail."""
    non_negativity: NonNegativity = "relu"
    """For SimplE+'s paper recipe."""
    tune: float | None = None
    """Seconds in which to search for a better recipe."""
    distributed: bool = False
    """Train together with the other processes that `torchrun` started."""

    def __post_init__(self) -> None:
        is_paper, limit = self.recipe == "paper", self.time_limit
        checks = {
            "backend must be transint or simple+": self.backend in (None, *get_args(BackendName)),
            "device must be auto, cpu, cuda or mps": self.device in get_args(DeviceName),
            "recipe must be fast or paper": self.recipe in get_args(RecipeName),
            f"dim must be even, from 4 to {MAX_DIM}": self.dim in (None, *range(4, MAX_DIM + 1, 2)),
            "epochs must be at least 1": self.epochs is None or self.epochs >= 1,
            "time-limit must be above 0": limit is None or limit > 0,
            "seed must be from 0 to 4294967295": 0 <= self.seed < 1 << 32,
            "no-grounding needs --recipe paper": self.grounding or is_paper,
            "non-negativity must be relu, exp or logistic": (
                self.non_negativity in get_args(NonNegativity)
            ),
            "non-negativity needs --recipe paper and --backend simple+": (
                self.non_negativity == "relu" or (is_paper and self.backend == "simple+")
            ),
            "tune must be above 0, and less than --time-limit": (
                self.tune is None or 0 < self.tune < (limit or float("inf"))
            ),
            "tune works in one process, not under torchrun": not (self.tune and self.distributed),
        }
        for message, holds in checks.items():
            if not holds:
                raise UsageError(f"--{message}")
        if self.tune and not find_spec("optuna"):
            raise KgError("--tune needs Optuna; run `pip install optuna`")

    @property
    def is_first_worker(self) -> bool:
        """The first worker alone reports, and saves the model."""
        return not self.distributed or os.environ["RANK"] == "0"
