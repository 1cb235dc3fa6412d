"""The command line: thin commands over the Python API, and everything that draws on a terminal."""

import os
import sys

from kgcomplete.cli.process import prepare_streams, unix_signals


def main() -> None:
    """Run a command, and end as a Unix tool does."""
    with unix_signals():
        prepare_streams()
        # OpenMP threads that spin for long make training ten times slower on a busy machine.
        os.environ.setdefault("GOMP_SPINCOUNT", "10000")
        from kgcomplete.cli.app import run

        run(sys.argv[1:])
