"""`python -m kgcomplete`."""

from kgcomplete.cli import main

main()
