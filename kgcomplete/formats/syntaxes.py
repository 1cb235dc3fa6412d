"""The names of the formats, and which one a file name or a file's start stands for."""

import re
from collections.abc import Sequence
from pathlib import Path

from kgcomplete.errors import UsageError

RDF_FORMATS = ("ttl", "nt", "rdf", "jsonld", "trig", "nq")
TABLE_FORMATS = ("tsv", "csv")
GRAPH_FORMATS = (*RDF_FORMATS, *TABLE_FORMATS)
RULE_FORMATS = (*TABLE_FORMATS, "json", "anyburl", *RDF_FORMATS)
INPUT_FORMATS = (*GRAPH_FORMATS, "n3", "owx")
COMPRESSORS = {".gz": "gzip", ".bz2": "bz2", ".xz": "lzma"}

_ALIASES = {
    "turtle": "ttl",
    "ntriples": "nt",
    "nquads": "nq",
    "rdfxml": "rdf",
    "rdfs": "rdf",
    "xml": "rdf",
    "owl": "rdf",
    "owlxml": "owx",
    "tab": "tsv",
}
# What to write for a name that is not itself among the allowed formats.
_NEAREST = {"n3": "ttl", "json": "jsonld", "txt": "anyburl"}

_XML_START = re.compile(r"\s*<(\?xml|!--|!DOCTYPE|[\w:.-]+\s[^<>]*xmlns)")
_JSON_START = re.compile(r'\s*(\[\s*)?\{\s*"|\s*\[\s*\]\s*$')
_QUAD_LINE = re.compile(r'^[<_]\S+ <\S+> (".*"\S*|[<_]\S+) [<_]\S+ ?\.\s*$', re.MULTILINE)
_TURTLE_LINE = re.compile(
    r"^[ \t]*(@prefix\s|@base\s|(?i:prefix)\s+\S*:\s*<|(?i:base)\s+<|[<_]\S+\s+<\S+>\s.*[.;,]\s*$)",
    re.MULTILINE,
)


def canonical(name: str) -> str:
    """The short name of a format that was typed in any usual way."""
    plain = re.sub(r"[-/.]", "", name.lower())
    return _ALIASES.get(plain, plain)


def format_of_name(name: str) -> str:
    """What the extension says, compression aside: empty when there is none."""
    path = Path(name.lower())
    return canonical(Path(path.stem).suffix if path.suffix in COMPRESSORS else path.suffix)


def format_of_text(start: str) -> str | None:
    """The RDF format that a file with this start is in, if any."""
    if _XML_START.match(start):
        return "rdf"
    if _JSON_START.match(start):
        return "jsonld"
    if _QUAD_LINE.search(start):
        return "nq"
    return "trig" if _TURTLE_LINE.search(start) else None


def choose_format(
    out: Path | None, format: str | None, allowed: Sequence[str], default: str
) -> str:
    """The format that `format` names, else the one of `out`'s extension, else `default`."""
    name = canonical(format) if format else format_of_name(out.name) if out else ""
    if not name:
        return default
    for choice in (name, _NEAREST.get(name, name)):
        if choice in allowed:
            return choice
    choices = ", ".join(allowed)
    if format:
        raise UsageError(f"unknown format '{format}': use one of {choices}")
    raise UsageError(f"cannot tell a format from the name {out}: add --format, one of {choices}")
