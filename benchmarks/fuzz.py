"""Coverage-guided fuzzing of the project's own parsers. Needs `pip install atheris`.

    python benchmarks/fuzz.py tables|rules|terms -max_total_time=600

Any exception but `KgError` is a finding, and so is an input that takes ten seconds or does not
survive being written and read again. Further arguments go to libFuzzer.
"""

import io
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["kgcomplete"]):
    from kgcomplete.errors import KgError
    from kgcomplete.formats.cells import cell_of, literal_of, term_of
    from kgcomplete.formats.names import Names
    from kgcomplete.formats.rdf_terms import is_iri, tidy_iri
    from kgcomplete.formats.reading import ReadOptions, read_graph
    from kgcomplete.formats.writing import write_findings
    from kgcomplete.graph.results import Findings, Origin

FACTS = [("ada", "p", "bo"), ("bo", "q", "http://example.org/cy"), ("ada", "rdf:type", "C")]
GRAPH = read_graph([FACTS]).graph
OPTIONS = [ReadOptions(), ReadOptions("csv"), ReadOptions("tsv", True), ReadOptions(columns="sop")]
SEEDS = {
    "tables": [
        'a\tb\t"c\nd"\n"e" f\trdf:type\t"1"^^<urn:x:y>\n# remark\n',
        'Title;;\r\nSubject;Predicate;Object\r\n"a;b";\'=c;http://x/y z\r\n',
        'subject\tpredicate\tobject\tconfidence\torigin\n_:b0123456789abcdef\tb\t"c"@en\t0.5\tstated\n'
        "a\tb\tc\t0.5\tpredicted\n",
    ],
    "rules": [
        "p(X,Y) <= q(Y,X)\n# remark\n3\t2\t0.6\tp(X,Y) <= q(X,A), p(Y,A)\n",
        "body\thead\tinverse\tkind\np\tq\ttrue\timplies\np(X,A), q(A,Y)\tp\tfalse\tchain\n",
        '[{"body": "p", "head": "q\\u00e9", "inverse": true, "kind": "inverse"}]',
    ],
    "terms": ['"a\\u00e9\\n"@en-GB', '"1"^^<urn:x:y>', "<x:y>", "http://x:1/%a[]#b#", "owl:Thing"],
}


def tables(data: bytes, folder: Path) -> None:
    (folder / "input").write_bytes(data)
    try:
        graph = read_graph([folder / "input"], options=OPTIONS[len(data) % len(OPTIONS)]).graph
    except KgError:
        return
    format, stream = ("tsv", "csv", "ttl")[len(data) % 3], io.BytesIO()
    write_findings(stream, format, graph, Findings.of(graph.triples, Origin.STATED))
    (output := folder / f"output.{format}").write_bytes(stream.getvalue())
    again = read_graph([output]).graph
    assert again.vocabulary.terms == graph.vocabulary.terms
    assert again.triples.tolist() == graph.triples.tolist()


def rules(data: bytes, folder: Path) -> None:
    (folder / "input").write_bytes(data)
    with suppress(KgError):
        graph = read_graph([FACTS], [folder / "input"]).graph
        assert len(graph.triples) == len(FACTS)


def terms(data: bytes, folder: Path) -> None:
    text = data.decode(errors="surrogateescape")  # as a command line is decoded
    with suppress(KgError):
        Names(GRAPH).resolve(text)
    assert is_iri(tidy_iri(text, GRAPH.base))
    if text.strip():
        term = term_of(text, GRAPH.base)
        assert term[0] == "_" or is_iri(term[1:-1])
        assert term_of(cell_of(term, GRAPH.base), GRAPH.base) == term
    if literal := literal_of(text):
        assert literal_of(literal) == literal


def main() -> None:
    name, *arguments = sys.argv[1:]
    target = {"tables": tables, "rules": rules, "terms": terms}[name]
    folder = Path(tempfile.mkdtemp(prefix="kgcomplete-fuzz-"))
    (corpus := folder / "corpus").mkdir()
    for number, seed in enumerate(SEEDS[name]):
        (corpus / str(number)).write_bytes(seed.encode())
    defaults = [str(corpus), "-timeout=10", f"-artifact_prefix={folder}/"]
    atheris.Setup([sys.argv[0], *defaults, *arguments], lambda data: target(data, folder))
    atheris.Fuzz()


if __name__ == "__main__":
    main()
