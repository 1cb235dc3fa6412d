"""How long tasks report on themselves."""

from collections.abc import Callable

Progress = Callable[[str, float | None], None]
"""Called with what is being done and, where it is known, the share that is finished."""


def silent(task: str, share: float | None) -> None:
    """Report nothing."""
