import csv
import io

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from kgcomplete.errors import KgError, UsageError
from kgcomplete.formats.reading import read_facts, read_queries
from kgcomplete.graph.terms import TYPE, owl, rdfs
from tests.formats.helpers import EX, ids, rows, terms, written

FACTS = [
    ("Müller, Söhne; Co", "supplies", "Acme"),
    ("Acme", "owns", "Café Señor"),
    ("007", "is", "nan"),
]


def table(lines, delimiter=",", **dialect):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, **dialect).writerows(lines)
    return text.getvalue()


@pytest.mark.parametrize("name", ["t.csv", "t.TSV", "t.txt"])
@pytest.mark.parametrize("delimiter", ["\t", ",", ";"])
@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
@pytest.mark.parametrize(
    "top", [[], [["Links, March"], ["", "", ""], ["Subject", "Predicate", "Object"]]]
)
def test_dialects(folder, name, delimiter, quoting, top):
    reading = folder.read(name, table([*top, *FACTS, []], delimiter, quoting=quoting))
    assert (rows(reading.graph), reading.first_fact, reading.notes) == (set(FACTS), FACTS[0], [])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_encodings_and_line_ends(folder, encoding, end):
    reading = folder.read("t.csv", table(FACTS, lineterminator=end).encode(encoding))
    assert rows(reading.graph) == set(FACTS)
    assert len(reading.notes) == (encoding == "cp1252")


@pytest.mark.parametrize("start", ["BMW", "MZ", "OTTO", "ID3", "a" * 300_000])
def test_utf8_is_never_mistaken(folder, start):
    assert rows(folder.read("t.tsv", f"{start}\tis\tZoë\n").graph) == {(start, "is", "Zoë")}


def test_quotes_in_a_tab_file(folder):
    text = '"Big\tfits\t6"\n"Big" Al\t"in"\t"say ""hi"""\na\tb\t"two\nlines"\n"x\ty"\tb\tc\n'
    assert rows(folder.read("t.tsv", text).graph) == {
        ('"Big', "fits", '6"'),
        ('"Big" Al', "in", 'say "hi"'),
        ("a", "b", "two\nlines"),
        ("x\ty", "b", "c"),
    }


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("id,tail,head,relation\n1,bo,ada,knows\n", {}),
        ("?s\t?p\t?o\nada\tknows\tbo\n", {}),
        ("who,how,whom\nada,knows,bo\n", {"header": True}),
        ("Export,March,2020\nhead,relation,tail\nada,knows,bo\n", {"header": True}),
        ("ada,bo,knows\n", {"columns": "sop"}),
        ("ada,bo,knows\n", {"columns": "subject,object,predicate"}),
        ("7,knows,ada,bo\n", {"columns": "3,2,4"}),
        ("How,Who,Whom\nknows,ada,bo\n", {"columns": "who,how,whom"}),
        ("# a remark\nada, knows, bo\n# another\n", {}),
        ("head,relation,tail\nada,knows,bo\nhead,relation,tail\n", {}),
    ],
)
def test_headers_and_columns(folder, text, options):
    assert rows(folder.read("t.csv", text, **options).graph) == {("ada", "knows", "bo")}


def test_tabs_win_over_commas_in_names(folder):
    fact = ("Dun, Bly", "near", "Paris, France")
    assert rows(folder.read("t.csv", "\t".join(fact)).graph) == {fact}


def test_header_can_be_a_fact(folder):
    assert len(folder.read("t.csv", "head,relation,tail\na,b,c\n", header=False).graph.triples) == 2


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a\tb\tc\n\nd\te\n", "line 3: the row has no object"),
        ("d\te\na\tb\tc\n", "line 1: the row has no object"),
        ('a,b,"c\nd"\n,e,f\n', "line 3: the row has no subject"),
        ("a,b,c\nDun, Bly,e,f\n", "line 2: the row has 4 cells"),
        ('a,b,c\nd,e,"f\ng,h,i\n', "line 2: a quote is out of place"),
        ("Export,March,2020\nhead,relation,tail\na,b,c\n", "line 2: this looks like a header"),
        ("a,b,c\nd,e,f\0\n", "line 2: a NUL"),
        ("subject,predicate,object\n", "the graph is empty"),
        ("", "the graph is empty"),
    ],
)
def test_errors_name_the_line(folder, text, message):
    with pytest.raises(KgError, match=f"t.csv.*{message}"):
        folder.read("t.csv", text)


