"""Where rows of results go: a table on a terminal, or a file format anywhere else."""

import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

import numpy as np

from kgcomplete.api.model import Model
from kgcomplete.api.results import Fact, Facts, check_output
from kgcomplete.api.storing import load
from kgcomplete.cli.console import say, warn
from kgcomplete.formats.syntaxes import GRAPH_FORMATS, RDF_FORMATS, RULE_FORMATS, choose_format

MAX_ROWS = 200


@dataclass(frozen=True)
class Output:
    """A destination that has been checked before any slow work starts."""

    path: Path | None
    format: str | None
    """None for a table on the terminal."""

    @staticmethod
    def for_facts(out: Path | None, format: str | None) -> "Output":
        """The destination for triples."""
        return Output._chosen(out, format, GRAPH_FORMATS)

    @staticmethod
    def for_rules(out: Path | None, format: str | None) -> "Output":
        """The destination for rules."""
        return Output._chosen(out, format, RULE_FORMATS)

    @staticmethod
    def _chosen(out: Path | None, format: str | None, allowed: Sequence[str]) -> "Output":
        if out is None and format is None and sys.stdout.isatty():
            return Output(None, None)
        format = choose_format(out, format, allowed, "tsv")
        return Output(check_output(out, ()), format)

    @property
    def is_rdf(self) -> bool:
        """Whether the format can hold more than rows."""
        return self.format in RDF_FORMATS

    def load(self, model: Path) -> Model:
        """Open the model, and make sure that the output would replace none of its inputs."""
        fitted = load(model)
        check_output(self.path, fitted.inputs)
        return fitted

    def show_facts(self, facts: Facts, suggest: bool = False, whole_graph: bool = False) -> None:
        """Write the triples, or draw as many as a terminal can take."""
        if self.format:
            # The answers to a query keep their five columns; only a graph goes out for review.
            suggest = suggest and (self.is_rdf or whole_graph)
            warn(facts.write(self.path, self.format, suggest))
            return
        found = facts.findings
        if whole_graph:
            found = found[np.argsort(-found.origin, kind="stable")]
        rows = replace(facts, findings=found[:MAX_ROWS]).records(short=True)
        draw_table(Fact._fields, ([*row[:3], f"{row.confidence:.3f}", row.origin] for row in rows))
        mention_rest(len(facts))


def mention_rest(total: int) -> None:
    """Say so if a table was cut short."""
    if total > MAX_ROWS:
        say(f"These are {MAX_ROWS} of {total:,} rows. Use --out or a pipe for all of them.")


def draw_table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """Cells are plain text, never markup. Columns of numbers are set to the right."""
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    rows = list(rows)
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for number, heading in enumerate(headings):
        is_numeric = not any(row[number].strip("0123456789.,%°-") for row in rows)
        justify: Literal["left", "right"] = "right" if is_numeric else "left"
        table.add_column(heading, justify=justify, overflow="fold", no_wrap=is_numeric)
    for row in rows:
        table.add_row(*map(Text, row))
    Console().print(table)
