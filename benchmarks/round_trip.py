"""Takes folders of RDF through fit, mine-rules and complete, to every output format.

    python benchmarks/round_trip.py DATA/rdf/* [-- OPTIONS OF FIT]

"stated": the rows that the TSV calls stated are isomorphic to the input, as rdflib reads it.
A format passes if it holds all the TSV's triples, is isomorphic to the N-Triples output, and,
read again, has the closure of the input. A file that kgcomplete refuses is named and left out.
"""

import csv
import gzip
import io
import logging
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path
from urllib.parse import unquote

import numpy as np
import pyhornedowl
import pyoxigraph as ox
import rdflib

import kgcomplete
from kgcomplete.formats.reading import read_graph
from kgcomplete.formats.syntaxes import GRAPH_FORMATS
from kgcomplete.logic.ontology import Ontology

Triple = tuple[str, ...]
PREDICTIONS = 100

rdflib.NORMALIZE_LITERALS = False
logging.getLogger("rdflib").setLevel(logging.ERROR)


def command(*arguments: object) -> None:
    line = [sys.executable, "-m", "kgcomplete", *map(str, arguments)]
    subprocess.run(line, check=True, stderr=subprocess.DEVNULL, stdout=subprocess.DEVNULL)


def valid_files(folder: Path) -> Iterable[Path]:
    for file in sorted(file for file in folder.rglob("*.*") if file.suffix != ".txt"):
        try:
            read_graph([file])
            yield file
        except kgcomplete.KgError as error:
            print(f"left out {error}")


def input_triples(file: Path) -> Iterable[Triple]:
    data = gzip.decompress(file.read_bytes()) if file.suffix == ".gz" else file.read_bytes()
    if re.search(rb"<Ontology\s", data[:2000]):  # rdflib reads no OWL/XML.
        ontology = pyhornedowl.open_ontology_from_string(data.decode(), "owx")
        data = ontology.save_to_string("rdf").encode()
    format = rdflib.util.guess_format(file.name.removesuffix(".gz"))
    # Given `data=`, rdflib would turn the CRLF inside a literal into LF.
    graph = rdflib.Graph().parse(io.BytesIO(data), format=format, publicID=file.resolve().as_uri())

    def spelled(term: rdflib.term.Node) -> str:
        if isinstance(term, rdflib.Literal):
            datatype = term.datatype and ox.NamedNode(term.datatype)
            return str(ox.Literal(term, language=term.language, datatype=datatype))
        return f"_:{hash(file)}{term}" if isinstance(term, rdflib.BNode) else f"<{unquote(term)}>"

    return (tuple(map(spelled, triple)) for triple in graph)


def table_rows(path: Path) -> list[list[str]]:
    dialect = {"delimiter": "\t", "quoting": csv.QUOTE_NONE} if path.suffix == ".tsv" else {}
    csv.field_size_limit(1 << 24)
    with path.open(newline="") as stream:
        return list(csv.reader(stream, **dialect))[1:]


def table_triples(rows: Iterable[list[str]]) -> set[Triple]:
    def spelled(cell: str) -> str:
        if cell[0] == '"':
            return cell.removesuffix(f"^^<{rdflib.XSD.string}>")
        return cell if cell.startswith("_:") else f"<{unquote(cell.strip('<>'))}>"

    return {tuple(map(spelled, row[:3])) for row in rows}


def output_triples(path: Path) -> set[Triple]:
    """As a strict parser reads them. Untidy IRIs are compared without their percent-encoding."""
    triples = (map(str, quad.triple) for quad in ox.parse(path=path))
    return {tuple(unquote(t) if t[0] == "<" else t for t in triple) for triple in triples}


def canonical(triples: set[Triple]) -> tuple[set[Triple], set[ox.Quad]]:
    """Equal for isomorphic graphs, and only for those."""

    def node(term: str) -> ox.BlankNode | ox.NamedNode:
        name = term.encode().hex()
        return ox.BlankNode(name) if term[0] == "_" else ox.NamedNode(f"urn:{name}")

    ground = {triple for triple in triples if "_" not in (triple[0][0], triple[2][0])}
    rest = ox.Dataset(ox.Quad(*map(node, triple)) for triple in triples - ground)
    rest.canonicalize(ox.CanonicalizationAlgorithm.UNSTABLE)
    return ground, set(rest)


def closure(files: list[Path]) -> list[int]:
    """A hash for each triple, in which blank nodes are all alike."""
    graph = read_graph(files).graph
    hashes = np.array([0 if term[0] == "_" else hash(term) for term in graph.vocabulary.terms])
    return np.sort(hashes[Ontology(graph).close(graph.triples).triples] @ [3, 5, 7]).tolist()


def check(folder: Path, settings: list[str], work: Path) -> bool:
    files, model = list(valid_files(folder)), work / "model"
    command("fit", *files, "--model", model, *settings)
    command("mine-rules", "--model", model)
    command("complete", "--model", model, "--top", PREDICTIONS, "--out", work / "first.ttl")
    # Predicting is the slow part, so the other formats share one result.
    facts = kgcomplete.load(model).complete(top=PREDICTIONS)
    outputs = {format: work / f"out.{format}" for format in GRAPH_FORMATS}
    for path in outputs.values():
        facts.write(path)
    rows, lines = table_rows(outputs["tsv"]), output_triples(outputs["nt"])
    stated = table_triples(row for row in rows if row[4] == "stated")
    given = {triple for file in files for triple in input_triples(file)}
    passed = {"stated": canonical(stated) == canonical(given)}
    holds_all, expected, closed = table_triples(rows) <= lines, canonical(lines), closure(files)
    for format, path in (outputs | {"ttl": work / "first.ttl"}).items():
        if format in ("tsv", "csv"):
            is_same = table_rows(path) == rows
        else:
            is_same = holds_all and canonical(output_triples(path)) == expected
        passed[format] = is_same and closure([path]) == closed
    failed = [name for name, ok in passed.items() if not ok]
    origins = [row[4] for row in rows]
    sizes = ", ".join(f"{origins.count(o):,} {o}" for o in ("stated", "entailed", "predicted"))
    print(f"{folder.name}: {sizes}: {'FAILED ' + ' '.join(failed) if failed else 'ok'}", flush=True)
    return not failed


def main() -> None:
    arguments = [*sys.argv[1:], "--"]
    cut, results = arguments.index("--"), []
    for folder in arguments[:cut]:
        with tempfile.TemporaryDirectory() as work:
            results.append(check(Path(folder), arguments[cut + 1 : -1], Path(work)))
    sys.exit(not all(results))


if __name__ == "__main__":
    main()
