"""What a user can set for training. This module is cheap to import."""

from dataclasses import dataclass
from typing import Literal, get_args

from kgcomplete.errors import UsageError

BackendName = Literal["transint", "simple+"]
DeviceName = Literal["auto", "cpu", "cuda", "mps"]

DEFAULT_MODEL = "kgcomplete-model"
DEFAULT_MIN_CONFIDENCE = 0.8
DEFAULT_REPORT_ROWS = 500
MAX_DIM = 4096


@dataclass(frozen=True)
class Settings:
    """With the defaults, everything is derived from the graph."""

    backend: BackendName | None = None
    """By default, whichever validates better."""
    dim: int = 128
    """Numbers per entity."""
    epochs: int | None = None
    """By default, training stops when validation levels off."""
    time_limit: float | None = None
    """Seconds for the whole fit."""
    seed: int = 0
    device: DeviceName = "auto"

    def __post_init__(self) -> None:
        checks = {
            "backend must be transint or simple+": self.backend in (None, *get_args(BackendName)),
            "device must be auto, cpu, cuda or mps": self.device in get_args(DeviceName),
            f"dim must be even, from 4 to {MAX_DIM}": self.dim in range(4, MAX_DIM + 1, 2),
            "epochs must be at least 1": self.epochs is None or self.epochs >= 1,
            "time-limit must be above 0": self.time_limit is None or self.time_limit > 0,
            "seed must be from 0 to 4294967295": 0 <= self.seed < 1 << 32,
        }
        for message, holds in checks.items():
            if not holds:
                raise UsageError(f"--{message}")
