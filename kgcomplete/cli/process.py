"""Signals and standard streams, as a Unix tool has them."""

import io
import os
import signal
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

# `timeout` and `uv run` pass a signal on, so it comes twice. The echo must not end the clean-up.
ECHO_SECONDS = 1.0


@contextmanager
def unix_signals() -> Iterator[None]:
    """Unwind on a request to stop, then die of that signal, so that a shell's loop stops too."""
    received: list[tuple[int, float]] = []

    def stop(number: int, frame: object) -> None:
        if not received or time.monotonic() > received[-1][1] + ECHO_SECONDS:
            received.append((number, time.monotonic()))
            raise KeyboardInterrupt

    handlers = {"SIGPIPE": signal.SIG_DFL, "SIGINT": stop, "SIGTERM": stop, "SIGHUP": stop}
    for name, handler in handlers.items():
        number = getattr(signal, name, None)
        # `nohup` and `&` ask for a signal to be ignored. Python ignores SIGPIPE unasked.
        if number and (name == "SIGPIPE" or signal.getsignal(number) != signal.SIG_IGN):
            signal.signal(number, handler)  # type: ignore[arg-type]
    try:
        yield
    finally:
        # From here on there is nothing to clean up.
        for number in signal.valid_signals():
            if signal.getsignal(number) is stop:
                signal.signal(number, signal.SIG_DFL)
        if received:
            signal.raise_signal(received[0][0])


def prepare_streams() -> None:
    """Make any text printable: as UTF-8 for programs, and as best it can be on a terminal."""
    for name, mode in {"stdin": "r", "stdout": "w", "stderr": "w"}.items():
        if getattr(sys, name) is None:  # Closed, as by `2>&-`.
            setattr(sys, name, open(os.devnull, mode))  # noqa: PTH123, SIM115
    if isinstance(sys.stdout, io.TextIOWrapper):
        encoding = sys.stdout.encoding if sys.stdout.isatty() else "utf-8"
        sys.stdout.reconfigure(encoding=encoding, errors="backslashreplace")
