"""The command line: thin commands over the Python API, and everything that draws on a terminal."""

import sys

from kgcomplete.cli.process import prepare_streams, unix_signals
from kgcomplete.cli.tuning import tune_process


def main() -> None:
    """Run a command, and end as a Unix tool does."""
    with unix_signals():
        prepare_streams()
        tune_process()
        from kgcomplete.cli.app import run

        run(sys.argv[1:])