@pytest.mark.parametrize("options", [{"columns": "s,p"}, {"format": "xls"}, {"base": "no iri"}])
def test_wrong_options(folder, options):
    with pytest.raises(UsageError):
        folder.read("t.csv", "a,b,c\n", **options)


@pytest.mark.parametrize(
    ("text", "note"),
    [
        ("My links\na\tb\tc\n", "'My links' for a title"),
        ("a\tb\tc\t0.5\n", "extra cells"),
        ("a,b,c;d;e\n", "both"),
        ("a \tb\tc\n", "outer spaces"),
        ("Zoe\u0308\tb\tZoë\n", "Unicode form"),
    ],
)
def test_doubts_are_voiced(folder, text, note):
    reading = folder.read("t.tsv", text)
    assert len(reading.graph.triples) == len(reading.notes) == 1
    assert note in reading.notes[0]


def test_names_with_a_meaning(folder):
    text = f'a\tsubPropertyOf\tconcept:b\n{EX}a\trdf:type\towl:Thing\na\tsays\t"hi"@en\n'
    graph = folder.read("t.tsv", text, base="urn:x:").graph
    assert terms(graph) == {
        ("<urn:x:a>", rdfs("subPropertyOf"), "<urn:x:concept:b>"),
        (f"<{EX}a>", TYPE, owl("Thing")),
        ("<urn:x:a>", "<urn:x:says>", '"hi"@en'),
    }
    assert rows(graph) == {tuple(line.split("\t")) for line in text.splitlines()}


NAMES = st.text(
    st.sampled_from("ab1 \t\n\"',;=+-@#%/.:<>_\\é東\x1b\u2028"), min_size=1, max_size=6
).filter(str.strip)


@given(st.lists(st.tuples(NAMES, NAMES), min_size=1, max_size=4))
@example([('"a"', '"a"'), ("=1+1", "'=1"), ("..", "a/../b"), ("_:b", "<a:b>"), ("#a", " b")])
def test_names_come_back_from_every_format(folder, pairs):
    facts = [("first", "p", "row")] * 20 + [(subject, "p", object_) for subject, object_ in pairs]
    graph = folder.read("t.csv", table(facts, quoting=csv.QUOTE_ALL)).graph
    for format in ("tsv", "csv", "ttl", "rdf", "jsonld"):
        assert terms(folder.read(f"out.{format}", written(format, graph)).graph) == terms(graph)


def test_formulas_are_escaped_only_in_csv(folder):
    graph = folder.read("t.tsv", "=1+1\t@p\t-5\n").graph
    assert written("csv", graph).splitlines()[1] == b"'=1+1,'@p,-5,1.0,stated"
    assert written("tsv", graph).splitlines()[1] == b"=1+1\t@p\t-5\t1.0\tstated"


def test_facts_keep_order_repeats_and_new_names(folder):
    graph = folder.turtle(":ada :knows :bo .")
    facts = read_facts(folder.save("f.tsv", f":bo\t:knows\tcy\n{EX}ada\t:knows\t:bo\n" * 2), graph)
    new = [*ids(graph, "bo knows")[0], len(graph.vocabulary)]
    assert facts.triples.tolist() == [new, graph.triples[0].tolist()] * 2
    assert facts.unknown == [f"<{graph.base}cy>"]


def test_queries_keep_their_lines(folder):
    queries = read_queries(folder.save("q.tsv", "ada\tknows\t?\n\n?\tlives in\t:oslo\n"))
    assert queries == [(1, "ada", "knows", "?"), (3, "?", "lives in", ":oslo")]


@pytest.mark.parametrize(
    "content",
    [
        "predicate_id,subject_id,object_id\np,a,b\n",
        ":START_ID,:END_ID,:TYPE\na,b,p\n",
        "Head Entity,Relation Name,Tail Entity\na,p,b\n",
        "# made by Ann, Bo, and Cy\n# in March, 2024\na,p,b\n",
        "# made by Ann, Bo, and Cy\nsubject,predicate,object\na,p,b\n",
        "# made by Ann\n# subject,object,predicate\na,b,p\n",
    ],
)
def test_longer_headings_and_opening_comments(folder, content):
    assert rows(folder.read("g.csv", content).graph) == {("a", "p", "b")}


def test_a_name_that_starts_as_a_comment_does(folder):
    content = "# of staff\tp\tb\n"
    assert "took line 1 for a comment" in folder.read("g.tsv", content + "a\tp\tb\n").notes[0]
    assert rows(folder.read("g.tsv", content, header=False).graph) == {("# of staff", "p", "b")}
    assert len(folder.read("g.tsv", "#1\tp\tb\n" + content).graph.triples) == 2
