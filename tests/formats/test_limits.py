import gzip

import pytest

from kgcomplete.errors import KgError
from kgcomplete.formats import limits
from tests.formats.helpers import rdf_xml

ENTITIES = '<!ENTITY e0 "xxxxxxxxxx">' + "".join(
    f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9)
)


def nested_xml(depth):
    return rdf_xml('<p rdf:parseType="Resource">' * (depth - 2) + "</p>" * (depth - 2))


def nested_json(depth):
    return '{"a:[":' * depth + "1" + "}" * depth


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("g.rdf", lambda: rdf_xml("<p>&e9;</p>", f"<!DOCTYPE r [{ENTITIES}]>"), "entities expand"),
        ("g.rdf", lambda: nested_xml(limits.NESTING + 1), "nested deeper"),
        ("g.rdf", lambda: rdf_xml(f"<p>{'x' * 10_000_001}</p>"), "limit of 10 MB"),
        ("g.jsonld", lambda: nested_json(limits.NESTING + 1), "nested deeper"),
        ("g.ttl", lambda: "<a> <p> " + "<<( <a> <p> " * 10**5 + "1" + " )>>" * 10**5, "RDF 1.2"),
        ("g.ttl", lambda: f'<a> <p> "{"x" * limits.LINE_LENGTH}" .', "limit of 16 MiB"),
        ("g.tsv", lambda: "a\tb\t" + "x" * (limits.LINE_LENGTH - 3), "line is longer"),
        ("g.tsv", lambda: "a\tb\tc" + "\t" * (limits.COLUMNS - 2), "more cells"),
    ],
)
def test_past_a_limit(folder, name, content, message):
    with pytest.raises(KgError, match=f"{name}, line .*{message}"):
        folder.read(name, content())


def test_at_the_nesting_limit(folder):
    assert len(folder.read("g.rdf", nested_xml(limits.NESTING)).graph.triples) == limits.NESTING - 2
    assert len(folder.read("g.jsonld", nested_json(limits.NESTING)).graph.triples) == limits.NESTING


def test_unpacking_stops_at_the_limit(folder, monkeypatch):
    monkeypatch.setattr(limits, "UNPACKED_SIZE", limits.MIB)
    with pytest.raises(KgError, match="limit of 1 MiB"):
        folder.read("g.tsv.gz", gzip.compress(b"\n" * (limits.MIB + 1)))


def test_no_other_file_is_read(folder):
    other = folder.save("other.dtd", '<!ENTITY e "private">').as_uri()
    for doctype in (
        f'[<!ENTITY e SYSTEM "{other}">]',
        f'SYSTEM "{other}"',
        f'[<!ENTITY % o SYSTEM "{other}"> %o;]',
    ):
        with pytest.raises(KgError, match="not defined"):
            folder.read("g.rdf", rdf_xml("<p>&e;</p>", f"<!DOCTYPE r {doctype}>"))
