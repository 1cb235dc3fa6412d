"""The command line: thin commands over the Python API, and everything that draws on a terminal."""

import os
import signal
import sys

from kgcomplete.errors import KgError, UsageError


def main() -> None:
    """Run a command, and end as a Unix tool does."""
    if hasattr(signal, "SIGPIPE"):
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    # OpenMP threads that spin for long make training ten times slower on a busy machine.
    os.environ.setdefault("GOMP_SPINCOUNT", "10000")
    from kgcomplete.cli.app import app
    from kgcomplete.cli.console import complain

    try:
        app(prog_name="kgcomplete")
    except KgError as error:
        complain(str(error))
        sys.exit(2 if isinstance(error, UsageError) else 1)
    except OSError as error:
        complain(f"{error.filename}: {error.strerror}" if error.filename else str(error))
        sys.exit(1)
    except MemoryError:
        complain("out of memory; use a smaller graph or --dim, or a machine with more memory")
        sys.exit(1)
