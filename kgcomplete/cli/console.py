"""Messages and progress, on standard error."""

import shutil
import sys
import textwrap
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TextIO

from kgcomplete.progress import Progress

# A log file gets a line of progress at most this often.
LOG_SECONDS = 10


def say(message: str) -> None:
    """One line for the user, apart from the results."""
    from kgcomplete.formats.files import visible

    print(visible(message), file=sys.stderr)


def complain(message: str) -> None:
    """The one line that a failed command ends with."""
    say(f"error: {message}")


def warn(notes: Iterable[str]) -> None:
    """Things that did not stop the command."""
    for note in notes:
        say(f"warning: {note}")


def count(number: int, noun: str, plural: str | None = None) -> str:
    """`1 fact`, `1,200 facts`."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def wrapped(lines: Iterable[str], stream: TextIO) -> Iterator[str]:
    """The lines, broken between words where they are wider than the stream's terminal."""
    width = shutil.get_terminal_size().columns if stream.isatty() else sys.maxsize
    for line in lines:
        if len(line) <= width:
            yield line
            continue
        margin = min(len(line) - len(line.lstrip()), width // 2)
        yield from textwrap.wrap(
            line,
            width,
            subsequent_indent=" " * (margin and margin + 4),
            break_long_words=False,
            break_on_hyphens=False,
        )


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """A bar that vanishes when done; occasional lines where standard error is no terminal."""
    if not sys.stderr.isatty():
        due = time.monotonic() + LOG_SECONDS

        def log(task: str, share: float | None) -> None:
            nonlocal due
            if time.monotonic() > due:
                say(task if share is None else f"{task} ({share:.0%})")
                due = time.monotonic() + LOG_SECONDS

        yield log
        return
    from rich import progress
    from rich.console import Console

    columns = progress.BarColumn(20), progress.TimeElapsedColumn(), "{task.description}"
    console = Console(stderr=True)
    with progress.Progress(*columns, console=console, transient=True, refresh_per_second=4) as bar:
        line = bar.add_task("", total=None)

        def draw(task: str, share: float | None) -> None:
            bar.tasks[0].total = None if share is None else 1.001  # A full bar stops the clock.
            bar.update(line, description=task, completed=share or 0)

        yield draw
