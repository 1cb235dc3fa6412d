"""Options that several commands share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from kgcomplete.settings import DEFAULT_MODEL

if TYPE_CHECKING:
    from kgcomplete.formats.options import ReadOptions

MODEL = Path(DEFAULT_MODEL)

Model = Annotated[
    Path, Option("--model", envvar="KGCOMPLETE_MODEL", help="The model's folder.", metavar="PATH")
]
Out = Annotated[
    Path | None,
    Option("--out", metavar="FILE", help="Write here, in the format that the extension names."),
]
OutFormat = Annotated[
    str | None,
    Option("--format", metavar="NAME", help="ttl, nt, rdf, jsonld, trig, nq, tsv or csv."),
]
InFormat = Annotated[
    str | None,
    Option(
        "--format",
        metavar="NAME",
        help="The input's format: ttl, nt, n3, rdf, owx, jsonld, trig, nq, tsv or csv.",
    ),
]
RuleFiles = Annotated[
    list[Path] | None,
    Option("--rules", metavar="FILE", help="Axioms as RDF, as text, or as mine-rules wrote them."),
]
Header = Annotated[
    bool | None,
    Option("--header/--no-header", help="Whether tables start with a header row."),
]
Columns = Annotated[
    str | None,
    Option(
        "--columns",
        metavar="ORDER",
        help="A table's subject, predicate and object: sop, 1,3,2 or three headings.",
    ),
]
Base = Annotated[
    str | None, Option("--base", metavar="IRI", help="The IRI under which names in tables live.")
]
Json = Annotated[bool, Option("--json", help="Print JSON.")]


def for_reading(
    format: str | None, header: bool | None, columns: str | None, base: str | None
) -> "ReadOptions":
    """The options of a command that reads graphs."""
    from kgcomplete.formats.options import ReadOptions

    return ReadOptions(format, header, columns, base or ReadOptions.base)
